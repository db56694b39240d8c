package api

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/lab/queue"
)

const (
	// stall is how long a driver may be silent with a key down, before it is released.
	stall = time.Second
	// A reservation is kept this far ahead while its driver is there and not idle.
	keepAhead = time.Minute
	idleLimit = 30 * time.Minute
	// statusUnseated closes the socket of a driver whose place another has taken.
	statusUnseated websocket.StatusCode = 4000
)

// Gesture is a message from whoever drives a node. An empty one only says that they are still there.
type Gesture struct {
	// Key is a DOM code, such as "KeyA".
	Key     string   `json:"key,omitempty"`
	Down    bool     `json:"down,omitempty"`
	Pointer *Pointer `json:"pointer,omitempty"`
	// Release lets go of all keys and buttons.
	Release bool `json:"release,omitempty"`
}

// Pointer is the whole state of the mouse.
type Pointer struct {
	// X and Y are fractions of the screen. DX and DY, in pixels, serve a machine that takes only movement.
	X       float64     `json:"x"`
	Y       float64     `json:"y"`
	DX      int         `json:"dx,omitempty"`
	DY      int         `json:"dy,omitempty"`
	Buttons hid.Buttons `json:"buttons,omitempty"`
	Wheel   int8        `json:"wheel,omitempty"`
}

// Notice is a message to whoever drives a node.
type Notice struct {
	Problem string `json:"problem,omitempty"`
}

// hands are a driver's keyboard and mouse.
type hands struct {
	input         hid.Device
	keys, pointer hid.Report
}

func (h *hands) holding() bool { return h.keys.Holds() || h.pointer.Holds() }

// send forgets a report that did not arrive, as the device does.
func (h *hands) send(ctx context.Context, state *hid.Report, next hid.Report) error {
	err := h.input.Send(ctx, next)
	if *state = next; err != nil {
		*state = hid.Report{}
	}
	return err
}

func (h *hands) release(ctx context.Context) (err error) {
	for _, state := range []*hid.Report{&h.keys, &h.pointer} {
		if state.Holds() {
			err = errors.Join(err, h.send(ctx, state, state.Released()))
		}
	}
	return err
}

func (h *hands) make(ctx context.Context, g Gesture) error {
	if g.Release {
		return h.release(ctx)
	}
	if key, known := hid.KeyOfCode(g.Key); known && g.Key != "" {
		return h.send(ctx, &h.keys, h.keys.With(hid.KeyEvent{Key: key, Down: g.Down}))
	}
	p := g.Pointer
	if p == nil {
		return nil
	}
	position := func(fraction float64) int16 {
		return int16(min(max(fraction*hid.AbsoluteRange, 0), hid.AbsoluteRange-1))
	}
	report := hid.Report{Kind: hid.AbsolutePointer, X: position(p.X), Y: position(p.Y), Buttons: p.Buttons & (hid.LeftButton | hid.RightButton | hid.MiddleButton), Wheel: p.Wheel}
	err := h.send(ctx, &h.pointer, report)
	if errors.Is(err, hid.ErrUnsupported) {
		report.Kind, report.X, report.Y = hid.RelativePointer, int16(min(max(p.DX, -127), 127)), int16(min(max(p.DY, -127), 127))
		err = h.send(ctx, &h.pointer, report)
	}
	return err
}

func (s *Server) drive(c *call, at *seat) error {
	if at.Input == nil {
		return lacks(at, "keyboard or mouse")
	}
	socket, err := websocket.Accept(c.w, c.r, nil)
	if err != nil {
		return nil // Accept has answered
	}
	ctx, hangUp := context.WithCancel(c.ctx)
	defer hangUp()
	defer socket.CloseNow() //nolint:errcheck // nobody is left to tell
	if s.note(c, at, "took over", "") != nil {
		return nil
	}
	seated, unseat := context.WithCancel(context.Background())
	defer unseat()
	if earlier, ok := s.drivers.Swap(at.name, unseat); ok {
		earlier.(context.CancelFunc)()
	}
	gestures := make(chan Gesture)
	go func() {
		defer hangUp()
		for {
			var g Gesture
			if wsjson.Read(ctx, socket, &g) != nil {
				return
			}
			select {
			case gestures <- g:
			case <-ctx.Done():
			}
		}
	}()
	var touched atomic.Int64
	touched.Store(time.Now().Unix())
	go s.keepReserved(ctx, c, at, func() bool {
		return time.Since(time.Unix(touched.Load(), 0)) < idleLimit && socket.Ping(ctx) == nil
	})

	h := &hands{input: at.Input}
	defer h.release(at.current) //nolint:errcheck // a device that fails releases them itself
	for told := ""; ; {
		var stalled <-chan time.Time
		if h.holding() {
			stalled = time.After(stall)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-at.current.Done():
			_ = socket.Close(websocket.StatusPolicyViolation, "the lease has ended") // it is closed either way
			return nil
		case <-seated.Done():
			_ = h.release(ctx)
			_ = socket.Close(statusUnseated, "somebody has taken over with the same reservation") // it is closed either way
			return nil
		case <-stalled:
			err = h.release(ctx)
		case g := <-gestures:
			if g == (Gesture{}) {
				continue
			}
			touched.Store(time.Now().Unix())
			err = h.make(ctx, g)
		}
		var notice Notice
		if err != nil {
			notice.Problem = s.host.Redactor.Text(err.Error())
		}
		if notice.Problem != told {
			told = notice.Problem
			_ = wsjson.Write(ctx, socket, notice) // the reader finds out too
		}
	}
}

// keepReserved renews a lease that is about to end, for as long as its driver is present.
func (s *Server) keepReserved(ctx context.Context, c *call, at *seat, present func() bool) {
	for ended := error(nil); ended == nil; ended = pause.For(ctx, keepAhead/4) {
		lab := s.table()
		if lease := lab.Lease(at.lease); lease != nil && time.Until(lease.Until) < keepAhead*2/3 && present() {
			_, _ = s.ask(c, queue.Event{Renew: &queue.Renew{Lease: at.lease, For: queue.SecondsOf(keepAhead)}}) // the next tick tries again
		}
	}
}
