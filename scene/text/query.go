package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lootrig/lootrig/internal/status"
)

// Phrase is words to look for on one line. Equal phrases find the same places.
type Phrase struct {
	Words string
	// Whole asks for all of a caption, apart from a final colon, ellipsis or shortcut.
	Whole   bool
	AnyCase bool
	// Regexp means that Words is a regular expression.
	Regexp bool
}

// The chance at which a phrase is sure to be there. No spelling helps with a code or a number.
const sureOfWords, sureOfCodes = 0.5, 0.88

// query is a phrase made ready to be looked for.
type query struct {
	Phrase
	expression *regexp.Regexp
	// text is the words as the recogniser would read them, and letters what may stand at each place of that.
	text    side
	letters []letter
	// lower is text in lower case.
	lower string
	// needs are characters without which a line cannot have the phrase.
	needs charSet
	// sure and possible are the least chances of "there" and of "cannot tell".
	sure, possible float64
	// illegible is set if the recogniser lacks some of the characters.
	illegible bool
	// languages are Tesseract's names for those that the words may be in, if they need it.
	languages []string
}

type letter struct {
	chars []rune
	// twins are so easily read in its place that they leave a doubt, however sure the recogniser is.
	twins []rune
	// twinShare is the part of a twin's chance that counts for the letter.
	twinShare float64
	// any stands for a character that the recogniser lacks, and might read as any other or not at all.
	any bool
	// alphabet is set for a letter of an ordinary word, where spelling decides.
	alphabet    *alphabet
	first, last bool
	spelling
	// inCode is set for a character of a code or a number in ASCII.
	inCode bool
	// ease is the odds that its word needs, as a share of those that its phrase does.
	ease float64
	// slight is set for what changes no meaning by being lost: most spaces, and a code's quotes and brackets.
	slight bool
	// dashed is set for a long dash and an arrow, whose shafts may be read as more hyphens.
	dashed bool
}

func newQuery(phrase Phrase) (*query, error) {
	if !phrase.Regexp {
		q := literalQuery(phrase, false)
		_, q.languages = scriptOf(phrase.Words)
		return q, nil
	}
	flags := ""
	if phrase.AnyCase {
		flags = "(?i)"
	}
	expression, err := regexp.Compile(flags + phrase.Words)
	if err != nil {
		return nil, status.Wrong.Mark(err)
	}
	expression.Longest()
	illegible := strings.ContainsFunc(phrase.Words, func(char rune) bool { return !legible(fold(char)[0]) })
	return &query{Phrase: phrase, expression: expression, illegible: illegible}, nil
}

// literalQuery is for character cells if exact is set, and otherwise for the recogniser.
func literalQuery(phrase Phrase, exact bool) *query {
	q := &query{Phrase: phrase, sure: sureOfWords}
	words := strings.Fields(plain(norm.NFC.String(phrase.Words)))
	isWord := func(word string) bool {
		return isOrdinary(word) || len(words) > 1 && ordinaryInPhrase.MatchString(word)
	}
	// Among other words, a name without digits raises the bar only for its own letters.
	if strings.ContainsFunc(phrase.Words, unicode.IsDigit) || !slices.ContainsFunc(words, isWord) {
		q.sure = sureOfCodes
	}
	for i, word := range words {
		if i > 0 {
			space := letter{ease: 1, chars: []rune{' ', captionBreak}, slight: isSlightSpace(words[i-1], word)}
			q.text, q.letters = append(q.text, ' '), append(q.letters, space)
		}
		ordinary, chars := isWord(word), side(word)
		inCode := !ordinary && len(chars) > 1 && len(chars) == len(word)
		needed := sureOfCodes
		if ordinary {
			needed = sureOfWords
		}
		own := sense(chars)
		for at, char := range chars {
			l := q.letterFor(char, word, exact)
			l.spelling, l.inCode, l.ease = spelling{chars, at, own}, inCode, oddsOf(needed)/oddsOf(q.sure)
			l.dashed = len(chars) == 1 && (char == '→' || strings.Fields(phrase.Words)[i] == "—")
			if l.slight = inCode && strings.ContainsRune(`'"()[]`, char); l.slight {
				l.ease = oddsOf(sureOfWords) / oddsOf(q.sure)
			}
			if ordinary && unicode.IsLetter(char) && (len(chars) > 2 || len(words) > 1 || word == "OK") {
				l.alphabet = alphabetOf(char)
				if elided := char == 'l' && chars.is(at+1, "'"); !elided { // the l of l'eau is no word of its own
					l.first, l.last = at == 0 || !isWordy(chars[at-1]), !isWordy(chars.at(at+1))
				}
			}
			q.text, q.letters = append(q.text, l.chars[0]), append(q.letters, l)
		}
	}
	q.lower = strings.ToLower(string(q.text))
	// A short phrase is a little like many things.
	q.possible = []float64{1, 0.06, 0.015, 0.004, 0.002}[min(len(q.letters), 4)]
	return q
}

// isSlightSpace is false between two words that would make another word, code or number without it.
func isSlightSpace(before, after string) bool {
	last, next := reversed([]rune(before)), side(after)
	switch {
	case isOrdinary(after), last.is(0, ",:;"), last.is(0, ".") && unicode.IsLetter(last.at(1)):
		return true
	case unicode.IsDigit(last[0]), unicode.IsDigit(next[0]):
		return false
	}
	return !isWordy(last[0]) || !isWordy(next[0])
}

func oddsOf(chance float64) float64 { return chance / (1 - chance) }

func (q *query) letterFor(char rune, word string, exact bool) (l letter) {
	l.chars = []rune{char}
	for other := unicode.SimpleFold(char); q.AnyCase && other != char; other = unicode.SimpleFold(other) {
		l.chars = append(l.chars, other)
	}
	for i := range l.chars {
		if !exact {
			l.chars[i] = fold(l.chars[i])[0]
		}
	}
	if !exact {
		l.twins, l.twinShare = twinsOf(l.chars[0], word, len(q.Words) == len(word))
	}
	// A short phrase in cursive forms could as well be a Latin word or a code.
	const fewestCursive = 5
	if !exact && len([]rune(q.Words)) >= fewestCursive && !strings.ContainsFunc(word, unicode.IsDigit) {
		l.chars = append(l.chars, []rune(cursive[l.chars[0]].own)...)
	}
	if !exact && char == 'x' && strings.HasPrefix(word, "0x") {
		l.chars = append(l.chars, '×') // see hexLigature
	}
	if !exact && !legible(l.chars[0]) {
		l.any, q.illegible = true, true
	} else if len(l.chars) == 1 && l.twins == nil {
		q.needs.add(l.chars[0])
	}
	return l
}
