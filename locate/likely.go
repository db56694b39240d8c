package locate

import (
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
func isLikely(phrase text.Phrase, at text.Place) bool {
	const ofWords, ofNumbers = 0.1, 0.8
	if phrase.Regexp || strings.ContainsFunc(phrase.Words, unicode.IsDigit) {
		return at.Chance >= ofNumbers
	}
	return at.Chance >= ofWords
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
