package text

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/lootrig/lootrig/internal/geom"
)

const tooGarbled = "perhaps shown, but the words there are too small or too crowded to read; use a picture"

// Capitals of fewer pixels than tinyCap are too small for the recogniser.
const tinyCap = 6.5

// garbledCaption has words so badly read that the right reading may have been lost altogether.
type garbledCaption struct {
	caption
	lower []rune
	// starts are where the words begin, and garbled counts the garbled characters before each place.
	starts, garbled []int
}

// garbledCaptions takes a badly read word for garbled if it makes no sense, or if it is tiny.
func (r *reading) garbledCaptions() (captions []garbledCaption) {
	const badlyRead, fewest = 0.6, 4
	for _, c := range r.captions {
		g := garbledCaption{caption: c, lower: []rune(strings.ToLower(c.String())), garbled: make([]int, len(c.glyphs)+1)}
		for from, to := range c.words() {
			g.starts = append(g.starts, from)
			if r.chance(c, from, to) < badlyRead && (r.cap < tinyCap || to-from >= fewest && sense([]rune(spell(c.glyphs[from:to]))) < numbered) {
				for i := from; i < len(c.glyphs); i++ {
					g.garbled[i+1] += min(i+1, to) - from
				}
			}
		}
		if slices.Max(g.garbled) > 0 {
			captions = append(captions, g)
		}
	}
	return captions
}

// garbledPlaces gives the places that would show a query's words if some of their garbled characters were others.
// Short words are like too much, and a code is often badly read for one twin alone.
func (s *segment) garbledPlaces(q *query) (places []Place) {
	const fewest, unlike = 5, 0.55
	known := s.read.Load()
	if known.garbled == nil || len(q.text) < fewest || known.first.cap >= tinyCap && slices.ContainsFunc(q.text, unicode.IsDigit) {
		return nil
	}
	for _, c := range known.garbled {
		for _, from := range c.starts {
			to := min(from+len(q.text), len(c.lower))
			// The word at the end is taken whole, as letters may have been lost or added.
			for to < len(c.lower) && isWordy(c.lower[to]) && c.garbled[to+1] > c.garbled[to] {
				to++
			}
			allowed := int(math.Round(unlike * float64(c.garbled[to]-c.garbled[from])))
			if allowed == 0 || geom.Abs(to-from-len(q.text)) > allowed {
				continue
			}
			if distance := levenshtein.ComputeDistance(string(c.lower[from:to]), q.lower); distance > 0 && distance <= allowed {
				places = append(places, Place{Rect: s.rectOf(span{c.glyphs[from].left, c.glyphs[to-1].right}, q.Words), Doubt: tooGarbled})
			}
		}
	}
	return places
}
