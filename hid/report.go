package hid

import "encoding/binary"

// Key is a usage of the keyboard page (07) of the HID usage tables: a position
// on the keyboard, not a character.
type Key uint8

// Modifiers has a bit for each of the usages E0 to E7.
type Modifiers uint8

// The modifier bits.
const (
	LeftCtrl Modifiers = 1 << iota
	LeftShift
	LeftAlt
	LeftMeta
	RightCtrl
	RightShift
	RightAlt
	RightMeta
)

// Buttons has a bit for each mouse button.
type Buttons uint8

// The mouse buttons.
const (
	LeftButton Buttons = 1 << iota
	RightButton
	MiddleButton
)

// Kind says which of the three USB interfaces a report belongs to.
type Kind uint8

// The kinds of report.
const (
	Keyboard Kind = iota
	AbsolutePointer
	RelativePointer
)

// AbsoluteRange is the number of absolute positions along either axis.
const AbsoluteRange = 32768

// Report is the whole state of a keyboard or a pointer, not an event. The zero
// value is a keyboard with no key down.
type Report struct {
	Kind Kind

	Modifiers Modifiers
	Keys      [6]Key

	Buttons Buttons
	// X and Y are 0 to AbsoluteRange-1, or a movement of -127 to 127.
	X, Y int16
	// Wheel counts notches; positive scrolls up.
	Wheel int8
}

// ToAbsolute gives the position of the middle of a pixel on an axis of that many pixels.
func ToAbsolute(pixel, pixels int) int16 {
	return int16(min(max((2*pixel+1)*AbsoluteRange/(2*pixels), 0), AbsoluteRange-1))
}

// ToPixel is the inverse of ToAbsolute.
func ToPixel(position int16, pixels int) int {
	return int(position) * pixels / AbsoluteRange
}

// Chord is keys that are down together: the modifiers first, then Keys in order.
type Chord struct {
	Modifiers Modifiers
	Keys      []Key
}

// Holds reports whether any key or button is down.
func (r Report) Holds() bool { return r.Modifiers != 0 || r.Keys != [6]Key{} || r.Buttons != 0 }

// Released is the report that lets go of what r holds, and moves nothing.
func (r Report) Released() Report {
	if r.Kind == AbsolutePointer {
		return Report{Kind: r.Kind, X: r.X, Y: r.Y}
	}
	return Report{Kind: r.Kind}
}

// Boot is a keyboard's report in the eight bytes of the boot protocol.
func (r Report) Boot() []byte {
	data := []byte{byte(r.Modifiers), 0}
	for _, key := range r.Keys {
		data = append(data, byte(key))
	}
	return data
}

// USB is the report as a USB gadget usually lays it out. A pointer's has its buttons, X, Y and wheel.
func (r Report) USB() []byte {
	signed := func(value int16) byte { return byte(min(max(value, -127), 127)) }
	switch r.Kind {
	case AbsolutePointer:
		data := binary.LittleEndian.AppendUint16([]byte{byte(r.Buttons)}, uint16(max(r.X, 0)))
		return append(binary.LittleEndian.AppendUint16(data, uint16(max(r.Y, 0))), signed(int16(r.Wheel)))
	case RelativePointer:
		return []byte{byte(r.Buttons), signed(r.X), signed(r.Y), signed(int16(r.Wheel))}
	}
	return r.Boot()
}
