package jetkvm

import (
	"errors"

	"github.com/lootrig/lootrig/hid"
)

type input struct {
	// turn is held from a report to its answer. Waiting for a mutex would stall a synctest bubble.
	turn chan struct{}
	// held is the last report of each kind, or an earlier one whose release may not have arrived.
	held [3]hid.Report
}

func (in *input) lock() (unlock func()) {
	in.turn <- struct{}{}
	return func() { <-in.turn }
}

// offline reports whether the JetKVM says that no machine has set up its USB port.
func (s *session) offline() bool {
	var state string
	return s.ask("getUSBState", nil, &state) == nil && state != "configured"
}

// Prepare asks first, since a report for a machine that is not there may be dropped in silence, or kept for later.
func (s *session) Prepare(report hid.Report) error {
	if report != (hid.Report{Kind: report.Kind}) || report.Kind == hid.AbsolutePointer {
		if s.offline() {
			return hid.ErrOffline
		}
	}
	return nil
}

// Write waits for its answer, or else a release could overtake its press.
func (s *session) Write(report hid.Report, _ *hid.Layout) error {
	defer s.input.lock()()
	if _, refused := errors.AsType[*refusal](s.writeLocked(report)); !refused {
		return nil // a lost link shows in the receipt
	}
	if report.Kind == hid.Keyboard || s.offline() {
		return hid.ErrOffline
	}
	return hid.ErrUnsupported // that mouse is turned off in the JetKVM's settings
}

func (s *session) writeLocked(report hid.Report) (err error) {
	before := s.input.held[report.Kind]
	if report.Holds() {
		s.input.held[report.Kind] = report
	}
	switch report.Kind {
	case hid.Keyboard:
		err = s.ask("keyboardReport", fields{"modifier": report.Modifiers, "keys": report.Keys}, nil)
	case hid.AbsolutePointer:
		err = s.ask("absMouseReport", fields{"x": report.X, "y": report.Y, "buttons": report.Buttons}, nil)
	case hid.RelativePointer:
		err = s.ask("relMouseReport", fields{"dx": report.X, "dy": report.Y, "buttons": report.Buttons}, nil)
	}
	if _, refused := errors.AsType[*refusal](err); refused {
		s.input.held[report.Kind] = before
	}
	if err != nil {
		return err
	}
	s.input.held[report.Kind] = report
	if report.Wheel == 0 {
		return nil
	}
	// Later applications insist on wheelX, and earlier ones pass over it.
	return s.ask("wheelReport", fields{"wheelY": report.Wheel, "wheelX": 0}, nil)
}

func (s *session) Release() {
	defer s.input.lock()()
	for _, report := range s.input.held {
		if report.Holds() {
			_ = s.writeLocked(report.Released()) // it stays on record for the next session
		}
	}
}

// releaseAll is needed since a JetKVM keeps keys down when a session ends. The buttons
// of a process that died stay down until the next move, as their place is unknown.
func (s *session) releaseAll(earlier *session) {
	if earlier != nil {
		unlock := earlier.input.lock()
		held := earlier.input.held
		unlock()
		unlock = s.input.lock()
		s.input.held = held
		unlock()
	}
	if !s.offline() {
		_ = s.Write(hid.Report{}, nil) // a machine that refuses it holds nothing
		s.Release()
	}
}
