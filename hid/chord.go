package hid

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lootrig/lootrig/internal/suggest"
)

// String names the chord by the legends of a US keyboard: "Ctrl+Alt+Delete".
func (c Chord) String() string { return c.join(Key.String) }

func (c Chord) join(name func(Key) string) string {
	var names []string
	for _, key := range append(c.Modifiers.Keys(), c.Keys...) {
		names = append(names, name(key))
	}
	return strings.Join(names, "+")
}

// FormatChord names the chord so that ParseChord of this layout reads it back.
func (l *Layout) FormatChord(c Chord) string {
	return c.join(func(key Key) string {
		plain := l.keys[key][0]
		if _, dead := accents[plain]; dead {
			return key.Code()
		}
		if plain <= ' ' {
			return key.String()
		}
		if upper := unicode.ToUpper(plain); unicode.ToLower(upper) == plain {
			return string(upper)
		}
		return string(plain)
	})
}

// ParseChord reads keys joined by "+", such as "Ctrl+Alt+Del", "Shift" or
// "Ctrl++". Names ignore case. A letter names its key and adds no Shift; any
// other character brings the modifiers that type it in this layout.
func (l *Layout) ParseChord(text string) (Chord, error) {
	var chord Chord
	for rest, more := text, true; more; {
		var name string
		name, rest, more = cutKeyName(rest)
		part, err := l.parseKey(name)
		if err != nil {
			if name != text {
				err = fmt.Errorf("%q: %w", text, err)
			}
			return Chord{}, err
		}
		chord.Modifiers |= part.Modifiers
		for _, key := range part.Keys {
			if slices.Contains(chord.Keys, key) {
				return Chord{}, fmt.Errorf("%q has the key %s twice", text, name)
			}
			chord.Keys = append(chord.Keys, key)
		}
	}
	if limit := len(Report{}.Keys); len(chord.Keys) > limit {
		return Chord{}, fmt.Errorf("%q has %d keys; a USB keyboard holds %d besides the modifiers", text, len(chord.Keys), limit)
	}
	return chord, nil
}

// cutKeyName splits at the first "+" that is not itself the name of a key.
func cutKeyName(text string) (name, rest string, more bool) {
	if text == " " {
		return text, "", false
	}
	text = strings.TrimSpace(text)
	first := min(1, len(text))
	name, rest, more = strings.Cut(text[first:], "+")
	return strings.TrimSpace(text[:first] + name), rest, more
}

var spacers = strings.NewReplacer(" ", "", "_", "")

func (l *Layout) parseKey(name string) (Chord, error) {
	if name == "" {
		return Chord{}, errors.New("a key's name is missing")
	}
	if strings.EqualFold(name, "Plus") {
		name = "+"
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) {
		return l.keyOfCharacter(unicode.ToLower(r))
	}
	key, ok := KeyNamed(spacers.Replace(name))
	switch {
	case !ok:
		return Chord{}, fmt.Errorf("no key is called %q%s", name, keyHint(name))
	case key.Modifier() != 0:
		return Chord{Modifiers: key.Modifier()}, nil
	}
	return Chord{Keys: []Key{key}}, nil
}

func (l *Layout) keyOfCharacter(r rune) (Chord, error) {
	if stroke, ok := l.strokes[r]; ok {
		return stroke.chord(), nil
	}
	for dead, accent := range accents {
		if stroke, ok := l.strokes[dead]; ok && accent.spacing == r {
			return stroke.chord(), nil
		}
	}
	// Where the letters are not Latin, shortcuts stay on the keys that a US keyboard has for them.
	if 'a' <= r && r <= 'z' {
		return Chord{Keys: []Key{KeyA + Key(r-'a')}}, nil
	}
	return Chord{}, fmt.Errorf("the %s layout has no key for %q", l.name, r)
}

func keyHint(name string) string {
	if first, _, found := strings.Cut(name, "-"); found {
		if key, _ := KeyNamed(first); key.Modifier() != 0 {
			return fmt.Sprintf(" (did you mean %s?)", strings.ReplaceAll(name, "-", "+"))
		}
	}
	var names []string
	for key := range Keys() {
		names = append(append(names, key.String(), key.Code()), key.info().aliases...)
	}
	return suggest.Hint(name, names)
}
