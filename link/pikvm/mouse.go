package pikvm

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
)

// relativeOutput is kvmd's name for the second mouse that a PiKVM may have. Only one mouse works at a time.
const relativeOutput = "usb_rel"

// chooseMouse turns to the relative mouse for a relative move, and back for an absolute one.
// A PiKVM that its owner has set to the relative mouse stays so.
func (s *session) chooseMouse(report hid.Report) error {
	s.mu.Lock()
	mouse := s.state.Mouse
	s.mu.Unlock()
	moves := report.Kind == hid.RelativePointer && (report.X != 0 || report.Y != 0)
	switch owners := s.device.ownersMouse.Load(); {
	case moves && mouse.Absolute && slices.Contains(mouse.Outputs.Available, relativeOutput):
		s.device.ownersMouse.Store(&mouse.Outputs.Active)
		return s.switchMouse(relativeOutput)
	case report.Kind == hid.AbsolutePointer && !mouse.Absolute && owners != nil:
		return s.switchMouse(*owners)
	}
	return nil
}

func (s *session) switchMouse(output string) error {
	s.await(s.Receipt()) // the request must not overtake the events before it
	if err := s.device.setMouse(s.Context(), output); err != nil {
		return err
	}
	for deadline := time.After(s.device.Timeout()); ; {
		s.mu.Lock()
		s.buttons = 0 // kvmd has released them
		active := s.state.Mouse.Outputs.Active
		s.mu.Unlock()
		if active == output {
			return nil
		}
		select {
		case <-s.news:
		case <-deadline:
			s.Fail(errors.New("kvmd did not change to its other mouse"))
		case <-s.Context().Done():
			return context.Cause(s.Context())
		}
	}
}

func (d *Device) setMouse(ctx context.Context, output string) error {
	return d.api.post(ctx, "/hid/set_params", url.Values{"mouse_output": {output}})
}

// restoreMouse leaves the PiKVM with the mouse that it was found with.
func (d *Device) restoreMouse() {
	if owners := d.ownersMouse.Swap(nil); owners != nil {
		ctx, cancel := context.WithTimeout(context.Background(), d.Timeout())
		defer cancel()
		_ = d.setMouse(ctx, *owners) // nothing more can be done for a dead link
	}
}

// whyOffline tells firmware that reads no absolute pointer, and may read the relative one, from a machine that reads nothing.
func (s *session) whyOffline(kind hid.Kind) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind == hid.AbsolutePointer && s.state.Keyboard.Online && slices.Contains(s.state.Mouse.Outputs.Available, relativeOutput) {
		return hid.ErrUnsupported
	}
	return hid.ErrOffline
}
