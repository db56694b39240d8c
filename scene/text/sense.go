package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// The weights of a known word with a number, of a word or name that is not known, and of a jumble.
const numbered, nonsense, unlikely = 0.4, 0.15, 0.03

var (
	// number has no letters, or is hexadecimal.
	number = regexp.MustCompile(`^(\PL+|0[x×][[:xdigit:]]+\PL*)$`)
	// name has its capitals and digits where Zoë, eth0 and COM1 have them.
	name = regexp.MustCompile(`^(\pL\p{Ll}*|\p{Lu}+)\d*$`)
	// hump is where the words of a name such as LibreOffice meet.
	hump = regexp.MustCompile(`(\p{Ll}{2})(\p{Lu}\p{Ll}{2})`)
)

// sense is how likely some characters between spaces are on a screen, beside a real word or a number.
func sense(word []rune) float64 {
	if number.MatchString(string(word)) {
		return 1
	}
	weight, parted := 1.0, hump.ReplaceAllString(string(restoreScripts(word)), "$1 $2")
	for part := range strings.FieldsFuncSeq(parted, func(char rune) bool { return !isWordy(char) || char == '_' }) {
		stem := []rune(strings.TrimRightFunc(part, unicode.IsDigit))
		switch {
		case len(stem) == 0, len(part) == 1 && len(word) > 2:
		case !name.MatchString(part), alphabetOf(stem[0]).mixedIn(part):
			weight *= unlikely
		case len(stem) < 2 || !isKnown(stem):
			weight *= nonsense
		case string(stem) != part:
			weight *= numbered
		}
	}
	return weight
}

// spelling is a letter's place in its word.
type spelling struct {
	word  []rune
	at    int
	sense float64
}

// senseWith compares the word's sense, when what was read takes the place of so many letters from this one on, with its own.
func (s spelling) senseWith(read []glyph, letters int) float64 {
	if s.word == nil {
		return 1
	}
	other := slices.Concat(s.word[:s.at], []rune(spell(read)), s.word[min(s.at+letters, len(s.word)):])
	if end := slices.IndexFunc(other, isGap); end >= 0 {
		other = other[:end]
	}
	return sense(other) / s.sense
}
