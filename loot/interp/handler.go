package interp

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// rank says how a handler stands to the others.
type rank int

const (
	ordinary rank = iota
	// replacing is that of a class's Events.
	replacing
	// lasting is that of Setup's handlers, and standing that of a file's.
	lasting
	standing
)

// arm adds a handler to those of a block, of an object's Events, or of a test.
func (s *strand) arm(handlers []*kernel.Handler, when *code.When, rank rank) ([]*kernel.Handler, error) {
	event, err := evalAs[builtin.Event](s, when.Event)
	if err != nil {
		return handlers, err
	}
	armed := *s
	armed.inHandler, armed.limits, armed.stack, armed.catcher = true, nil, nil, nil
	// If the test can go on after another node has failed, that must not cut the handler short of its own failure.
	outlast := s.catcher
	if rank >= lasting {
		outlast = s.guards.main.ctx
	}
	run := func(ctx context.Context, what kernel.Occurrence) error {
		handler := armed
		handler.ctx = cmp.Or(outlast, ctx)
		err := handler.handle(when, func() builtin.Value { return event.Value(what) })
		if rank >= lasting {
			return foreign(err)
		}
		return err
	}
	spec := kernel.When{Trigger: event.Trigger, Once: when.Once, Replaces: rank == replacing, Standing: rank == standing, OnlyInput: s.onlyInput(when), Run: run}
	err = s.aside(func() error {
		handler, err := s.node.Arm(s.ctx, spec)
		if err == nil {
			handlers = append(handlers, handler)
		}
		return err
	})
	return handlers, s.fail(when.Pos, err)
}

func (s *strand) onlyInput(when *code.When) bool {
	only, known := s.inputOnly[when]
	if !known {
		only = s.program.OnlyInput(when)
		s.inputOnly[when] = only
	}
	return only
}

// handle runs a handler's body.
func (s *strand) handle(when *code.When, event func() builtin.Value) error {
	started := time.Now()
	s.take()
	defer s.give()
	err := s.protect(when.Pos, func() error {
		*s.frame.local(when.Var) = event()
		_, err := s.block(when.Body)
		return err
	})
	s.handling[s.node] += time.Since(started)
	return final(err)
}

// disarm ends the life of handlers, after a block that ended with outcome. If the test can still pass,
// they first see the result of the block's last input; and if they could not see, no try hides that.
func (s *strand) disarm(pos syntax.Pos, handlers []*kernel.Handler, outcome error) error {
	ctx := s.ctx
	if outcome != nil {
		ctx = s.survives(outcome)
	}
	if ctx == nil {
		s.node.Drop(handlers...)
		return outcome
	}
	if s.catcher != nil {
		ctx = s.catcher // which another node's failure does not cancel
	}
	err := s.aside(func() error { return s.node.Disarm(ctx, handlers...) })
	return cmp.Or(final(s.fail(pos, err)), outcome)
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
				handlers, err = s.arm(handlers, when, replacing)
			}
		}
		return err
	})
	return handlers, err
}
