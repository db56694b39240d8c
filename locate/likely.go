package locate

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/scene/text"
)

// Likely is l for words that are known to be due. If they are sure nowhere, it takes the places where they are a likely reading.
// Places in doubt do not count against those.
func (l Locator) Likely() Locator {
	return l.rewrite(func(n *node) { n.orLikely = n.kind == words }).relate(likely, Locator{})
}

// isLikely reports whether a place in doubt will do for Likely. A word is seldom one letter away from another, but a number always is.
func isLikely(phrase text.Phrase, chance float64) bool {
	const ofWords, ofNumbers = 0.1, 0.8
	if phrase.Regexp || strings.ContainsFunc(phrase.Words, unicode.IsDigit) {
		return chance >= ofNumbers
	}
	return chance >= ofWords
}

// chanceOfBars is that of reading a phrase at a place with an l or an I for a 1 that stands alone. That doubt is not about its value.
func (s *search) chanceOfBars(phrase text.Phrase, place image.Rectangle) (chance float64) {
	words := strings.Fields(phrase.Words)
	at := slices.Index(words, "1")
	if at < 0 || len(words) == 1 {
		return 0
	}
	for _, bar := range []string{"l", "I"} {
		words[at] = bar
		phrase.Words = strings.Join(words, " ")
		found, _ := s.Text.Find(s.ctx, phrase, place) // without any, the doubt stays
		for _, other := range found {
			chance += other.Chance
		}
	}
	return chance
}

// surest keeps the places that are sure, or else those that are alike.
func surest(of Answer) Answer {
	there := of.With(There)
	if sure := slices.DeleteFunc(slices.Clone(there), func(p Place) bool { return p.Alike }); len(sure) > 0 {
		there = sure
	}
	if len(there) > 0 {
		of.Places = there
	}
	return of
}
