package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// switchState sets the network's opinion of a switch against its mark. Where the knob and the track look much alike,
// the network can take the half that has the mark for the knob.
func (s *Screen) switchState(area image.Rectangle, o opinion) (state State, confirmed bool) {
	const leaning = 0.7
	switch marked := s.markedState(area); {
	case marked == Unclear:
		return o.state(), false
	case o.chance(marked) >= leaning:
		return marked, true
	}
	return Unclear, false
}

// markedState is On for a switch with a bar in its left half, and Off for one with a ring in its right half.
func (s *Screen) markedState(area image.Rectangle) State {
	left, right, h := area, area, area.Dy()
	left.Max.X, right.Min.X = geom.Centre(area).X, geom.Centre(area).X
	bar, ring := s.markIn(left), s.markIn(right)
	isBar := 5*bar.Dy() >= h && 2*bar.Dx() < bar.Dy()
	middle := geom.Centre(ring)
	isRing := 5*ring.Dy() >= h && 4*geom.Abs(ring.Dx()-ring.Dy()) <= ring.Dy() &&
		geom.Abs(s.luma(middle.X, middle.Y)-s.luma(ring.Min.X-2, middle.Y)) < ink && geom.Abs(s.luma(middle.X, ring.Min.Y)-s.luma(middle.X, middle.Y)) >= ink/2
	switch {
	case isBar && !isRing:
		return On
	case isRing && !isBar:
		return Off
	}
	return Unclear
}

// markIn is the bounds of what is drawn in one half of a switch, if that is clear of the half's sides.
func (s *Screen) markIn(half image.Rectangle) (mark image.Rectangle) {
	inside := half.Inset(half.Dy() / 5)
	// Each row has a ground of its own, as the track may be shaded.
	steps, strongest := map[image.Point]int{}, 0
	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		ground := (s.luma(inside.Min.X, y) + s.luma(inside.Max.X-1, y)) / 2
		for x := inside.Min.X; x < inside.Max.X; x++ {
			step := geom.Abs(s.luma(x, y) - ground)
			steps[image.Pt(x, y)], strongest = step, max(strongest, step)
		}
	}
	for at, step := range steps {
		if step >= max(ink*2/3, strongest/2) {
			mark = mark.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
		}
	}
	if mark.Min.X <= inside.Min.X || mark.Max.X >= inside.Max.X {
		return image.Rectangle{}
	}
	return mark
}
