package kvmd

import (
	"net/http"
	"slices"

	"github.com/lootrig/lootrig/hid"
)

// input is kvmd's USB keyboard and mouse.
type input struct {
	keys, pointer               hid.Report
	keyboardOnline, mouseOnline bool
	leds                        hid.LEDs
	// outputs names the mice, if there is a choice.
	outputs []string
}

// event has the fields of every kind of input event.
type event struct {
	Key, Button string
	State       bool
	To, Delta   struct{ X, Y int }
}

var buttons = map[string]hid.Buttons{"left": hid.LeftButton, "right": hid.RightButton, "middle": hid.MiddleButton}

var mice = map[string]hid.Kind{"usb": hid.AbsolutePointer, "usb_rel": hid.RelativePointer}

func newInput(relative, both bool) input {
	in := input{pointer: hid.Report{Kind: hid.AbsolutePointer}, outputs: []string{}}
	if relative {
		in.pointer.Kind = hid.RelativePointer
	}
	if both {
		in.outputs = []string{"usb", "usb_rel"}
	}
	return in
}

func (in *input) activeOutput() string {
	for _, output := range in.outputs {
		if mice[output] == in.pointer.Kind {
			return output
		}
	}
	return ""
}

// chooseMouse ignores a mouse that is not there.
func (s *server) chooseMouse(r *http.Request) (fields, error) {
	if output := r.FormValue("mouse_output"); slices.Contains(s.input.outputs, output) && output != s.input.activeOutput() {
		if s.input.pointer.Buttons != 0 {
			s.deliver(s.input.pointer.Released())
		}
		s.input.pointer = hid.Report{Kind: mice[output]}
		s.broadcast()
	}
	return fields{}, nil
}

func (in *input) absolute() bool { return in.pointer.Kind == hid.AbsolutePointer }

func (in *input) state() fields {
	lit := func(led hid.LEDs) bool { return in.leds&led != 0 }
	return fields{
		"enabled": true, "online": true, "busy": false, "connected": nil,
		"keyboard": fields{"online": in.keyboardOnline, "leds": fields{"caps": lit(hid.CapsLock), "num": lit(hid.NumLock), "scroll": lit(hid.ScrollLock)}},
		"mouse":    fields{"online": in.mouseOnline, "absolute": in.absolute(), "outputs": fields{"available": in.outputs, "active": in.activeOutput()}},
	}
}

// apply returns the report that an event makes, if it makes one.
func (in *input) apply(kind string, e event) (report hid.Report, ok bool) {
	position := func(centred int) int16 { return int16((min(max(centred, -32768), 32767) + 32768) / 2) }
	delta := func(value int) int16 { return int16(min(max(value, -127), 127)) }
	switch kind {
	case "key":
		key, known := hid.KeyOfCode(e.Key)
		before := in.keys
		if known {
			in.keys = in.keys.With(hid.KeyEvent{Key: key, Down: e.State})
		}
		return in.keys, in.keys != before
	case "mouse_button":
		before := in.pointer
		if in.pointer.Buttons &^= buttons[e.Button]; e.State {
			in.pointer.Buttons |= buttons[e.Button]
		}
		return in.pointer, in.pointer != before
	case "mouse_move":
		if in.absolute() {
			in.pointer.X, in.pointer.Y = position(e.To.X), position(e.To.Y)
		}
		return in.pointer, in.absolute()
	case "mouse_relative":
		report = in.pointer
		report.X, report.Y = delta(e.Delta.X), delta(e.Delta.Y)
		return report, !in.absolute()
	case "mouse_wheel":
		report = in.pointer
		report.Wheel = int8(delta(e.Delta.Y))
		return report, true
	}
	return report, false
}
