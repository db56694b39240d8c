package text

import (
	"slices"
	"strings"
	"unicode"
)

// weighing gives the weight of a character that is read in a letter's place.
type weighing func(*letter, rune) float64

// underlinedTwins are what a narrow letter looks like with a mnemonic's underline, which is far commoner than they are.
var underlinedTwins = map[rune]string{'l': "ļ", 'i': "į", 'I': "Į", 't': "ţț"}

// plausibility is how much likelier a character is on a screen than the recogniser was taught. Within an ordinary
// word, one of another alphabet, case or kind is far less so, and within a code one that is not in ASCII.
func (l *letter) plausibility(char rune) float64 {
	const unlikely, hooked = 0.03, 0.1
	switch wanted := l.chars[0]; {
	case l.takes(char) || isGap(char):
		return 1
	case l.inCode && char > unicode.MaxASCII && unicode.IsLetter(char):
		return unlikely
	case l.alphabet == nil:
		return 1
	case strings.ContainsRune(underlinedTwins[wanted], char):
		return hooked
	case unicode.IsDigit(char) && l.last:
		return 1
	case !unicode.IsLetter(char) || l.alphabet.strangers([]rune{char}) > 0:
		return unlikely
	case unicode.IsUpper(char) != unicode.IsUpper(wanted) && (!l.first || wanted == 'I' && char == 'l'):
		return unlikely
	}
	return 1
}

// The weights of a letter's nearest look-alikes. They are set on fonts that training does not use.
const (
	// Among ordinary words: a 1 for a last l, as in eth1, and an accent on a plain vowel.
	finalOne, addedAccent = 40.0, 6.0
	// In a code: a letter for a 0 or a 1, the reverse, and an I for an l or an l for an I.
	letterForDigit, digitForLetter, barForBar = 1.0, 20.0, 50.0
)

// suspicion is plausibility, but higher for the characters that many fonts draw almost as the letter. The recogniser may take
// a strange font for one that does not, so its word counts for less there.
func (l *letter) suspicion(char rune) float64 {
	weight, wanted := l.plausibility(char), l.chars[0]
	both := func(group string) bool {
		return strings.ContainsRune(group, wanted) && strings.ContainsRune(group, char)
	}
	switch {
	case l.takes(char) || isGap(char):
		return 1
	case l.alphabet != nil && l.last && wanted == 'l' && char == '1':
		weight = finalOne
	case l.alphabet != nil && !l.first && (char == '.' || char == '_'):
		weight = 1
	case l.alphabet != nil && weight == 1 && base(char) == wanted && strings.ContainsRune("aeiouAEIOU", wanted):
		weight = addedAccent
	case l.alphabet != nil || !both("0O") && !both("1lI|"):
	case unicode.IsDigit(wanted):
		weight = letterForDigit
	case unicode.IsDigit(char):
		weight = digitForLetter
	default:
		weight = barForBar
	}
	return weight * l.ease
}

// runTogether weighs the reading of two ordinary words as one. Many fonts have spaces that are hardly wider than the gaps between letters.
const runTogether = 0.2

func partsWords(options slot) bool {
	return slices.ContainsFunc(options, func(o option) bool { return len(o.glyphs) > 0 && isGap(o.glyphs[0].char) })
}

// weigh appends the chance of each option of a slot at which some letters are expected, from one of its glyphs on.
func weigh(letters []letter, options slot, from int, weight weighing, chances []float64) []float64 {
	total := 0.0
	for _, o := range options {
		for i := 0; from+i < len(o.glyphs) && i < len(letters); i++ {
			if char := o.glyphs[from+i].char; !letters[i].takes(char) {
				o.chance *= weight(&letters[i], char)
				break
			}
		}
		if letters[0].betweenWords && !slices.ContainsFunc(o.glyphs, func(g glyph) bool { return isGap(g.char) }) && partsWords(options) {
			o.chance *= runTogether
		}
		chances, total = append(chances, o.chance), total+o.chance
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}
