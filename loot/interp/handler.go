package interp

import (
	"context"
	"errors"
	"slices"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// arm adds a handler to those of a block, or of an object's Events.
func (s *strand) arm(handlers []*kernel.Handler, when *code.When, replaces bool) ([]*kernel.Handler, error) {
	event, err := evalAs[builtin.Event](s, when.Event)
	if err != nil {
		return handlers, err
	}
	armed := *s
	armed.inHandler, armed.limits, armed.held = true, nil, nil
	run := func(ctx context.Context, what kernel.Occurrence) error {
		handler := armed
		handler.ctx = ctx
		return handler.handle(when, event.Value(what))
	}
	err = s.aside(func() error {
		handler, err := s.node.Arm(s.ctx, kernel.When{Trigger: event.Trigger, Once: when.Once, Replaces: replaces, Run: run})
		if err == nil {
			handlers = append(handlers, handler)
		}
		return err
	})
	return handlers, s.fail(when.Pos, err)
}

func (s *strand) handle(when *code.When, event builtin.Value) error {
	s.take()
	defer s.give()
	defer s.attend()()
	*s.frame.local(when.Var) = event
	_, err := s.block(when.Body)
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.inHandler = true
	}
	return err
}

// disarm ends the life of handlers. Unless their block failed, they first see the result of its last input.
func (s *strand) disarm(pos syntax.Pos, handlers []*kernel.Handler, failure error) error {
	if failure != nil {
		s.node.Drop(handlers...)
		return failure
	}
	return s.fail(pos, s.aside(func() error { return s.node.Disarm(s.ctx, handlers...) }))
}

// listen runs an operation's body with the Events of its object armed, unless they already are.
func (s *strand) listen(body func() error) error {
	operation := s.frame
	self := operation.self
	if self == nil || operation.listening == self || operation.f.Constructor {
		return body()
	}
	// A class's handlers are armed after its parent's, and so replace those of the same event.
	var sections []*code.Func
	for class := range classOf(self).Lineage {
		if class.Events != nil {
			sections = append(sections, class.Events)
		}
	}
	if sections == nil {
		return body()
	}
	operation.listening = self
	var handlers []*kernel.Handler
	var err error
	for _, events := range slices.Backward(sections) {
		if err == nil {
			handlers, err = s.armEvents(handlers, events)
		}
	}
	if err == nil {
		err = body()
	}
	return s.disarm(operation.f.Pos, handlers, err)
}

func (s *strand) armEvents(handlers []*kernel.Handler, events *code.Func) ([]*kernel.Handler, error) {
	err := s.enter(&s.frame.f.Pos, newFrame(events, s.frame.self), func() (err error) {
		for _, stmt := range events.Body {
			// Outside any node there is no device for the handler to watch, and none that the operation can use.
			if when := stmt.(*code.When); err == nil && (!s.nowhere || !when.Event.Func.Builtin.NeedsNode()) {
				handlers, err = s.arm(handlers, when, true)
			}
		}
		return err
	})
	return handlers, err
}
