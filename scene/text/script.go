package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/lootrig/lootrig/internal/geom"
)

// fold gives the characters that the recogniser reads a character as.
func fold(char rune) []rune {
	if read, ok := trained().Folds[string(char)]; ok {
		return []rune(read)
	}
	return []rune{char}
}

func legible(char rune) bool { return char != unknown && slices.Contains(trained().classes, char) }

// alphabet is a script some of whose letters are read as their twins in another.
type alphabet struct {
	script *unicode.RangeTable
	twins  map[rune]rune
}

var alphabets = sync.OnceValue(func() []alphabet {
	all := []alphabet{{unicode.Latin, nil}, {unicode.Cyrillic, map[rune]rune{}}, {unicode.Greek, map[rune]rune{}}}
	for written, read := range trained().Folds {
		for _, a := range all[1:] {
			if char := []rune(written)[0]; unicode.Is(a.script, char) {
				a.twins[[]rune(read)[0]] = char
			}
		}
	}
	return all
})

func alphabetOf(letter rune) *alphabet {
	return &alphabets()[max(0, slices.IndexFunc(alphabets(), func(a alphabet) bool { return unicode.Is(a.script, letter) }))]
}

// strangers counts the letters that an alphabet cannot write.
func (a alphabet) strangers(text []rune) (count int) {
	for _, char := range text {
		if _, twin := a.twins[char]; unicode.IsLetter(char) && !twin && !unicode.Is(a.script, char) {
			count++
		}
	}
	return count
}

// mixedIn reports whether a word is written with letters of another alphabet too.
func (a alphabet) mixedIn(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(a.script, r) })
}

// restoreScripts writes each word in one alphabet. Where several would do, it takes the one that suits the whole line.
func restoreScripts(line []rune) []rune {
	if !slices.ContainsFunc(line, func(char rune) bool { return unicode.In(char, unicode.Cyrillic, unicode.Greek) }) {
		return line
	}
	line = slices.Clone(line)
	for from, to := range geom.Runs(len(line), 1, func(i int) bool { return unicode.IsLetter(line[i]) }) {
		word := line[from:to]
		cost := func(a alphabet) int { return a.strangers(word)*len(line) + a.strangers(line) }
		best := slices.MinFunc(alphabets(), func(a, b alphabet) int { return cost(a) - cost(b) })
		for i, char := range word {
			if twin, ok := best.twins[char]; ok {
				word[i] = twin
			}
		}
	}
	return line
}

var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "−", "-", "…", "...", "ﬁ", "fi", "ﬂ", "fl")

// plain evens out what looks alike on a screen: spacing, quotes and dashes.
func plain(text string) string { return typography.Replace(strings.Join(strings.Fields(text), " ")) }
