package pikvm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/link/internal/tether"
)

// session is one WebSocket. kvmd handles its events in order, so a pong
// confirms all before the ping, and releases everything when it opens or closes.
type session struct {
	*tether.Life
	device *Device
	socket *websocket.Conn
	// news has a token after each report of the input devices' state.
	news chan struct{}
	// departure has one after a client has left, and kvmd has released all keys for that.
	departure chan struct{}

	mu       sync.Mutex
	receipts []chan struct{}
	state    inputState
	keys     hid.Report
	buttons  hid.Buttons
	written  time.Time
	// clients is zero on a kvmd that does not count them.
	clients int
}

type inputState struct {
	Keyboard struct {
		Online bool
		LEDs   struct{ Caps, Num, Scroll bool }
	}
	Mouse struct {
		Online, Absolute bool
		Outputs          struct {
			Available []string
			Active    string
		}
	}
}

type fields map[string]any

func (d *Device) dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, d.Timeout())
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: d.api.client, HTTPHeader: d.api.header}
	socket, response, err := websocket.Dial(ctx, d.api.url("/api/ws", nil), options) //nolint:bodyclose // Dial closes it
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	if refused := refusal(response); refused != nil {
		return nil, refused
	}
	if err == nil {
		socket.SetReadLimit(replyLimit)
	}
	return socket, err
}

func (d *Device) connect(ctx context.Context) (*session, error) {
	socket, err := d.dial(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{Life: tether.NewLife(ctx), device: d, socket: socket, news: make(chan struct{}, 1), departure: make(chan struct{}, 1)}
	s.Go(func() { s.Fail(s.read()) })
	s.Go(s.beat)
	// The first pong comes after the count of clients.
	deadline := time.After(d.Timeout())
	for _, greeting := range []<-chan struct{}{s.Receipt(), s.news} {
		select {
		case <-greeting:
			continue
		case <-s.Context().Done():
		case <-ctx.Done():
		case <-deadline:
		}
		s.End(errors.New("kvmd did not report its keyboard and mouse"))
		return nil, context.Cause(s.Context())
	}
	return s, nil
}

func (s *session) beat() {
	defer s.socket.CloseNow() //nolint:errcheck // the session has its cause already
	for beats := time.Tick(s.device.Timeout() / 5); ; s.Receipt() {
		select {
		case <-beats:
		case <-s.Context().Done():
			return
		}
	}
}

func (s *session) read() error {
	for {
		var message struct {
			Type  string `json:"event_type"`
			Event json.RawMessage
		}
		ctx, cancel := context.WithTimeout(s.Context(), s.device.Timeout())
		err := wsjson.Read(ctx, s.socket, &message)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("no answer for %v", s.device.Timeout())
		}
		if err == nil {
			err = s.take(message.Type, message.Event)
		}
		if err != nil {
			return err
		}
	}
}

func (s *session) take(kind string, event json.RawMessage) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case kind == "pong" && len(s.receipts) > 0:
		close(s.receipts[0])
		s.receipts = s.receipts[1:]
	case kind == "hid" || kind == "hid_state": // the second is its name in kvmd 3
		if err := json.Unmarshal(event, &s.state); err != nil {
			return err
		}
		lamps := s.state.Keyboard.LEDs
		s.device.Lamps.Set(hid.Lit(lamps.Num, lamps.Caps, lamps.Scroll))
		signal(s.news)
	case kind == "clients":
		var clients struct{ Count int }
		if err := json.Unmarshal(event, &clients); err != nil {
			return err
		}
		if clients.Count < s.clients {
			signal(s.departure)
		}
		s.clients = clients.Count
	}
	return nil
}

func signal(token chan<- struct{}) {
	select {
	case token <- struct{}{}:
	default:
	}
}

// send needs mu.
func (s *session) send(kind string, event fields) {
	ctx, cancel := context.WithTimeout(s.Context(), s.device.Timeout())
	defer cancel()
	if err := wsjson.Write(ctx, s.socket, fields{"event_type": kind, "event": event}); err != nil {
		s.Fail(err)
	}
}

func (s *session) Receipt() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	done := make(chan struct{})
	s.receipts = append(s.receipts, done)
	s.send("ping", fields{})
	return done
}
