package text

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/lootrig/lootrig/internal/geom"
)

const tooGarbled = "perhaps shown, but the words there are too small or too crowded to read; use a picture"

// readWord is a word of a caption, without the marks around it.
type readWord struct {
	span
	text string
	// garbled is set if it is badly read and makes no sense, so that the right reading may have been lost altogether.
	garbled bool
}

func bare(word string) string {
	return strings.ToLower(strings.TrimFunc(word, func(char rune) bool { return !isWordy(char) }))
}

// garbledCaptions gives the words of each caption that has a garbled one.
func (r *reading) garbledCaptions() (captions [][]readWord) {
	const badlyRead, fewest = 0.6, 4
	for _, c := range r.captions {
		var words []readWord
		for from, to := range geom.Runs(len(c.glyphs), 1, func(i int) bool { return c.glyphs[i].char != ' ' }) {
			text := spell(c.glyphs[from:to])
			garbled := to-from >= fewest && r.chance(c, from, to) < badlyRead && sense([]rune(text)) < numbered
			words = append(words, readWord{span{c.glyphs[from].left, c.glyphs[to-1].right}, bare(text), garbled})
		}
		if slices.ContainsFunc(words, func(w readWord) bool { return w.garbled }) {
			captions = append(captions, words)
		}
	}
	return captions
}

// mayBe is true of the same word, and of a garbled one that is like it. Numbers and codes have rules of their own.
func (w readWord) mayBe(wanted string) bool {
	const unlike, fewest = 0.45, 5
	length := len([]rune(wanted))
	return w.text == wanted || w.garbled && length >= fewest && !strings.ContainsFunc(wanted, unicode.IsDigit) &&
		float64(levenshtein.ComputeDistance(w.text, wanted)) <= unlike*float64(length)
}

// garbledPlaces gives the places that would show a query's words but for garbled ones.
func (s *segment) garbledPlaces(q *query) (places []Place) {
	for _, words := range s.read.Load().garbled {
		for at := 0; len(q.bareWords) > 0 && at+len(q.bareWords) <= len(words); at++ {
			read := words[at:][:len(q.bareWords)]
			if slices.EqualFunc(read, q.bareWords, readWord.mayBe) && !slices.EqualFunc(read, q.bareWords, func(w readWord, wanted string) bool { return w.text == wanted }) {
				places = append(places, Place{Rect: s.rectOf(span{read[0].left, read[len(read)-1].right}, q.Words), Doubt: tooGarbled})
			}
		}
	}
	return places
}

// tinyPlaces gives the captions that are too small to be read well, and that have something like a query's words.
func (s *segment) tinyPlaces(q *query) (places []Place) {
	const smallest, wellRead, unlike, fewest = 6.5, 0.5, 0.5, 5
	r := s.read.Load().first
	if r.cap >= smallest || len(q.text) < fewest {
		return nil
	}
	wanted := strings.ToLower(string(q.text))
	for _, c := range r.captions {
		if r.chance(c, 0, len(c.glyphs)) >= wellRead {
			continue
		}
		for from := range max(len(c.glyphs)-len(q.text)*3/4, 1) {
			read := caption{glyphs: c.glyphs[from:min(from+len(q.text), len(c.glyphs))]}
			if float64(levenshtein.ComputeDistance(strings.ToLower(read.String()), wanted)) <= unlike*float64(len(q.text)) {
				places = append(places, Place{Rect: s.rectOf(read.span(), q.Words), Doubt: tooGarbled})
				break
			}
		}
	}
	return places
}
