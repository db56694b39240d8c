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

// isLikely reports whether words with some chance will do for Likely. A word is seldom one letter away from another, but a number always is.
// chanceOf gives that of other words at the same place.
func isLikely(phrase text.Phrase, chance float64, chanceOf func(text.Phrase) float64) bool {
	const ofWords, ofNumbers = 0.1, 0.8
	if chance < ofWords || !phrase.Regexp && !strings.ContainsFunc(phrase.Words, unicode.IsDigit) {
		return chance >= ofWords
	}
	// A doubt whether a 1 is an l or an I is not about its value. Alone, it could be any upright stroke.
	for at, char := range phrase.Words {
		for _, bar := range []string{"l", "I"} {
			if char == '1' && chance < ofNumbers && len(phrase.Words) > 1 {
				other := phrase
				other.Words = phrase.Words[:at] + bar + phrase.Words[at+1:]
				chance += chanceOf(other)
			}
		}
	}
	return chance >= ofNumbers
}

// chanceAt gives the chance of any words at a place.
func (s *search) chanceAt(place image.Rectangle) func(text.Phrase) float64 {
	return func(phrase text.Phrase) (chance float64) {
		found, _ := s.Text.Find(s.ctx, phrase, place) // without any, the doubt stays
		for _, other := range found {
			chance = max(chance, other.Chance)
		}
		return chance
	}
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
