package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/shapes"
)

// vicinity is where a gadget's caption is, around a point on the gadget.
var vicinity = image.Rect(-48, -12, 48, 12)

// sameGadgets reports whether the window and the captions around a point are
// where they are at a later moment, in whatever colours hovering gives them.
func (s *session) sameGadgets(at image.Point, moment, later time.Time) bool {
	then, now := s.view(moment), s.view(later)
	spot := image.Rect(-4, -4, 4, 4).Add(at)
	if then == nil || now == nil || then.Size != now.Size {
		return false
	}
	framed := shapes.Alike(then.Window(spot), now.Window(spot))
	matched, near := 0, func(a, b int) bool { return max(a-b, b-a) <= 2 }
	for _, line := range now.Lines {
		if !hovers(at, line.Rect) || len(line.Glyphs) < 2 {
			continue
		}
		masked := slices.ContainsFunc(slices.Concat(then.Masks, now.Masks), line.Rect.Inset(-8).Overlaps)
		if !slices.ContainsFunc(then.Lines, func(old shapes.Line) bool {
			// The pointer may hide one end, or cut a caption in two.
			left, right := near(old.Rect.Min.X, line.Rect.Min.X), near(old.Rect.Max.X, line.Rect.Max.X)
			level := near(old.Rect.Min.Y, line.Rect.Min.Y) || near(old.Rect.Max.Y, line.Rect.Max.Y)
			return level && old.Rect.Overlaps(line.Rect) && (left && right || masked && (left || right || framed))
		}) {
			return false
		}
		matched++
	}
	return framed || matched > 0
}

// drawn is the first moment, from the pointer's setting out, at which what it was to click was there.
func (s *session) drawn(at image.Point, left, until time.Time) time.Time {
	const mostTried = 12
	if s.onlyLightsUp(at, left, until) {
		return left
	}
	moments := []time.Time{left}
	for _, c := range s.film.between(left, until) {
		if !c.bar && c.Overlaps(vicinity.Add(at)) && !c.at.Equal(moments[len(moments)-1]) {
			moments = append(moments, c.at)
		}
	}
	for _, moment := range moments[:min(len(moments), mostTried)] {
		if s.sameGadgets(at, moment, until) {
			return moment
		}
	}
	return until
}

// onlyLightsUp reports whether an icon was at a point before the pointer came, and has only been given a frame or a colour since.
func (s *session) onlyLightsUp(at image.Point, left, until time.Time) bool {
	const largestButton = 4 // text heights
	before := s.view(left)
	if before == nil {
		return false
	}
	button := image.Rectangle{at, at}.Inset(-largestButton * textHeight(before))
	changes := keep(s.film.between(left, until), func(c change) bool { return at.In(c.Inset(-tremor)) })
	return len(changes) > 0 && !slices.ContainsFunc(changes, func(c change) bool { return !c.In(button) || !s.hovered(c.Rectangle, c.at) }) && s.isOnDrawing(at, before)
}

// unhovered is a moment at which a point's gadget looked as a script will see it: drawn, and not yet under the pointer.
func (s *session) unhovered(at image.Point, since, until time.Time) time.Time {
	left := s.trail.leaves(since, until)
	drawn := s.drawn(at, left, until)
	if drawn.Equal(left) {
		return left
	}
	// Later is better, as it may have been fading in.
	moments := append(slices.Clone(s.trail.between(drawn, until)), step{at: drawn.Add(burst)})
	slices.SortFunc(moments, func(a, b step) int { return b.at.Compare(a.at) })
	for _, p := range moments {
		if p.at.After(drawn) && p.at.Before(until) && !s.hovered(image.Rect(-1, -16, 1, 16).Add(at), p.at) {
			return p.at
		}
	}
	return drawn
}

// clickAt is a use of a point that the pointer was on until a moment, having been free since another.
func (s *session) clickAt(at image.Point, since, pressed, done time.Time) click {
	return click{at: at, seen: s.unhovered(at, since, pressed), pressed: pressed, left: s.trail.leaves(pressed, done), done: done}
}

// opener finds a place that the pointer had to rest on for a point's gadget to appear, as for a sub-menu.
func (s *session) opener(at image.Point, since, until time.Time) (place image.Point, opened time.Time, ok bool) {
	left := s.trail.leaves(since, until)
	opened = s.drawn(at, left, until)
	place = s.trail.at(opened.Add(-s.Lag))
	if !opened.After(left) || place == nowhere {
		return place, opened, false
	}
	if lit, found := s.keptLit(at, left, opened, until); found {
		return lit, opened, true
	}
	// The item was not there before the last gesture, and what it opened lies beside it.
	item, beside := vicinity.Add(place), cut.Grow(vicinity.Add(place), image.Pt(320, 0))
	arose := slices.ContainsFunc(s.film.between(since.Add(-time.Second), left), func(c change) bool { return c.Overlaps(item) && c.Dx() > 48 })
	touches := slices.ContainsFunc(s.film.between(opened.Add(-time.Nanosecond), opened), func(c change) bool { return c.Overlaps(beside) })
	after := s.view(opened)
	return place, opened, arose && touches && after != nil && !place.In(after.Window(image.Rect(-4, -4, 4, 4).Add(at)))
}

// keptLit finds the item that the pointer passed and that has stayed lit since, next to the frame that a point is in. It has opened that frame.
func (s *session) keptLit(at image.Point, left, opened, until time.Time) (image.Point, bool) {
	const tint, reach = 6, 2
	before, after := s.view(left), s.view(until)
	if before == nil || after == nil {
		return nowhere, false
	}
	menu := after.Window(image.Rectangle{at, at}.Inset(-4).Intersect(after.Bounds()))
	for _, c := range s.captions(before) {
		h, away := c.height(), geom.Distance(geom.Centre(c.rect), menu)
		passed := slices.ContainsFunc(s.trail.between(left, opened), func(p step) bool { return hovers(p.point, c.rect) })
		if !passed || away == (image.Point{}) || away.Y > reach*h {
			continue
		}
		// The title that the pointer has left changes too, but to the plain ground of its neighbours.
		was, is := frame.Median(before.Picture, c.rect), frame.Median(after.Picture, c.rect)
		leftBehind := s.trail.at(left).In(c.rect.Inset(-h))
		if s.stayed(c, after) && !leftBehind && geom.Abs(int(was.Y)-int(is.Y)) >= tint {
			return geom.Centre(c.rect), true
		}
	}
	return nowhere, false
}
