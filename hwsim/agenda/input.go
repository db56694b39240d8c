package agenda

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"
	"unicode"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda/toolkit"
)

const (
	repeatEvery      = 33 * time.Millisecond
	doubleClickTime  = 500 * time.Millisecond
	doubleClickReach = 4
)

type input struct {
	decoder  *hid.Decoder
	keyboard hid.Report
	repeated hid.Key
	repeat   *time.Timer

	pointer   image.Point
	buttons   hid.Buttons
	clickedAt image.Point
	clicked   time.Time
}

// resetInput forgets what was down, as a machine does when it loses its USB bus.
func (m *Machine) resetInput() {
	m.input = input{decoder: hid.NewDecoder(m.options.layout)}
	m.tellLamps()
}

// Send takes a keyboard report or either kind of pointer report. A machine that
// is off answers hid.ErrOffline.
func (m *Machine) Send(ctx context.Context, report hid.Report) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := ErrClosed
	m.act(func() {
		if m.screen == off {
			err = hid.ErrOffline
			return
		}
		err = nil
		m.history.inputs = appendBounded(m.history.inputs, Input{time.Now(), report})
		if report.Kind == hid.Keyboard {
			m.takeKeys(report)
		} else {
			m.takePointer(report)
		}
	})
	return err
}

func (m *Machine) takeKeys(report hid.Report) {
	in := &m.input
	in.keyboard = report
	if !slices.Contains(report.Keys[:], in.repeated) {
		m.cancel(in.repeat)
	}
	presses := in.decoder.Feed(report)
	m.tellLamps()
	for _, press := range presses {
		m.strike(press, m.options.repeat)
	}
}

// strike hands a press to the screen, and again after wait if the key stays down.
func (m *Machine) strike(press hid.Press, wait time.Duration) {
	m.cancel(m.input.repeat)
	if wait > 0 {
		m.input.repeated = press.Key
		m.input.repeat = m.after(wait, func() { m.strike(press, repeatEvery) })
	}
	m.history.typed = appendBounded(m.history.typed, []rune(press.Text)...)
	for _, k := range m.keysOf(press) {
		m.screen.key(k)
	}
}

func (m *Machine) keysOf(press hid.Press) []toolkit.Key {
	k := toolkit.Key{
		Ctrl:  press.Modifiers&(hid.LeftCtrl|hid.RightCtrl) != 0,
		Alt:   press.Modifiers&hid.LeftAlt != 0,
		Shift: press.Modifiers&(hid.LeftShift|hid.RightShift) != 0,
	}
	text := press.Text
	if plain, _ := m.options.layout.Symbol(press.Key, 0); (k.Ctrl || k.Alt) && plain != 0 {
		text = string(plain)
	}
	var keys []toolkit.Key
	for _, k.Rune = range text {
		if unicode.IsGraphic(k.Rune) {
			keys = append(keys, k)
		}
	}
	if keys != nil || press.Dead {
		return keys
	}
	k.Rune, k.Name = 0, press.Key.String()
	if press.Key == hid.KeyNumpadEnter {
		k.Name = hid.KeyEnter.String()
	}
	return []toolkit.Key{k}
}

func (m *Machine) takePointer(report hid.Report) {
	in, c := &m.input, m.screen.canvas()
	pressed, released := report.Buttons&^in.buttons, in.buttons&^report.Buttons
	in.buttons = report.Buttons
	if c == nil {
		return
	}
	mode := c.Bounds().Max
	to := in.pointer.Add(image.Pt(int(report.X), int(report.Y)))
	if report.Kind == hid.AbsolutePointer {
		to = image.Pt(hid.ToPixel(report.X, mode.X), hid.ToPixel(report.Y, mode.Y))
	}
	to = image.Pt(min(max(to.X, 0), mode.X-1), min(max(to.Y, 0), mode.Y-1))
	send := func(action toolkit.Action) {
		m.screen.point(toolkit.Pointing{Action: action, At: c.ToPoints(to), Notches: int(report.Wheel)})
	}
	if to != in.pointer {
		in.pointer = to
		send(toolkit.Move)
	}
	if pressed&hid.LeftButton != 0 {
		send(in.press())
	}
	if pressed&hid.RightButton != 0 {
		send(toolkit.RightPress)
	}
	if released&hid.LeftButton != 0 {
		send(toolkit.Release)
	}
	if report.Wheel != 0 {
		send(toolkit.Scroll)
	}
}

// press tells the second half of a double click from a first press.
func (in *input) press() toolkit.Action {
	near := image.Rectangle{in.clickedAt, in.clickedAt}.Inset(-doubleClickReach)
	if time.Since(in.clicked) < doubleClickTime && in.pointer.In(near) {
		in.clicked = time.Time{}
		return toolkit.DoublePress
	}
	in.clicked, in.clickedAt = time.Now(), in.pointer
	return toolkit.Press
}

func (m *Machine) tellLamps() { m.lamps.Set(m.input.decoder.LEDs) }

// WatchLEDs reports the keyboard's lamps now and on each change.
func (m *Machine) WatchLEDs(ctx context.Context, changed func(hid.LEDs)) error {
	return cmp.Or(m.lamps.Watch(ctx, m.closed, changed), ErrClosed)
}
