package record

import (
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// states checks the tick boxes, circles and switches that a step has changed, and those that are on in a small window that it opened.
func (s *session) states(t stretch, opened []check) (checks []check) {
	for _, c := range s.captions(t.after) {
		row := rowAround(c.rect, t.after)
		if !slices.ContainsFunc(s.film.between(t.start, t.until), func(change change) bool { return change.Overlaps(row) }) {
			continue
		}
		now, has := markOf(c)
		if !has || now.Role == gadgets.Radio && now.State == gadgets.Off {
			continue
		}
		if now.Role == gadgets.Radio && !s.hasSibling(c, now) {
			continue
		}
		p := words(c.words()).caption().orGreyed()
		_, plain := indicatorOf(c)
		isNew := plain && s.inNewWindow(t.after, t.before, c.rect) && len(opened) > 1 && slices.ContainsFunc(opened, func(o check) bool { return o.rect == c.rect })
		if s.isOnlyAt(p, t.after, c.rect) && (isNew && now.State == gadgets.On && (now.Rect.Max.X <= c.rect.Min.X || now.Role == gadgets.Switch) || s.wasOtherwise(c, now, t.before)) {
			checks = append(checks, check{phrase: p, caption: c.words(), state: now.State, class: markClass(now), rect: now.Rect})
		}
	}
	return first(checks, wholeLines)
}

// hasSibling reports whether a circle has another in its row or column. One that is alone is an icon.
func (s *session) hasSibling(c caption, circle gadgets.Gadget) bool {
	return slices.ContainsFunc(first(s.nearest(c.on, circle.Rect.Min), captionsTried), func(near caption) bool {
		other, has := indicatorOf(near)
		apart := other.Rect.Min.Sub(circle.Rect.Min)
		return has && other.Role == gadgets.Radio && other.State == gadgets.Off && min(geom.Abs(apart.X), geom.Abs(apart.Y)) <= 2
	})
}

func (s *session) wasOtherwise(c caption, now gadgets.Gadget, before *cut.Screen) bool {
	return slices.ContainsFunc(s.captions(before), func(old caption) bool {
		if !coincide(old.rect, c.rect) || old.words() != c.words() {
			return false
		}
		was, has := markOf(old)
		_, wasPlain := indicatorOf(old)
		_, isPlain := indicatorOf(c)
		return has && (wasPlain || isPlain) && coincide(was.Rect, now.Rect) && was.State != now.State
	})
}
