package vnc

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"
	"unicode"

	"github.com/lootrig/lootrig/hid"
)

// hands turns one viewer's events into reports.
type hands struct {
	server *Server
	layout *hid.Layout
	failed func(error)

	// keys are those that the viewer holds; sent may differ, by the Shift or
	// AltGr that a symbol needs.
	keys, sent hid.Report
	// capitals is set while the viewer has Caps Lock on, on the machine as well.
	capitals bool

	mask    uint8
	at      image.Point
	placed  bool
	pointer hid.Report
}

const (
	shifts       = hid.LeftShift | hid.RightShift
	releaseLimit = 5 * time.Second
	// oldPrintScancode is what earlier viewers send for Print Screen.
	oldPrintScancode = 0xB7
)

func newHands(server *Server, failed func(error)) *hands {
	h := &hands{server: server, layout: server.Layout, failed: failed}
	if h.layout == nil {
		h.layout, _ = hid.LayoutNamed("") // the default always exists
	}
	return h
}

// send drops what the machine does not take, as a real keyboard would.
func (h *hands) send(ctx context.Context, report hid.Report) (supported bool) {
	if h.server.Input == nil {
		return true
	}
	h.server.sending.Lock()
	defer h.server.sending.Unlock()
	err := h.server.Input.Send(ctx, report)
	if err != nil && ctx.Err() == nil && !errors.Is(err, hid.ErrOffline) && !errors.Is(err, hid.ErrUnsupported) {
		h.failed(err)
	}
	return !errors.Is(err, hid.ErrUnsupported)
}

func (h *hands) sendKeys(ctx context.Context, report hid.Report) {
	if report != h.sent { // a viewer's auto-repeat is left to the machine
		h.sent = report
		h.send(ctx, report)
	}
}

func (h *hands) key(ctx context.Context, down bool, keysym, scancode uint32) {
	if scancode == oldPrintScancode {
		scancode = hid.KeyPrintScreen.Scancode()
	}
	key, known := hid.KeyOfScancode(scancode)
	if !known || scancode == 0 {
		key, known = hid.KeyOfKeysym(keysym)
	}
	switch {
	case known:
		if key == hid.KeyCapsLock && down && !slices.Contains(h.keys.Held(), key) {
			h.capitals = !h.capitals
		}
		h.keys = h.keys.With(hid.KeyEvent{Key: key, Down: down})
	case down:
		// A symbol has its case already, which the machine's Caps Lock would turn over.
		if other := otherCase(rune(keysym)); h.capitals && keysym <= unicode.MaxLatin1 && other <= unicode.MaxLatin1 {
			keysym = uint32(other)
		}
		h.pressSymbol(ctx, keysym)
		return
	default:
		h.releaseSymbol(keysym)
	}
	h.sendKeys(ctx, h.keys)
}

// releaseSymbol lets go of a symbol's key. If Shift went up first, a viewer may
// name a symbol that it never pressed, and then any of their keys may be meant.
func (h *hands) releaseSymbol(keysym uint32) {
	meant := slices.DeleteFunc(h.keys.Held(), func(key hid.Key) bool { return key.Keysym() != 0 })
	if chords := chordsOf(h.layout, keysym); len(chords) > 0 && slices.Contains(meant, chords[len(chords)-1].Keys[0]) {
		meant = chords[len(chords)-1].Keys
	}
	for _, key := range meant {
		h.keys = h.keys.With(hid.KeyEvent{Key: key})
	}
}

func (h *hands) pressSymbol(ctx context.Context, keysym uint32) {
	chords := chordsOf(h.layout, keysym)
	for i, chord := range chords {
		pressed := h.keys.With(hid.KeyEvent{Key: chord.Keys[0], Down: true})
		report := pressed
		report.Modifiers = h.keys.Modifiers&^(shifts|hid.RightAlt) | chord.Modifiers
		// Shift with a small letter is how scripted viewers write a shortcut.
		if held := h.keys.Modifiers & shifts; held != 0 && (chord.Modifiers&shifts != 0 || unicode.IsLetter(runeOfKeysym(keysym)) || keysym == ' ') {
			report.Modifiers = report.Modifiers&^shifts | held
		}
		h.sendKeys(ctx, report)
		if i == len(chords)-1 {
			h.keys = pressed
		} else {
			h.sendKeys(ctx, h.keys) // a dead key is only tapped
		}
	}
}

func (h *hands) point(ctx context.Context, mask uint8, at, screen image.Point) {
	report := hid.Report{Kind: hid.AbsolutePointer, X: hid.ToAbsolute(at.X, screen.X), Y: hid.ToAbsolute(at.Y, screen.Y)}
	for button, bit := range buttonMasks {
		if mask&bit != 0 {
			report.Buttons |= button
		}
	}
	if pressed := mask &^ h.mask; pressed&maskWheelUp != 0 {
		report.Wheel = 1
	} else if pressed&maskWheelDown != 0 {
		report.Wheel = -1
	}
	if report != h.pointer && !h.send(ctx, report) {
		var movement image.Point
		if h.placed {
			movement = at.Sub(h.at)
		}
		h.moveBy(ctx, movement, report)
		report = hid.Report{Kind: hid.RelativePointer, Buttons: report.Buttons}
	}
	report.Wheel = 0
	h.mask, h.at, h.placed, h.pointer = mask, at, true, report
}

// moveBy stands in for an absolute report on a machine that has only a relative mouse.
func (h *hands) moveBy(ctx context.Context, movement image.Point, absolute hid.Report) {
	for {
		step := image.Pt(min(max(movement.X, -127), 127), min(max(movement.Y, -127), 127))
		report := hid.Report{Kind: hid.RelativePointer, Buttons: h.pointer.Buttons, X: int16(step.X), Y: int16(step.Y)}
		if step == movement {
			report.Buttons, report.Wheel = absolute.Buttons, absolute.Wheel
			h.send(ctx, report)
			return
		}
		h.send(ctx, report)
		movement = movement.Sub(step)
	}
}

func (h *hands) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseLimit)
	defer cancel()
	h.sendKeys(ctx, hid.Report{})
	if h.pointer.Buttons != 0 {
		h.pointer.Buttons = 0
		h.send(ctx, h.pointer)
	}
}
