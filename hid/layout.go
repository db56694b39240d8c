package hid

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lootrig/lootrig/internal/suggest"
)

// Layout is what a machine makes of each key. It never changes.
type Layout struct {
	name    string
	keys    [256][len(levels)]rune
	strokes map[rune]stroke
	// composed are the characters typed as a dead key and one more.
	composed map[rune][2]stroke
}

var levels = [...]Modifiers{0, LeftShift, RightAlt, LeftShift | RightAlt}

type stroke struct {
	modifiers Modifiers
	key       Key
}

func (s stroke) chord() Chord { return Chord{Modifiers: s.modifiers, Keys: []Key{s.key}} }

func newLayout(name, symbols string) *Layout {
	l := &Layout{name: name, strokes: map[rune]stroke{}, composed: map[rune][2]stroke{}}
	for key, r := range map[Key]rune{KeySpace: ' ', KeyEnter: '\n', KeyTab: '\t'} {
		l.keys[key] = [...]rune{r, r, 0, 0}
		l.strokes[r] = stroke{key: key}
	}
	for i, word := range strings.Fields(symbols) {
		for level, r := range []rune(word) {
			if r != noSymbol {
				l.keys[characterKeys[i]][level] = r
				l.strokes[r] = stroke{levels[level], characterKeys[i]}
			}
		}
	}
	l.keys[keyISOHash] = l.keys[KeyBackslash]
	for dead, accent := range accents {
		if first, ok := l.strokes[dead]; ok {
			for _, base := range " " + accent.letters {
				l.composed[accent.on(base)] = [2]stroke{first, l.strokes[base]}
			}
		}
	}
	return l
}

// on returns base with the accent, or zero if there is no such character.
func (a accent) on(base rune) rune {
	if base == ' ' {
		return a.alone
	}
	composed := norm.NFC.String(string([]rune{base, a.combining}))
	if r, size := utf8.DecodeRuneInString(composed); size == len(composed) {
		return r
	}
	return 0
}

// LayoutNames lists the layouts, by their XKB names.
func LayoutNames() []string {
	names := make([]string, len(layouts))
	for i, layout := range layouts {
		names[i] = layout.name
	}
	return names
}

// LayoutNamed finds a layout by its XKB name; "" is us.
func LayoutNamed(name string) (*Layout, error) {
	for _, layout := range layouts {
		if name == "" || strings.EqualFold(name, layout.name) {
			return layout, nil
		}
	}
	hint := suggest.Hint(name, LayoutNames())
	if strings.EqualFold(name, "uk") {
		hint = " (did you mean gb?)"
	}
	return nil, fmt.Errorf("no keyboard layout is called %q%s; the layouts are %s", name, hint, strings.Join(LayoutNames(), ", "))
}

// Name is the layout's XKB name.
func (l *Layout) Name() string { return l.name }

// Chords returns the chords that type r with Caps Lock off: one, or a dead key
// and another. Each has exactly one key.
func (l *Layout) Chords(r rune) ([]Chord, bool) {
	if _, dead := accents[r]; dead {
		return nil, false
	}
	if stroke, ok := l.strokes[r]; ok {
		return []Chord{stroke.chord()}, true
	}
	if strokes, ok := l.composed[r]; ok {
		return []Chord{strokes[0].chord(), strokes[1].chord()}, true
	}
	return nil, false
}

// keySpare is a usage that no keyboard has.
const keySpare Key = 0xE8

// WithSpare returns a copy that has one more key, and a chord of it that types r. The key has
// no position, so it reaches a machine only through a link that carries symbols. r must be one that Spares.
func (l *Layout) WithSpare(r rune) (*Layout, Chord) {
	wider := *l
	wider.keys[keySpare] = [...]rune{r, r, r, r}
	return &wider, stroke{key: keySpare}.chord()
}

// Spares reports whether WithSpare takes a character: one that shows, and is no dead key's accent.
func Spares(r rune) bool {
	_, dead := accents[r]
	return unicode.IsGraphic(r) && r != utf8.RuneError && !dead
}

// Symbol returns what a key types under Shift and AltGr, or zero; other
// modifiers are not read. For a dead key r is its legend, such as ^ or ´.
func (l *Layout) Symbol(key Key, modifiers Modifiers) (r rune, dead bool) {
	r = l.symbol(key, modifiers)
	if accent, dead := accents[r]; dead {
		return accent.spacing, true
	}
	return r, false
}

func (l *Layout) symbol(key Key, modifiers Modifiers) rune {
	level := 0
	if modifiers&(LeftShift|RightShift) != 0 {
		level++
	}
	if modifiers&RightAlt != 0 {
		level += 2
	}
	return l.keys[key][level]
}
