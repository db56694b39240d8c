package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
)

// labelOf finds the caption that lights up with an icon, and so is part of the same gadget.
func (s *session) labelOf(c click, on *cut.Screen, icon image.Rectangle) (caption, bool) {
	for _, near := range first(s.nearest(on, c.at), 2) {
		gap := geom.Distance(geom.Centre(icon), near.rect)
		// A small icon before a row's words may be what unfolds it.
		unfolds := icon.Dy() <= near.height() && icon.Max.X <= near.rect.Min.X
		under := gap.X == 0 && gap.Y <= icon.Dy()/2+near.height()
		after := gap.Y == 0 && near.rect.Min.X > icon.Min.X && gap.X <= icon.Dx()/2+near.height()
		if (under || after) && !unfolds && !near.isLetter() && s.reactsWith(c, near, c.pressed) {
			return near, true
		}
	}
	return caption{}, false
}

// reactsWith reports whether the ground of a caption had changed by some moment, and that at a click with it.
func (s *session) reactsWith(c click, near caption, moment time.Time) bool {
	const faintest = 3
	h := near.height()
	spot := cut.Grow(image.Rectangle{c.at, c.at}, image.Pt(h, h/3+1))
	if s.painted {
		spot = spot.Sub(image.Pt(h, 0)) // the pointer lies right of its tip
	}
	// A click at the very edge of a row has the next one on its other side.
	spot.Min.Y, spot.Max.Y = max(spot.Min.Y, min(c.at.Y, near.rect.Min.Y)), min(spot.Max.Y, max(c.at.Y+1, near.rect.Max.Y))
	spot = spot.Intersect(near.on.Bounds())
	shift := func(area image.Rectangle) int {
		before, after := s.film.crop(c.seen, area), s.film.crop(moment, area)
		if before == nil || after == nil {
			return 0
		}
		return int(frame.Median(after, area).Y) - int(frame.Median(before, area).Y)
	}
	own, other := shift(spot), shift(near.rect.Inset(-1))
	return geom.Abs(own) >= faintest && geom.Abs(other) >= faintest && geom.Abs(own-other) <= max(faintest, geom.Abs(own)/3)
}

// inRow is for a click on the empty part of a row or of a menu's item. Its words will do if they light up with it.
func (s *session) inRow(c click, on *cut.Screen) (target, bool) {
	if c.precise && !s.lightsUp(c, on) && !slices.ContainsFunc(s.rowOf(c, on), func(near caption) bool { return s.toggles(c, near) }) {
		return target{}, false
	}
	for _, near := range s.rowOf(c, on) {
		if c.loose || s.toggles(c, near) || s.reactsWith(c, near, c.pressed) || s.reactsWith(c, near, c.left) {
			if t, found := s.byCaption(near); found {
				return t, true
			}
		}
	}
	return target{}, false
}

// toggles reports whether a click beyond a caption changed the tick box before it, so that the caption is part of that gadget too.
func (s *session) toggles(c click, near caption) bool {
	was, has := indicatorOf(near)
	if after := s.view(c.done); has && after != nil && was.Rect.Max.X <= near.rect.Min.X && c.at.X > was.Rect.Max.X {
		now, _ := after.Scene().Gadgets().Indicator(near.rect)
		return now.Rect.Overlaps(was.Rect) && now.State != was.State
	}
	return false
}

func (s *session) lightsUp(c click, on *cut.Screen) bool {
	row := s.rowOf(c, on)
	return len(row) > 0 && s.reactsWith(c, row[0], c.pressed)
}

// rowOf lists the captions that are level with a click, and that no edge parts from it. The nearest is first.
func (s *session) rowOf(c click, on *cut.Screen) []caption {
	return keep(s.nearest(on, c.at), func(near caption) bool {
		h := near.height()
		return !near.isLetter() && !near.isShortcut() && 2*geom.Distance(c.at, near.rect).Y <= 3*h && !s.isParted(c, near)
	})
}

// afterWords is for a click on plain ground right of some words, as in a box or an editor. Just past their end does the same, and is there in any font.
func (s *session) afterWords(c click, on *cut.Screen) (target, bool) {
	const past = 1.5 // text heights
	row := keep(s.rowOf(c, on), func(near caption) bool { return geom.Distance(c.at, near.rect).Y <= near.height()/2 })
	if len(row) == 0 || row[0].rect.Max.X > c.at.X || s.leavesMark(c, row[0].height()) {
		return target{}, false
	}
	near := row[0]
	spot := image.Pt(min(c.at.X, near.rect.Max.X+int(past*float64(near.height()))), geom.Centre(near.rect).Y)
	if on.Room(c.at).Min.X > spot.X || on.Room(spot).Max.X < c.at.X {
		return target{}, false
	}
	t, found := s.byCaption(near)
	return beside(at(t.anchor, on, near.rect), spot), found
}
