// Package protocol serves a session to a program, as docs/protocol.md describes.
package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/session/lines"
	"github.com/lootrig/lootrig/trace"
)

// Version changes only if a client of the former one could no longer work.
const Version = 1

// server runs all requests on the goroutine of Serve. Another goroutine reads them, so that one can be cancelled.
type server struct {
	*session.Session
	conn   *lines.Conn
	redact func(string) string
	values values

	handlers map[int64]*kernel.Handler
	// events counts their runs.
	events int64
	// running is the run of a handler that the client has not answered yet, or nil.
	running atomic.Pointer[event]
	// cancels has a context.CancelCauseFunc for the id of each request that has no answer yet.
	cancels sync.Map
	// inputEnded is closed when the client has no more to say.
	inputEnded chan struct{}
	// last is the latest request that failed. The end of a test can name it, for its evidence.
	last struct {
		id  string
		err error
	}
}

// request is a message of the client's, with a context that its cancel ends.
type request struct {
	lines.Message
	params
	ctx  context.Context
	done func()
}

// params has the parameters of every method.
type params struct {
	// These go with any request.
	At      trace.Place `json:"at"`
	In      int64       `json:"in"`
	Release []int64     `json:"release"`

	Version int    `json:"version"`
	Source  string `json:"source"`

	Name  string         `json:"name"`
	On    any            `json:"on"`
	Args  []any          `json:"args"`
	Named map[string]any `json:"named"`

	Once      bool  `json:"once"`
	OnlyInput bool  `json:"only_input"`
	Handler   int64 `json:"handler"`

	Sources map[string]string `json:"sources"`
	Outcome trace.Verdict     `json:"outcome"`
	Why     string            `json:"message"`
	Stack   []trace.Place     `json:"stack"`
	Request json.RawMessage   `json:"request"`
}

// Serve answers requests until their stream ends. When ctx ends, it gives up the one under way. Either way all input is released.
func Serve(ctx context.Context, conn *lines.Conn, options session.Options) {
	s := &server{conn: conn, redact: options.Redactor.Text, handlers: map[int64]*kernel.Handler{}, inputEnded: make(chan struct{})}
	s.values = newValues(s.redact)
	options.Print = func(line string) {
		conn.Send(lines.Message{Method: "print", Params: lines.Marshal(map[string]string{"line": line})})
	}
	s.Session = session.New(ctx, options)
	defer s.Close()
	const readAhead = 64
	requests := make(chan *request, readAhead)
	go s.read(ctx, requests)
	for {
		r, ok := session.Idle(s.Session, requests)
		if !ok {
			return
		}
		s.answer(r)
	}
}

func (s *server) read(ctx context.Context, requests chan<- *request) {
	defer close(s.inputEnded)
	defer close(requests)
	for ctx.Err() == nil {
		m, _, err := s.conn.Read()
		if err != nil {
			return
		}
		r, err := s.admit(ctx, m)
		switch {
		case err != nil:
			s.conn.Refuse(m.ID, &lines.Error{Code: lines.InvalidParams, Message: s.redact(err.Error())})
		case r == nil:
		case r.Method == "" || r.In != 0:
			s.passToHandler(r)
		default:
			select {
			case requests <- r:
			case <-ctx.Done():
			}
		}
	}
}

var errCancelled = status.Interrupted.Errorf("the client cancelled it")

// admit decodes a message. It carries out a cancel at once, and then returns no request.
func (s *server) admit(ctx context.Context, m lines.Message) (*request, error) {
	r := &request{Message: m, done: func() {}}
	if m.Params != nil {
		decoder := json.NewDecoder(bytes.NewReader(m.Params))
		decoder.DisallowUnknownFields()
		decoder.UseNumber()
		if err := decoder.Decode(&r.params); err != nil {
			return nil, errors.New("the params are not as expected: " + clip.To(err.Error(), 200))
		}
	}
	switch {
	case m.Method == "":
	case m.Method == "cancel":
		if cancel, waiting := s.cancels.Load(string(r.Request)); waiting {
			cancel.(context.CancelCauseFunc)(errCancelled)
		}
		if m.ID != nil {
			s.conn.Send(lines.Message{ID: m.ID, Result: lines.Marshal(nil)})
		}
		return nil, nil
	case m.ID == nil:
		return nil, errors.New("a request needs an id, or its failure would go unseen")
	default:
		var cancel context.CancelCauseFunc
		r.ctx, cancel = context.WithCancelCause(ctx)
		s.cancels.Store(string(m.ID), cancel)
		r.done = func() { s.cancels.Delete(string(m.ID)); cancel(nil) }
	}
	return r, nil
}

func (s *server) answer(r *request) {
	defer r.done()
	result, err := s.serve(r)
	if err != nil {
		s.last.id, s.last.err = string(r.ID), err
		s.conn.Refuse(r.ID, s.errorOf(r, err))
		return
	}
	s.conn.Send(lines.Message{ID: r.ID, Result: lines.Marshal(result)})
}

func (s *server) serve(r *request) (result any, err error) {
	defer status.Recover(&err)
	s.values.release(r.Release)
	s.At(r.At)
	if err := context.Cause(r.ctx); err != nil {
		return nil, err
	}
	switch r.Method {
	case "hello":
		return s.hello(r)
	case "call":
		return s.encoded(s.call(r.ctx, r.params, 0))
	case "get": //nolint:usestdlibvars // a method of the session protocol, not of HTTP
		return s.encoded(s.get(r))
	case "run":
		ran, err := s.Run(r.ctx, r.Source)
		return s.encoded(ran.Value, err)
	case "when":
		return s.when(r)
	case "disarm":
		return nil, s.disarm(r)
	case "begin":
		return nil, s.Begin(r.Name, r.Sources)
	case "end":
		return s.end(r)
	}
	return nil, &lines.Error{Code: lines.MethodNotFound, Message: fmt.Sprintf("there is no method %q", clip.To(r.Method, 40))}
}

// skipped is the code of a call of Skip. The other codes are the exit statuses.
const skipped = 4

func (s *server) errorOf(r *request, err error) *lines.Error {
	if own, ok := errors.AsType[*lines.Error](err); ok {
		return own
	}
	e := &lines.Error{Code: int(status.Of(err)), Message: session.Bare(err)}
	if r.Method == "run" {
		e.Message = err.Error()
	}
	e.Message = clip.To(s.redact(e.Message), trace.LongestText)
	if errors.Is(err, builtin.ErrSkip) {
		e.Code = skipped
	}
	if undecided, handler := session.Undecided(err), interp.FromHandler(err); undecided || handler {
		e.Data = map[string]bool{"undecided": undecided, "handler": handler}
	}
	return e
}
