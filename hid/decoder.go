package hid

import (
	"slices"
	"unicode"
)

// Press is a key that went down.
type Press struct {
	Key       Key
	Modifiers Modifiers
	// Text is what it typed, with Enter as "\n" and Tab as "\t". It is empty for
	// a dead key, a key with no symbol, and any key under Ctrl, Alt or Meta.
	Text string
	// Dead marks an accent that waits for the next key.
	Dead bool
}

// Decoder reads keyboard reports as a machine does.
type Decoder struct {
	// LEDs follows the lock keys, and may be set to what the machine reports.
	LEDs LEDs

	layout  *Layout
	down    [6]Key
	pending accent
}

// NewDecoder starts with no key down and no lock on.
func NewDecoder(layout *Layout) *Decoder { return &Decoder{layout: layout} }

// Feed takes the next report and returns its new presses, modifier keys apart.
func (d *Decoder) Feed(report Report) []Press {
	if report.Kind != Keyboard {
		return nil
	}
	var presses []Press
	for _, key := range report.Keys {
		if key >= KeyA && key.Modifier() == 0 && !slices.Contains(d.down[:], key) {
			presses = append(presses, d.press(key, report.Modifiers))
		}
	}
	d.down = report.Keys
	return presses
}

func (d *Decoder) press(key Key, modifiers Modifiers) Press {
	press := Press{Key: key, Modifiers: modifiers}
	if lamp := key.Lamp(); lamp != 0 {
		d.LEDs ^= lamp
		return press
	}
	r, pending := d.symbol(key, modifiers), d.pending
	d.pending = accent{}
	next, dead := accents[r]
	switch {
	case r == 0:
	case pending.spacing == 0 && dead:
		d.pending, press.Dead = next, true
	case pending.spacing == 0:
		press.Text = string(r)
	case next == pending:
		press.Text = string(pending.spacing)
	case dead:
		press.Text = string([]rune{pending.spacing, next.spacing})
	case pending.on(r) != 0:
		press.Text = string(pending.on(r))
	default:
		press.Text = string([]rune{pending.spacing, r})
	}
	return press
}

// numpad has the symbols of the keys from KeyNumpadDivide to KeyNumpadDecimal.
const numpad = "/*-+\n1234567890."

func (d *Decoder) symbol(key Key, modifiers Modifiers) rune {
	if modifiers&^(LeftShift|RightShift|RightAlt) != 0 {
		return 0
	}
	if key >= KeyNumpadDivide && key <= KeyNumpadDecimal && (!key.NeedsNumLock() || d.LEDs&NumLock != 0) {
		return rune(numpad[key-KeyNumpadDivide])
	}
	r := d.layout.symbol(key, modifiers)
	if symbols := d.layout.keys[key]; d.LEDs&CapsLock != 0 && unicode.IsLetter(symbols[0]) && unicode.ToUpper(symbols[0]) == symbols[1] {
		switch r {
		case symbols[0]:
			return symbols[1]
		case symbols[1]:
			return symbols[0]
		}
	}
	return r
}
