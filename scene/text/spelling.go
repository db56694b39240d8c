package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// ordinaryWord is in capitals, has at most a first one, or is a name made of words, such as ThinPool, SQLite or cancelButton. It has an oddEnd if a twin there would make as good a word or name, as in Ian, lnk, COMO and ODBC.
var (
	ordinaryWord = regexp.MustCompile(`^(\p{Lu}{2,}|\pL\p{Ll}+|\pL?(\p{Lu}\p{Ll}{3,})+|\pL\p{Ll}{2,}(\p{Lu}\p{Ll}{2,})+|\p{Lu}{2,}\p{Ll}{3,})$`)
	oddEnd       = regexp.MustCompile(`^(l[b-df-hj-np-tv-xz]|I[aeiou]|.l$)|\p{Lu}[OI]$|^.?[B-DF-HJ-NP-TV-XZ]{3}$`)
)

// ordinaryInPhrase would be odd alone: the word I, and an acronym of consonants, such as CSV.
var ordinaryInPhrase = regexp.MustCompile(`^(I|[B-DF-HJ-NP-TV-Z]{3,})$`)

// isOrdinary is true of a word such as "Save", "log-in:" or "OK", and not of a code or a number.
func isOrdinary(word string) bool {
	parts := strings.FieldsFunc(word, func(r rune) bool { return !isWordy(r) })
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part string) bool {
		short := len(parts) > 1 && len(part) == 1 && unicode.IsLower(rune(part[0]))
		return !short && !ordinaryWord.MatchString(part) || oddEnd.MatchString(part) || alphabetOf([]rune(part)[0]).mixedIn(part)
	})
}

// cursive has what Cyrillic letters are read as in italics and in Bulgarian fonts. A letter's own forms are those of no other, and its twins may be.
var cursive = map[rune]struct{ own, twins string }{
	'и': {"u", ""}, 'й': {"ŭúù", "и"}, 'т': {"m", ""}, 'п': {"n", ""}, 'д': {"gδ", ""}, 'л': {"Λ", "n"}, 'ш': {"w", "m"}, 'щ': {"", "w"}, 'ц': {"ų", "u"},
	'в': {"8θβß", "eB"}, 'г': {"", "ez2s"}, 'к': {"k", ""}, 'ж': {"", "k"}, 'з': {"", "3"}, 'Д': {"", "A"}, 'Л': {"Λ", "A"},
}

// struck are the letters with a stroke or a horn, which Unicode does not take apart, each before its plain one.
var struck = strings.NewReplacer("ł", "l", "Ł", "L", "ı", "i", "ø", "o", "Ø", "O", "đ", "d", "ґ", "г", "Ґ", "Г")

// base is a letter without its accent.
func base(letter rune) rune {
	return fold([]rune(norm.NFD.String(struck.Replace(string(letter))))[0])[0]
}

// twinsOf lists a letter's cursive forms or other accents, the look-alikes of a code's character, a tail or a dot that is lost, or the other case of a lone letter that has only its size to show it.
func twinsOf(char rune, word string, alone bool) (twins []rune, share float64) {
	// A word may have many cursive letters, so each counts for more.
	const usual, ofCursive = 0.1, 0.4
	var groups []string
	switch forms, isCursive := cursive[char]; {
	case isCursive && len([]rune(word)) > 1:
		return []rune(forms.own + forms.twins), ofCursive
	case char == 'İ':
		groups = []string{"İIÏÎÍil"}
	case base(char) != char:
		return slices.DeleteFunc(slices.Clone(trained().classes), func(other rune) bool { return other == char || base(other) != base(char) }), usual
	case word == "O":
		groups = []string{"Oo0"}
	case alone && len(word) == 1:
		groups = strings.Fields("cC oO pP sS uU vV wW xX zZ")
	case strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter):
		groups = []string{"1lI", "ilI", "0O", "x×"}
	case char == 'i', char == 'Q':
		groups = []string{"ilı", "QO"}
	}
	for _, group := range groups {
		if strings.ContainsRune(group, char) {
			return []rune(strings.ReplaceAll(group, string(char), "")), usual
		}
	}
	return nil, 0
}

func (l *letter) takes(char rune) bool { return l.any || slices.Contains(l.chars, char) }
