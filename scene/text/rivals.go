package text

import (
	"slices"
	"strings"
	"unicode"
)

// rival is a character that is read in a letter's place, and is not the letter.
type rival struct {
	char rune
	// sense is above 1 if the word makes more sense with it than with the letter, and below 1 if less.
	sense float64
}

// weighing gives the weight of a rival.
type weighing func(*letter, rival) float64

// underlined are what a narrow letter looks like with a mnemonic's underline, which is far commoner than they are.
var underlined = map[rune]string{'l': "ļ", 'i': "į", 'I': "Į", 't': "ţț"}

// plausibility is how much likelier a character is on a screen than the recogniser was taught. Within an ordinary
// word, one of another alphabet, case or kind is far less so, and so is one that makes nonsense of a real word or a number.
func (l *letter) plausibility(r rival) float64 {
	// oddCode leaves a doubt where a font draws two characters of a code alike.
	const hooked, oddCode = 0.1, 0.2
	wanted, char := l.chars[0], r.char
	switch {
	case char == ' ' && l.alphabet != nil && !l.first:
		if sense(l.word[:l.at])*sense(l.word[l.at:]) < l.sense {
			return unlikely
		}
		return fallenApart
	case char == ' ' && l.at > 0 && strings.ContainsRune(".,)]", wanted) && isWordy(l.word[l.at-1]):
		return unlikely
	case char == ' ' && l.inCode && l.at > 0 && (!unicode.IsDigit(wanted) || !unicode.IsDigit(l.word[l.at-1])):
		return fallenApart
	case isGap(char):
		return 1
	case l.inCode && char > unicode.MaxASCII && unicode.IsLetter(char):
		return unlikely
	case l.alphabet == nil && r.sense < 1:
		return oddCode
	case l.alphabet == nil:
		return 1
	case strings.ContainsRune(underlined[wanted], char):
		return hooked
	case unicode.IsDigit(char) && l.last:
		return 1
	case !unicode.IsLetter(char) || l.alphabet.strangers([]rune{char}) > 0:
		return unlikely
	case unicode.IsUpper(char) != unicode.IsUpper(wanted) && (!l.first || wanted == 'I' && char == 'l'):
		return unlikely
	case r.sense < 1 && len(l.word) > 2 && base(char) == base(wanted) && char != base(char) && wanted != base(wanted):
		return unlikely
	case r.sense < 1 && len(l.word) > 2:
		return nonsense
	}
	return 1
}

// How much more some rivals count when a phrase is to be sure.
const (
	// Among ordinary words: a 1 for the last l of a short one, as in eth1, an accent on a plain vowel, and the other case of a first letter.
	finalOne, shortName, addedAccent, otherCase = 40.0, 4, 6.0, 4.0
	// In a word that the lexicon lacks: a letter that makes one that it has, and a digit.
	realWord, digitInName = 200.0, 4.0
	// In a code: a 0 or a 1 for a letter, and an I for an l or an l for an I.
	digitForLetter, barForBar = 3.0, 10.0
)

// suspicion is plausibility, but higher for the characters that many fonts draw almost as the letter. The recogniser may take
// a strange font for one that does not, so its word counts for less there.
func (l *letter) suspicion(r rival) float64 {
	weight, wanted, char := l.plausibility(r), l.chars[0], r.char
	switch {
	case isGap(char):
		return weight
	case l.alphabet == nil && (r.sense < 1 || unicode.IsDigit(wanted) || !areTwins(wanted, char)):
	case l.alphabet == nil && unicode.IsDigit(char):
		weight = digitForLetter
	case r.sense > 1 && len(l.word) > 3 && unicode.IsLetter(char) && (weight == 1 && l.alphabet != nil || areTwins(wanted, char) && r.sense*l.sense > numbered):
		weight = realWord
	case l.alphabet == nil:
		weight = barForBar
	case l.sense < 1 && unicode.IsDigit(char) && (r.sense >= 1 || len(l.word) <= shortName):
		weight = digitInName
	case l.last && wanted == 'l' && char == '1' && (r.sense >= numbered || len(l.word) <= shortName):
		weight = finalOne
	case l.first && !l.last && weight == 1 && unicode.ToLower(char) == unicode.ToLower(wanted):
		weight = otherCase
	case !l.first && (char == '.' || char == '_'):
		weight = 1
	case weight == 1 && base(char) == wanted && strings.ContainsRune("aeiouAEIOU", wanted):
		weight = addedAccent
	}
	return weight * l.ease
}

// areTwins is true of two characters that many fonts draw almost alike.
func areTwins(a, b rune) bool {
	return slices.ContainsFunc([]string{"0O", "1lI|"}, func(group string) bool { return strings.ContainsRune(group, a) && strings.ContainsRune(group, b) })
}

// runTogether weighs the reading of two ordinary words as one, and fallenApart that of one as two. Many fonts have spaces that are
// hardly wider than the gaps between letters, and hinting makes those gaps uneven.
const runTogether, fallenApart = 0.2, 0.2

// lost gives the place of a slight letter that an option goes without, or -1.
func (o option) lost(letters []letter, from int) int {
	n, rest := o.agreement(letters, from)
	if n < len(letters) && letters[n].slight && (len(rest) == 0 || letters[n].takes(' ') || n+1 < len(letters) && letters[n+1].takes(rest[0].char)) {
		return n
	}
	return -1
}

// shows counts the letters that the best of a slot's options shows, from one of its glyphs on.
func (s slot) shows(letters []letter, from int) (most int) {
	for _, o := range s {
		n, _ := o.agreement(letters, from)
		most = max(most, n)
	}
	return most
}

// agreement counts the letters that an option shows, from one of its glyphs on. rest starts where it shows something else.
func (o option) agreement(letters []letter, from int) (n int, rest []glyph) {
	for ; n < len(letters) && from+n < len(o.glyphs); n++ {
		if !letters[n].takes(o.glyphs[from+n].char) {
			return n, o.glyphs[from+n:]
		}
	}
	return n, nil
}

// weigh gives the chance of each option of a slot at which some letters are expected, from one of its glyphs on.
func weigh(letters []letter, options slot, from int, weight weighing) (chances []float64) {
	// An option that agrees with the letters shows how many of them a rival stands for, as rn does for one m.
	var lengths []int
	for _, o := range options {
		if n, differing := o.agreement(letters, from); len(differing) == 0 && !slices.Contains(lengths, n) {
			lengths = append(lengths, n)
		}
	}
	total := 0.0
	for _, o := range options {
		if i, rest := o.agreement(letters, from); len(rest) > 0 {
			r := rival{char: rest[0].char}
			for _, n := range lengths {
				r.sense = max(r.sense, letters[i].senseWith(rest, max(n-i, 0)))
			}
			o.chance *= weight(&letters[i], r)
		}
		if at := o.lost(letters, from); at >= 0 && options.shows(letters, from) > at {
			o.chance *= runTogether
		}
		chances, total = append(chances, o.chance), total+o.chance
	}
	for i := range chances {
		chances[i] /= total
	}
	return chances
}
