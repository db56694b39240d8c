package protocol

import (
	"context"
	"fmt"
	"strconv"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/lines"
)

// event is one run of a client's handler. Until the client answers it, only the requests that are "in" it are served.
type event struct {
	id    int64
	inbox chan *request
	over  chan struct{}
}

func (s *server) when(r *request) (any, error) {
	call, err := s.callOf(r.ctx, r.params, 0)
	if err != nil {
		return nil, err
	}
	// The client chooses the number, as the first event may come before this request's answer.
	number := r.Handler
	if number <= 0 || s.handlers[number] != nil {
		return nil, fmt.Errorf("handler must be a number above 0 that no armed handler has, and not %d", number)
	}
	run := func(ctx context.Context, value session.Value) error { return s.handle(ctx, number, value) }
	handler, err := s.Arm(r.ctx, session.When{Event: call, Once: r.Once, OnlyInput: r.OnlyInput, Run: run})
	if err == nil {
		s.handlers[number] = handler
	}
	return nil, err
}

func (s *server) disarm(r *request) error {
	defer delete(s.handlers, r.Handler)
	return s.Disarm(r.ctx, s.handlers[r.Handler])
}

func (s *server) handle(ctx context.Context, handler int64, value session.Value) error {
	encoded, err := s.values.encode(value)
	if err != nil {
		return err
	}
	s.events++
	e := &event{s.events, make(chan *request), make(chan struct{})}
	s.running.Store(e)
	defer close(e.over)
	s.conn.Send(lines.Message{ID: lines.Marshal(e.id), Method: "event", Params: lines.Marshal(map[string]any{"handler": handler, "value": encoded})})
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.inputEnded:
			return status.Failed.Errorf("the client's input ended before it had answered an event")
		case r := <-e.inbox:
			if r.Method == "" {
				return s.outcomeOf(r.Error)
			}
			stop := context.AfterFunc(ctx, r.done)
			s.answer(r)
			stop()
		}
	}
}

// outcomeOf is the error with which a client's handler ended.
func (s *server) outcomeOf(e *lines.Error) error {
	switch {
	case e == nil:
		return nil
	case s.last.err != nil && e.Message == s.redact(session.Bare(s.last.err)):
		return s.last.err // which has the evidence
	case e.Code == skipped:
		return fmt.Errorf("%w: %s", builtin.ErrSkip, e.Message)
	case e.Code == int(status.Failed):
		return s.Node().Fail(nil, "%s", e.Message)
	}
	return status.Wrong.Errorf("%s", e.Message)
}

// passToHandler delivers the answer to an event, or a request from within it. A late answer is dropped.
func (s *server) passToHandler(r *request) {
	id := r.In
	if r.Method == "" {
		id, _ = strconv.ParseInt(string(r.ID), 10, 64) // no event has the id 0
	}
	if e := s.running.Load(); e != nil && e.id == id {
		select {
		case e.inbox <- r:
			return
		case <-e.over:
		}
	}
	if r.Method != "" {
		r.done()
		s.conn.Refuse(r.ID, &lines.Error{Code: int(status.Interrupted), Message: fmt.Sprintf("event %d is not under way", id)})
	}
}
