package jetkvm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/tether"
)

const (
	callLimit    = 30 * time.Second
	messageLimit = 1 << 18
)

type fields map[string]any

// session is one WebRTC connection. The JetKVM runs each call in a goroutine of its
// own, so calls keep their order only if each waits for the answer to the last.
type session struct {
	*tether.Life
	device *Device
	peer   Peer
	input  input

	mu      sync.Mutex
	calls   int
	pending map[int]pendingCall
}

// message is an answer or an event. A call that returns nothing is answered with neither a result nor an error.
type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error          *refusal
}

// refusal is the JetKVM's reason for a failed call.
type refusal struct{ Message, Data string }

func (r *refusal) Error() string { return fmt.Sprintf("%.300q", cmp.Or(r.Data, r.Message)) }

// errDisplaced is final: connecting again would throw out a person, who may have used the machine meanwhile.
var errDisplaced = status.Wrong.Errorf("a JetKVM serves one client at a time; keep its web page closed during a run")

func (d *Device) connect(ctx context.Context) (*session, error) {
	if d.displaced.Load() {
		return nil, errDisplaced
	}
	connecting, cancel := context.WithTimeout(ctx, 3*d.Timeout())
	defer cancel()
	peer, err := d.transport.Connect(connecting)
	if err != nil {
		return nil, err
	}
	s := &session{Life: tether.NewLife(ctx), device: d, peer: peer, pending: map[int]pendingCall{}}
	s.input.turn = make(chan struct{}, 1)
	s.Go(func() {
		<-s.Context().Done()
		peer.Close()
	})
	s.Go(func() { s.Fail(s.read()) })
	s.Go(s.beat)
	s.watch()
	if err := s.begin(connecting, d.Session()); err != nil {
		s.End(err)
		return nil, context.Cause(s.Context())
	}
	return s, nil
}

// begin learns the lamps, and lets go of what an earlier session left down.
func (s *session) begin(ctx context.Context, earlier *session) error {
	err := s.call(ctx, "getKeyboardLedState", nil, nil)
	if _, refused := errors.AsType[*refusal](err); err != nil && !refused { // older applications have no lamps
		return err
	}
	s.releaseAll(earlier)
	return context.Cause(s.Context())
}

func (s *session) read() error {
	buffer := make([]byte, messageLimit)
	for {
		n, err := s.peer.Messages.Read(buffer)
		if err != nil {
			return fmt.Errorf("the JetKVM closed the session: %w", err)
		}
		var m message
		if err := json.Unmarshal(buffer[:n], &m); err != nil {
			return err
		}
		s.take(m)
	}
}

func (s *session) take(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch call, awaited := s.pending[m.ID]; {
	case m.Method == "keyboardLedState":
		s.showLamps(m.Params)
	case m.Method == "otherSessionConnected":
		// This session lasts a second longer, which is time to let go.
		s.device.displaced.Store(true)
		s.Go(func() {
			s.Release()
			s.Fail(errors.New("another client has connected"))
		})
	case awaited:
		// Here the lamps' first state keeps its place among their events.
		if call.method == "getKeyboardLedState" {
			s.showLamps(m.Result)
		}
		delete(s.pending, m.ID)
		call.answer <- m
	}
}

func (s *session) showLamps(state json.RawMessage) {
	var lit map[string]bool
	if json.Unmarshal(state, &lit) == nil {
		s.device.Lamps.Set(hid.Lit(lit["num_lock"], lit["caps_lock"], lit["scroll_lock"]))
	}
}

type pendingCall struct {
	method string
	answer chan message
}

// call returns a *refusal if the JetKVM answers with an error.
func (s *session) call(ctx context.Context, method string, params fields, result any) error {
	if err := context.Cause(s.Context()); err != nil {
		return err
	}
	answer := make(chan message, 1)
	s.mu.Lock()
	s.calls++
	id := s.calls
	s.pending[id] = pendingCall{method, answer}
	s.mu.Unlock()
	request, _ := json.Marshal(fields{"jsonrpc": "2.0", "id": id, "method": method, "params": params}) // they are plain values
	if _, err := s.peer.Messages.Write(request); err != nil {
		s.Fail(err)
	}
	select {
	case m := <-answer:
		if m.Error != nil {
			return m.Error
		}
		if result == nil || m.Result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-s.Context().Done():
		return context.Cause(s.Context())
	}
}

// ask is a call that takes no time, so that the session ends if its answer does.
func (s *session) ask(method string, params fields, result any) error {
	timeout := s.device.Timeout()
	limit := time.AfterFunc(timeout, func() { s.Fail(fmt.Errorf("no answer to %s for %v", method, timeout)) })
	defer limit.Stop()
	return s.call(s.Context(), method, params, result)
}

func (s *session) beat() {
	for pause.For(s.Context(), s.device.Timeout()/5) == nil {
		_ = s.ask("ping", nil, nil) // silence ends the session
	}
}

// Receipt only shows that the link is alive, as Write has waited for its own answer.
func (s *session) Receipt() <-chan struct{} {
	done := make(chan struct{})
	go func() { // it ends with the session
		if s.ask("ping", nil, nil) == nil {
			close(done)
		}
	}()
	return done
}

// call is for power and media. It waits out a reconnection, but is never sent twice.
func (d *Device) call(ctx context.Context, method string, params fields, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if err := d.Check(ctx); err != nil {
		return status.Broken.Mark(err)
	}
	if err := d.Session().call(ctx, method, params, result); err != nil {
		return status.Broken.Errorf("%s: %s: %v", d.Name(), method, err)
	}
	return nil
}
