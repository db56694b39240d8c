package vnc

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/hid"
)

// input is what a session has told its server, and what it knows of the machine's devices.
type input struct {
	keys hid.Report
	// keysyms has the symbol under which each key went down, and so must go up.
	keysyms [256]uint32
	layout  *hid.Layout
	leds    hid.LEDs
	// typed says that the session has pressed a key.
	typed bool

	relative bool
	// at is the pointer's place, if placed.
	at     image.Point
	placed bool
	mask   uint8
}

// standStill is a relative pointer's "no movement".
var standStill = image.Pt(0x7FFF, 0x7FFF)

// Prepare does nothing, as RFB does not say whether a machine takes input.
func (*session) Prepare(hid.Report) error { return nil }

func (s *session) Write(report hid.Report, layout *hid.Layout) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if report.Kind != hid.Keyboard {
		return s.point(report)
	}
	s.input.layout = cmp.Or(layout, s.client.options.Layout)
	if s.server.xDisplay && !s.server.scancodes {
		report = doubleShift(report)
	}
	s.press(report)
	return nil
}

func (s *session) press(report hid.Report) {
	var m message
	for _, event := range hid.KeyEvents(s.input.keys, report) {
		// TigerVNC adds an unknown symbol to X's keyboard, whose map the first press of its own replaces.
		if spare := event.Key.Code() == ""; spare && event.Down && !s.input.typed {
			m = s.keyEvent(m, hid.KeyEvent{Key: hid.KeyLeftShift, Down: true}, hid.KeyLeftShift.Keysym())
			m = s.keyUp(m, hid.KeyLeftShift)
		}
		if event.Down {
			s.input.typed = true
			s.input.keysyms[event.Key] = s.keysym(event.Key, report.Modifiers)
		}
		m = s.keyEvent(m, event, s.input.keysyms[event.Key])
	}
	s.input.keys = report
	s.write(m)
}

func (s *session) keysym(key hid.Key, modifiers hid.Modifiers) uint32 {
	if option, isAlt := appleOptions[key]; isAlt && s.server.apple {
		return option
	}
	return keysymOf(s.input.layout, key, modifiers, s.input.leds)
}

// doubleShift holds both Shifts with a key to which X gives a second symbol under Shift.
// x11vnc lifts one Shift to get the first symbol, which is the one that RFB has clients send.
func doubleShift(report hid.Report) hid.Report {
	if report.Modifiers&shifts != 0 && slices.ContainsFunc(report.Keys[:], func(key hid.Key) bool {
		return key == hid.KeyTab || key == hid.KeyBackspace || key >= hid.KeyF1 && key <= hid.KeyF12 || key >= hid.KeyNumpadDivide && key <= hid.KeyNumpadDecimal
	}) {
		report.Modifiers |= shifts
	}
	return report
}

func (s *session) keyEvent(m message, event hid.KeyEvent, keysym uint32) message {
	switch {
	case s.server.scancodes && event.Key.Scancode() != 0:
		return m.u8(msgQEMU, 0, 0).flag(event.Down).u32(keysym).u32(event.Key.Scancode())
	case keysym != 0:
		return m.u8(msgKey).flag(event.Down).u16(0).u32(keysym)
	}
	return m
}

func (s *session) keyUp(m message, key hid.Key) message {
	return s.keyEvent(m, hid.KeyEvent{Key: key}, s.keysym(key, 0))
}

func (m message) pointer(mask uint8, at image.Point) message { return m.u8(msgPointer, mask).point(at) }

func (s *session) point(report hid.Report) error {
	in, movement := &s.input, image.Pt(int(report.X), int(report.Y))
	switch absolute := report.Kind == hid.AbsolutePointer; {
	case absolute && !in.relative:
		in.at, in.placed = image.Pt(hid.ToPixel(report.X, s.size.X), hid.ToPixel(report.Y, s.size.Y)), true
		movement, s.cursor.box = image.Point{}, image.Rectangle{}
	case !absolute && (in.relative || in.placed && movement == image.Point{}):
	case report == hid.Report{Kind: hid.RelativePointer}:
		return nil // lets go of a pointer that was never used
	default:
		return hid.ErrUnsupported
	}
	var mask uint8
	for button, bit := range buttonMasks {
		if report.Buttons&button != 0 {
			mask |= bit
		}
	}
	// Some servers press before they move, so the move goes first, by itself.
	m := message{}.pointer(in.mask, in.rest().Add(movement))
	if mask != in.mask {
		m = m.pointer(mask, in.rest())
	}
	wheel, notches := uint8(maskWheelUp), int(report.Wheel)
	if notches < 0 {
		wheel, notches = maskWheelDown, -notches
	}
	for range notches {
		m = m.pointer(mask|wheel, in.rest()).pointer(mask, in.rest())
	}
	in.mask = mask
	s.write(m)
	return nil
}

// rest is the position that leaves the pointer where it is.
func (in *input) rest() image.Point {
	if in.relative {
		return standStill
	}
	return in.at
}

// keepQEMUAwake releases a key that is up. The guest sees nothing of that, but
// it counts as input, after which QEMU scans at its full rate.
func (s *session) keepQEMUAwake() {
	for _, key := range []hid.Key{hid.KeyRightMeta, hid.KeyRightCtrl} {
		if s.input.keys.Modifiers&key.Modifier() == 0 {
			s.write(s.keyUp(nil, key))
			return
		}
	}
}

func (s *session) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Context().Err() != nil {
		return // what is down stays on record, for the next session to release
	}
	s.press(hid.Report{})
	if s.input.mask != 0 {
		s.input.mask = 0
		s.write(message{}.pointer(0, s.input.rest()))
	}
}

// releaseAll lets go of what an earlier session, or a process that died, may have left down.
func (s *session) releaseAll(earlier *session) {
	var left input
	if earlier != nil {
		earlier.locked(func() { left = earlier.input })
	}
	s.locked(func() {
		s.input.keys, s.input.keysyms = left.keys, left.keysyms
		if !s.input.placed {
			s.input.at, s.input.placed = left.at, left.placed
		}
		s.press(hid.Report{})
		var m message
		for key := range hid.Keys() {
			m = s.keyUp(m, key)
		}
		if left.mask != 0 && s.server.qemu {
			m = m.pointer(left.mask, s.input.rest()) // QEMU releases only what this connection pressed
		}
		if left.mask != 0 {
			m = m.pointer(0, s.input.rest())
		}
		s.write(m)
	})
}
