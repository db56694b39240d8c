package vnc

import (
	"unicode"

	"github.com/lootrig/lootrig/hid"
)

const (
	keysymAltGr = 0xFE03
	// A character past Latin-1 is its code point plus this.
	keysymUnicode = 0x01000000
	keysymEuro    = 0x20AC
)

var deadKeysyms = map[rune]uint32{'`': 0xFE50, '´': 0xFE51, '^': 0xFE52, '~': 0xFE53, '¨': 0xFE57}

// appleOptions are Meta_L and Meta_R, which macOS takes for its Option keys. It takes Alt for Command.
var appleOptions = map[hid.Key]uint32{hid.KeyLeftAlt: 0xFFE7, hid.KeyRightAlt: 0xFFE8}

// keysymOf names what a key means on a machine with that layout, for the
// servers that follow symbols in place of positions.
func keysymOf(layout *hid.Layout, key hid.Key, modifiers hid.Modifiers, leds hid.LEDs) uint32 {
	if key == hid.KeyRightAlt && hasAltGr(layout) {
		return keysymAltGr
	}
	if key.NeedsNumLock() && (leds&hid.NumLock == 0 || modifiers&shifts != 0) {
		return key.NavigationKeysym()
	}
	if keysym := key.Keysym(); keysym != 0 {
		return keysym
	}
	r, dead := layout.Symbol(key, modifiers)
	if r == 0 {
		r, dead = layout.Symbol(key, modifiers&^hid.RightAlt)
	}
	switch {
	case dead:
		return deadKeysyms[r]
	case r == '€':
		return keysymEuro
	case r > unicode.MaxLatin1:
		return keysymUnicode + uint32(r)
	case leds&hid.CapsLock != 0 && otherCase(r) <= unicode.MaxLatin1:
		return uint32(otherCase(r))
	}
	return uint32(r)
}

func otherCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

func hasAltGr(layout *hid.Layout) bool {
	for key := range hid.Keys() {
		if r, _ := layout.Symbol(key, hid.RightAlt); r > ' ' {
			return true
		}
	}
	return false
}

// chordsOf is the inverse of keysymOf, for a symbol that the layout decides.
func chordsOf(layout *hid.Layout, keysym uint32) []hid.Chord {
	r := rune(keysym)
	if keysym >= keysymUnicode {
		r -= keysymUnicode
	}
	for legend, dead := range deadKeysyms {
		if keysym != dead {
			continue
		}
		for key := range hid.Keys() {
			for _, level := range []hid.Modifiers{0, hid.LeftShift, hid.RightAlt} {
				if symbol, isDead := layout.Symbol(key, level); isDead && symbol == legend {
					return []hid.Chord{{Modifiers: level, Keys: []hid.Key{key}}}
				}
			}
		}
	}
	chords, _ := layout.Chords(r)
	return chords
}
