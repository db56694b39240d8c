package builtin

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/locate"
)

func init() {
	declare(
		Func{Signature: "Instant Keyboard.Type(text: Secret)", Doc: `Types a String or a Secret; "\n" is Enter and "\t" is Tab. Caps Lock is turned off first. If the layout lacks a character, no key is sent.`,
			Run: func(c Call) (Value, error) {
				text := c.Args[0].(Secret)
				if text.hidden {
					return c.Node.Keyboard.TypeSecret(c.Ctx, text.text)
				}
				return c.Node.Keyboard.Type(c.Ctx, text.text)
			}},
		chord("Press", `Presses and releases keys together: "F2", "Ctrl+Alt+Del".`, (*kernel.Keyboard).Press),
		chord("Down", "Holds keys until Up, or the end of the test.", (*kernel.Keyboard).Down),
		chord("Up", "Releases keys that Down holds.", (*kernel.Keyboard).Up),
		withKeys(looking("Match Keyboard.PressUntil(keys: String, p: Pattern, timeout: Duration = nil)",
			"Walks a menu: looks, presses once and lets the screen settle, until p is there.", func(c Call, l locate.Locator) (Value, error) {
				found, err := c.Node.Keyboard.PressUntil(c.Ctx, c.Args[0].(string), l, timeout(c.Args[2]))
				return matchOf(c, found), err
			})),
		withKeys(looking("Match Keyboard.TapUntil(keys: String, p: Pattern, interval: Duration = 100ms, timeout: Duration = nil)",
			"Hammers keys until p is there, through loss of signal and of USB.", func(c Call, l locate.Locator) (Value, error) {
				found, err := c.Node.Keyboard.TapUntil(c.Ctx, c.Args[0].(string), l, c.Args[2].(time.Duration), timeout(c.Args[3]))
				return matchOf(c, found), err
			})),
		Func{Signature: "Keyboard.Layout(name: String)", Doc: "Says which layout the machine has active: " + strings.Join(hid.LayoutNames(), ", ") + ".",
			Vet: vetName(hid.LayoutNamed),
			Run: func(c Call) (Value, error) { return nil, c.Node.Keyboard.SetLayout(c.Args[0].(string)) }},
		Func{Signature: "Keyboard.Pace(name: String)", Vet: vetName(hid.PaceNamed),
			Doc: "Sets how fast keys are pressed: " + strings.Join(hid.PaceNames(), ", ") + "; or how long each is held and the gap after it, which is by default as long.",
			Run: func(c Call) (Value, error) {
				pace, err := hid.PaceNamed(c.Args[0].(string))
				if err == nil {
					c.Node.Keyboard.SetPace(pace)
				}
				return nil, err
			}},
		Func{Signature: "Keyboard.Pace(hold: Duration, gap: Duration = nil)", Run: func(c Call) (Value, error) {
			hold := durationOr(c.Args[0], 0)
			c.Node.Keyboard.SetPace(hid.Pace{Hold: hold, Gap: durationOr(c.Args[1], hold)})
			return nil, nil
		}},
		Func{Signature: "Keyboard.Confirm(on: Boolean = true)", Doc: "Makes Type wait for each character to change the screen, and fail if one does not.",
			Run: func(c Call) (Value, error) { c.Node.Keyboard.SetConfirm(c.Args[0].(bool)); return nil, nil }},
		Func{Signature: "Boolean Keyboard.Led(name: String)", Event: true, Doc: `Each time that the lamp "Num", "Caps" or "Scroll" goes on or off. Event says whether it is lit.`,
			Run: func(c Call) (Value, error) {
				return Event{kernel.Led(c.Args[0].(string)), func(what kernel.Occurrence) Value { return what.On }}, nil
			}},
		Func{Signature: "Boolean Keyboard.Led(name: String)", Doc: "Outside When and Where, whether the lamp is lit.",
			Run: func(c Call) (Value, error) { return c.Node.Keyboard.Led(c.Ctx, c.Args[0].(string)) }},
	)
}

func chord(name, doc string, send func(*kernel.Keyboard, context.Context, string) (Instant, error)) Func {
	return withKeys(Func{Signature: "Instant Keyboard." + name + "(keys: String)", Doc: doc,
		Run: func(c Call) (Value, error) { return send(c.Node.Keyboard, c.Ctx, c.Args[0].(string)) }})
}

// withKeys refuses keys that no layout has, since the node's own is not known yet.
func withKeys(f Func) Func {
	f.Vet = vetName(func(keys string) (chord hid.Chord, first error) {
		for _, name := range hid.LayoutNames() {
			layout, _ := hid.LayoutNamed(name) // the name is the package's own
			chord, err := layout.ParseChord(keys)
			if err == nil {
				return chord, nil
			}
			first = cmp.Or(first, err)
		}
		return chord, first
	})
	return f
}
