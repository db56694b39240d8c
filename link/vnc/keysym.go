package vnc

import (
	"cmp"
	"unicode"

	"golang.org/x/text/encoding/charmap"

	"github.com/lootrig/lootrig/hid"
)

const (
	keysymAltGr = 0xFE03
	// A character past Latin-1 is its code point plus this.
	keysymUnicode = 0x01000000
)

var deadKeysyms = map[rune]uint32{'`': 0xFE50, '´': 0xFE51, '^': 0xFE52, '~': 0xFE53, '¨': 0xFE57, '°': 0xFE58, 'ˇ': 0xFE5A}

// oldKeysyms are those that X had for characters before Unicode. Its layouts use them still, and a server finds no key for any other.
var oldKeysyms = func() map[rune]uint32 {
	const latin2, cyrillic = 0x100, 0x600
	keysyms := map[rune]uint32{'€': 0x20AC, '№': 0x6B0}
	for b := range uint32(256) {
		if r := charmap.ISO8859_2.DecodeByte(byte(b)); r > unicode.MaxLatin1 {
			keysyms[r] = latin2 + b
		}
		if r := charmap.KOI8R.DecodeByte(byte(b)); unicode.Is(unicode.Cyrillic, r) {
			keysyms[r] = cyrillic + b
		}
	}
	return keysyms
}()

func keysymOfRune(r rune) uint32 {
	if r <= unicode.MaxLatin1 {
		return uint32(r)
	}
	return cmp.Or(oldKeysyms[r], keysymUnicode+uint32(r))
}

func runeOfKeysym(keysym uint32) rune {
	for r, old := range oldKeysyms {
		if old == keysym {
			return r
		}
	}
	return rune(keysym &^ keysymUnicode)
}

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
	case leds&hid.CapsLock != 0 && (otherCase(r) <= unicode.MaxLatin1 || oldKeysyms[otherCase(r)] != 0):
		return keysymOfRune(otherCase(r))
	}
	return keysymOfRune(r)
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
	chords, _ := layout.Chords(runeOfKeysym(keysym))
	return chords
}
