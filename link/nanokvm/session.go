package nanokvm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/link/internal/tether"
)

// The first byte of a message to the server. A report follows the last two.
const heartbeat, keyboardReport, pointerReport = 0, 1, 2

// session is one WebSocket, with the video that runs beside it. The server answers a ping
// once it has queued all before it, and releases what a WebSocket held when that closes.
type session struct {
	*tether.Life
	device *Device
	socket *websocket.Conn
	// capture is the last result of the MJPEG capture, and reported is closed with the first.
	capture  atomic.Int64
	reported chan struct{}

	mu sync.Mutex
	// held is the last report of each kind.
	held [3]hid.Report
}

func (d *Device) dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*d.Timeout())
	defer cancel()
	if err := d.api.signIn(ctx); err != nil {
		return nil, err
	}
	// With frame detection on, a still screen sends nothing, and small changes go unnoticed.
	if err := d.api.post(ctx, "stream/mjpeg/detect", fields{"enabled": false}); err != nil {
		return nil, err
	}
	socket, response, err := websocket.Dial(ctx, d.api.url("ws"), &websocket.DialOptions{HTTPClient: &d.api.client}) //nolint:bodyclose // Dial closes it
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	return socket, cmp.Or(unauthorised(response), err)
}

func (d *Device) connect(ctx context.Context) (*session, error) {
	socket, err := d.dial(ctx)
	if err != nil {
		return nil, err
	}
	s := &session{Life: tether.NewLife(ctx), device: d, socket: socket, reported: make(chan struct{})}
	s.Go(func() { s.Fail(s.read()) })
	s.Go(s.beat)
	s.Go(s.stream)
	s.Go(s.senseSignal)
	select {
	case <-s.reported:
		return s, nil
	case <-s.Context().Done():
	case <-ctx.Done():
	case <-time.After(2 * d.Timeout()):
	}
	// Software from before that report may not understand our input either, and would drop it in silence.
	s.End(errors.New("the server did not report on its capture; it needs the application 2.4.2 or later"))
	return nil, context.Cause(s.Context())
}

// beat sends a message as well as a ping, as only that keeps the server from hanging up.
func (s *session) beat() {
	defer s.socket.CloseNow() //nolint:errcheck // the session has its cause already
	for pause.For(s.Context(), s.device.Timeout()/5) == nil {
		s.send([]byte{heartbeat})
		s.ping()
	}
}

func (s *session) ping() bool {
	ctx, cancel := context.WithTimeout(s.Context(), s.device.Timeout())
	defer cancel()
	err := s.socket.Ping(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer for %v", s.device.Timeout())
	}
	if err != nil {
		s.Fail(err)
	}
	return err == nil
}

func (s *session) Receipt() <-chan struct{} {
	done := make(chan struct{})
	go func() { // it ends with the session
		if s.ping() {
			close(done)
		}
	}()
	return done
}

func (s *session) read() error {
	report := sync.OnceFunc(func() { close(s.reported) })
	for {
		// An event's data is JSON within a string.
		var message struct{ Type, Data string }
		if err := wsjson.Read(s.Context(), s.socket, &message); err != nil {
			return err
		}
		var event struct {
			Mode                                 string
			Result                               int64
			Known, NumLock, CapsLock, ScrollLock bool
		}
		switch err := json.Unmarshal([]byte(message.Data), &event); {
		case err != nil: // an event of another kind
		case message.Type == "capture-status" && event.Mode == "mjpeg":
			s.capture.Store(event.Result)
			report()
		case message.Type == "hid-led-status" && event.Known:
			s.device.Lamps.Set(hid.Lit(event.NumLock, event.CapsLock, event.ScrollLock))
		}
	}
}

func (s *session) send(message []byte) {
	ctx, cancel := context.WithTimeout(s.Context(), s.device.Timeout())
	defer cancel()
	if err := s.socket.Write(ctx, websocket.MessageBinary, message); err != nil {
		s.Fail(err)
	}
}

// Prepare does nothing, as the server does not say whether the machine takes input.
func (*session) Prepare(hid.Report) error { return nil }

func (s *session) Write(report hid.Report, _ *hid.Layout) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writeLocked(report)
	return nil
}

func (s *session) writeLocked(report hid.Report) {
	kind := byte(pointerReport)
	if report.Kind == hid.Keyboard {
		kind = keyboardReport
	}
	s.held[report.Kind] = report
	s.send(append([]byte{kind}, report.USB()...))
}

func (s *session) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, report := range s.held {
		if report.Holds() {
			s.writeLocked(report.Released())
		}
	}
}
