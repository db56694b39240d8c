package record

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
)

// planDrag finds where a drag ends. A knob goes along its track. What follows the pointer,
// as a window does, goes by the length of its way. Anything else is dropped on something.
func (s *session) planDrag(a *action, from click, after *cut.Screen) {
	t, by := a.target, a.to.Sub(a.from)
	if s.planSlider(a, s.view(from.seen)) {
		return
	}
	if t.anchor.isZero() {
		a.drop = position(a.to)
		return
	}
	place, one := s.only(t.anchor, after)
	moved := place.Rect.Min.Sub(t.rect.Min)
	follows := one && apart(moved, image.Point{}) && !apart(moved, by)
	if follows {
		a.came, a.went = nil, nil // all that has moved looks new
	} else if drop := s.aim(click{at: a.to, seen: from.seen, pressed: from.seen, left: from.seen, done: from.seen, precise: true}); drop.doubt == "" && !drop.anchor.isExact() {
		a.drop = drop
		return
	}
	a.drop = beside(t, a.to)
	if t.anchor.isExact() {
		a.drop.code = codef("Screen.Only(%v).Point + Point(%d, %d)", t.anchor, by.X, by.Y)
	}
}

// planSlider reports whether a drag is that of a knob on a track with a caption.
func (s *session) planSlider(a *action, on *cut.Screen) bool {
	return slices.ContainsFunc(first(s.nearest(on, a.from), 2*captionsTried), func(near caption) bool {
		track, has := on.Scene().Gadgets().Track(near.rect)
		if !has || geom.Abs(geom.Centre(track).Y-a.from.Y) > near.height() {
			return false
		}
		label, found := s.byCaption(near)
		if !found {
			return false
		}
		knob, one := s.only(label.anchor.track().knob(), on)
		if !one || !a.from.In(knob.Rect.Inset(-2)) {
			return false
		}
		a.target = at(label.anchor.track().knob(), on, knob.Rect)
		a.drop = along(at(label.anchor.track(), on, track), a.to.Sub(a.from).Add(knob.Click))
		return true
	})
}
