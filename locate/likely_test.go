package locate

import (
	"slices"
	"testing"

	"github.com/lootrig/lootrig/scene/text"
)

func TestANumberMustBeFarLikelierThanAWord(t *testing.T) {
	rivals := func(other text.Phrase) float64 {
		return map[string]float64{"Col l": 0.4, "l": 0.4, "Col 7": 0.4}[other.Words]
	}
	for words, want := range map[string]bool{"Tools": true, "555-0115": false, "Col 1": true, "Col 2": false, "1": false} {
		if isLikely(text.Phrase{Words: words}, 0.5, rivals) != want || isLikely(text.Phrase{Words: words}, 0.05, rivals) {
			t.Errorf("%q is misjudged", words)
		}
	}
}

func TestLikelyKeepsOnlyTheSurestPlaces(t *testing.T) {
	sure, alike, unsure := Place{}, Place{Alike: true}, Place{Verdict: Perhaps}
	for _, c := range []struct{ found, want []Place }{
		{[]Place{unsure, alike, sure}, []Place{sure}},
		{[]Place{unsure, alike}, []Place{alike}},
		{[]Place{alike, alike}, []Place{alike, alike}},
		{[]Place{unsure}, []Place{unsure}}, // or a wait for it to go would end
	} {
		if got := surest(Answer{Places: c.found}).Places; !slices.Equal(got, c.want) {
			t.Errorf("of %v it keeps %v", c.found, got)
		}
	}
}
