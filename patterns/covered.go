package patterns

import (
	"image"
	"image/draw"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/internal/correlate"
)

// FindIgnoring returns the places that overlap covered, such as the pointer's
// area, and that show p wherever nothing lies over it. It searches nowhere else.
// Its places are hints, never verdicts.
func FindIgnoring(p *Pattern, f *frame.Frame, covered image.Rectangle) (places []Match) {
	if f.Picture == nil {
		return nil
	}
	for variant, l := range p.looks() {
		for _, part := range l.parts {
			for _, glimpse := range part.template.Glimpses(f.Picture, covered) {
				match := l.matchAt(glimpse.At.Sub(part.Rect.Min))
				if slices.ContainsFunc(places, func(m Match) bool { return samePlace(m.Rect, match.Rect) }) {
					continue
				}
				if hit, ok := l.confirmAround(part, f.Picture, glimpse, covered.Sub(glimpse.At)); ok {
					match.Score, match.Variant = score(hit.Error), variant
					places = append(places, match)
				}
			}
		}
	}
	slices.SortFunc(places, readingOrder)
	return places
}

// confirmAround leaves out what is plainly spoilt, so that a part smaller than
// the covered area still has something to show, and failing that all of the area.
func (l *look) confirmAround(p part, picture *image.YCbCr, glimpse correlate.Glimpse, covered image.Rectangle) (correlate.Hit, bool) {
	const softEdge = 2
	for _, left := range []image.Rectangle{glimpse.Spoilt.Inset(-softEdge).Intersect(covered), covered} {
		rest := frame.ToNRGBA(p.masked)
		draw.Draw(rest, left, image.Transparent, image.Point{}, draw.Src)
		if template, err := correlate.Compile(rest, l.options.AnySmoothing); err == nil {
			if hit, ok := template.Confirm(picture, glimpse.At); ok {
				return hit, true
			}
		}
	}
	return correlate.Hit{}, false
}
