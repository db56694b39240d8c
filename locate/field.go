package locate

import (
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/geom"
)

// field gives the box that a caption labels. Pale words in a box are its placeholder,
// and a small word close behind a box, such as "minutes", may be its unit.
func (s *search) field(p Place) (Place, bool) {
	on, caption := s.Gadgets(), s.caption(p)
	next, hasNext := on.Field(caption)
	if p.Engine != textEngine {
		return covering(next).given(p), hasNext
	}
	switch own, holds := on.Holder(caption); {
	case holds && on.IsPale(caption):
		return covering(own).given(p), true
	case holds && hasNext && geom.Abs(next.Dx()-own.Dx()) <= caption.Dy() && next.Dy() <= 2*own.Dy():
		return covering(next).given(p).given(doubt("in one box and above another, and may label either")), true
	}
	before, follows := on.FieldBefore(caption)
	startsBelow := hasNext && geom.Abs(next.Min.X-caption.Min.X) <= caption.Dy()
	switch {
	case !follows || !s.mayBeUnit(caption):
	case !startsBelow && on.EndsRow(caption):
		return covering(before).given(p), true
	case hasNext && (next.Min.X < caption.Max.X || s.hasUnit(next, caption)):
		return covering(next).given(p).given(doubt("between two boxes, and may label either")), true
	}
	return covering(next).given(p), hasNext
}

func (s *search) mayBeUnit(caption image.Rectangle) bool {
	_, own, _ := s.around(caption)
	return own != nil && !isCapital(own.String()) && !strings.HasSuffix(own.String(), ":")
}

// hasUnit reports whether the box after a caption is followed by a word that has no box of its own.
func (s *search) hasUnit(box, caption image.Rectangle) bool {
	behind := image.Rect(box.Max.X, caption.Min.Y, box.Max.X+3*caption.Dy(), caption.Max.Y)
	return slices.ContainsFunc(s.captions(behind), func(words image.Rectangle) bool {
		return words.Min.X >= box.Max.X && s.mayBeUnit(words) && s.Gadgets().EndsRow(words)
	})
}
