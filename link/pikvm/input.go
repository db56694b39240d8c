package pikvm

import (
	"errors"
	"time"

	"github.com/coder/websocket"

	"github.com/lootrig/lootrig/hid"
)

const (
	// wakeDelay is how long kvmd gets to report a keyboard that has come back.
	wakeDelay = 100 * time.Millisecond
	// lively is how long after input the machine is trusted to be reading still.
	lively = 250 * time.Millisecond
)

var buttonNames = []struct {
	button hid.Buttons
	name   string
}{{hid.LeftButton, "left"}, {hid.RightButton, "right"}, {hid.MiddleButton, "middle"}}

// Prepare puts a harmless report in front of input that follows a pause. The
// PiKVM's kernel keeps one report for as long as the machine does not read, and
// kvmd cannot take it back; what comes behind it gives way to its own release.
func (s *session) Prepare(report hid.Report) error {
	if err := s.chooseMouse(report); err != nil {
		return err
	}
	s.mu.Lock()
	// An absolute pointer's move goes in front of its buttons as it is.
	exposed := s.clients > 0 && time.Since(s.written) > lively && report.Kind != hid.AbsolutePointer && report != report.Released()
	s.mu.Unlock()
	if exposed || !s.online(report.Kind) {
		if s.wake(report.Kind); !s.online(report.Kind) {
			return s.whyOffline(report.Kind)
		}
	}
	return nil
}

func (s *session) Write(report hid.Report, _ *hid.Layout) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written = time.Now()
	if report.Kind == hid.Keyboard {
		s.press(report)
		return nil
	}
	switch absolute, moves := report.Kind == hid.AbsolutePointer, report.X != 0 || report.Y != 0; {
	case absolute != s.state.Mouse.Absolute && (absolute || moves):
		return hid.ErrUnsupported
	case absolute:
		s.send("mouse_move", fields{"to": fields{"x": centred(report.X), "y": centred(report.Y)}})
	case moves:
		s.send("mouse_relative", fields{"delta": fields{"x": report.X, "y": report.Y}})
	}
	s.click(report.Buttons)
	if report.Wheel != 0 {
		s.send("mouse_wheel", fields{"delta": fields{"x": 0, "y": report.Wheel}})
	}
	return nil
}

// centred gives a position on kvmd's axis, which runs from -32768 to 32767.
func centred(position int16) int { return 2*int(position) + 1 - hid.AbsoluteRange }

func (s *session) online(kind hid.Kind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind == hid.Keyboard {
		return s.state.Keyboard.Online
	}
	return s.state.Mouse.Online
}

// wake has kvmd try the USB port, as it calls a device offline until a report gets through.
func (s *session) wake(kind hid.Kind) {
	if !s.provoke(kind) {
		return
	}
	s.await(s.Receipt())
	for deadline := time.After(wakeDelay); !s.online(kind); {
		select {
		case <-s.news:
		case <-deadline:
			return
		}
	}
}

func (s *session) await(receipt <-chan struct{}) {
	select {
	case <-receipt:
	case <-s.Context().Done():
	}
}

// provoke causes a harmless report, if there is one.
func (s *session) provoke(kind hid.Kind) bool {
	s.mu.Lock()
	if kind != hid.Keyboard {
		defer s.mu.Unlock()
		s.send("mouse_wheel", fields{"delta": fields{"x": 0, "y": 0}})
		return true
	}
	holding, counted := s.keys.Holds() || s.buttons != 0, s.clients > 0
	s.mu.Unlock()
	// The keyboard has only the release that a passing WebSocket causes, which would end a hold unnoticed.
	if holding {
		return false
	}
	select {
	case <-s.departure:
	default:
	}
	socket, err := s.device.dial(s.Context())
	if err != nil {
		s.Fail(err)
		return false
	}
	_ = socket.Close(websocket.StatusNormalClosure, "") // it has done its work, however it ends
	// Its closing releases all keys once more, which must not overtake the next one.
	if counted {
		select {
		case <-s.departure:
		case <-s.Context().Done():
		case <-time.After(s.device.Timeout()):
			s.Fail(errors.New("kvmd did not report that a client has left"))
		}
	}
	return true
}

func (s *session) press(report hid.Report) {
	for _, event := range hid.KeyEvents(s.keys, report) {
		s.send("key", fields{"key": event.Key.Code(), "state": event.Down})
	}
	s.keys = report
}

func (s *session) click(buttons hid.Buttons) {
	for _, named := range buttonNames {
		if (buttons^s.buttons)&named.button != 0 {
			s.send("mouse_button", fields{"button": named.name, "state": buttons&named.button != 0})
		}
	}
	s.buttons = buttons
}

func (s *session) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.press(hid.Report{})
	s.click(0)
}
