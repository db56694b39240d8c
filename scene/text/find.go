package text

import (
	"context"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/geom"
)

// Place is where a phrase is, or may be.
type Place struct {
	Rect image.Rectangle
	// Share is how much of its line's letters and digits the phrase covers.
	Share  float64
	Greyed bool
	// Doubt, if set, says why the phrase is not sure to be there. It completes "it is", and quotes nothing from the screen.
	Doubt string
	// Chance is how likely the phrase is there, against all else that could be read. It is 0 where that cannot be weighed.
	Chance float64
	// Outread is set for a place in doubt that reads better as other real words.
	Outread bool
}

const (
	unclear   = "perhaps shown, but a character there could be another; use a picture"
	illegible = "perhaps shown, but Text cannot read some of its characters; use a picture"
)

// Find returns the places of a phrase that touch an area, in reading order. Where none is listed, the phrase is not.
func (p *Page) Find(ctx context.Context, phrase Phrase, area image.Rectangle) (places []Place, err error) {
	q, err := p.reader.query(phrase)
	if err != nil {
		return nil, err
	}
	var foreign []*segment
	unreadable := q.languages == nil && q.expression == nil && q.illegible && !slices.ContainsFunc(q.text, legible)
	err = p.each(ctx, area, func(s *segment, known *readings) {
		if unreadable && !known.first.exact {
			return
		}
		if q.languages != nil && !known.first.exact {
			foreign = append(foreign, s)
		} else if known.first.exact || known.first.chars.holds(&q.needs) {
			places = append(places, p.placesIn(s, q)...)
		}
		if !slices.ContainsFunc(places, func(place Place) bool { return place.Rect.Overlaps(s.around(0)) }) {
			places = append(places, slices.Concat(p.blurredPlaces(s, q), s.garbledPlaces(q))...)
		}
	})
	if err == nil && foreign != nil {
		var more []Place
		more, err = p.findForeign(ctx, q, foreign)
		places = append(places, more...)
	}
	if unreadable && !slices.ContainsFunc(places, isSure) {
		// The detector may not have taken such characters for text at all.
		places = []Place{{Rect: area.Intersect(p.picture.Rect), Doubt: illegible}}
	}
	return distinct(slices.DeleteFunc(places, func(place Place) bool { return !place.Rect.Overlaps(area) })), err
}

func isSure(p Place) bool { return p.Doubt == "" }

// distinct keeps one of the places that two segments show, a sure one if there is, and sorts them.
func distinct(places []Place) (kept []Place) {
	for _, sure := range []bool{true, false} {
		for _, p := range places {
			if isSure(p) == sure && !slices.ContainsFunc(kept, func(other Place) bool { return geom.SamePlace(p.Rect, other.Rect) }) {
				kept = append(kept, p)
			}
		}
	}
	return slices.Concat(rowsOf(kept, func(p Place) image.Rectangle { return p.Rect })...)
}

func (p *Page) placesIn(s *segment, q *query) (places []Place) {
	r := s.read.Load().first
	for _, f := range p.findings(s, q) {
		place := r.place(f, s.rectOf(f.span, f.words))
		if q.illegible && !r.exact && q.expression == nil {
			place.Doubt, place.Chance = illegible, 0
		}
		if !p.outdone(s, place.Rect) {
			place.Greyed = p.greyed(s, f.span)
			places = append(places, place)
		}
	}
	return places
}

func (r *reading) place(f finding, rect image.Rectangle) Place {
	all := 0
	for _, c := range r.captions {
		if c.span().overlaps(f.span) {
			all += significant(c.String())
		}
	}
	place := Place{Rect: rect, Chance: f.chance, Share: min(float64(1+significant(f.words))/float64(1+all), 1)}
	if f.wary < f.sure {
		place.Doubt, place.Outread = unclear, r.readsAsOtherWords(f)
	}
	return place
}

func (r *reading) readsAsOtherWords(f finding) bool {
	var read []string
	for _, c := range r.captions {
		for from, to := range c.words() {
			if (caption{glyphs: c.glyphs[from:to]}).span().overlaps(f.span) {
				read = append(read, string(r.bestGuess(c, from, to).text))
			}
		}
	}
	bare := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(char rune) bool { return !isWordy(char) }), "")
	}
	return bare(strings.Join(read, " ")) != bare(f.words) && !slices.ContainsFunc(read, func(word string) bool { return sense([]rune(word)) < numbered })
}

// findings checks a segment, once for each query. Unless the first look is decisive, the mean of several counts.
func (p *Page) findings(s *segment, q *query) []finding {
	const decisive, worthALook = 0.9995, 1e-4
	known := s.read.Load()
	known.mu.Lock()
	defer known.mu.Unlock()
	found, ok := known.found[q]
	if ok {
		return found
	}
	asked := q
	if known.first.exact && q.expression == nil {
		asked = literalQuery(q.Phrase, true)
	}
	found = known.first.check(asked)
	isOpen := func(f finding) bool { return min(f.chance, f.wary) < decisive && f.chance > worthALook }
	// A bad look may have lost the right reading altogether, so it proves no absence.
	if slices.ContainsFunc(found, isOpen) || found == nil && s.isBadlyRead() {
		looks := p.allLocked(s)
		found = nil
		for _, r := range looks {
			for _, f := range r.check(asked) {
				f.chance, f.wary = f.chance/float64(len(looks)), f.wary/float64(len(looks))
				found = gather(found, f)
			}
		}
	}
	// A neighbour in the margin may be cut short, and its own segment answers for it.
	own := span{0, float32(s.right - s.left)}
	found = slices.DeleteFunc(found, func(f finding) bool {
		return f.chance < f.possible || !f.overlaps(own) && !slices.ContainsFunc(known.first.captions, func(c caption) bool { return c.span().overlaps(f.span) })
	})
	if known.found == nil || len(known.found) > mostQueries {
		known.found = map[*query][]finding{}
	}
	known.found[q] = found
	return found
}
