package record

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/locate"
)

// clearShading is a change of ground that another theme is likely to show too.
const clearShading = 3 * locate.LeastShading

// planLook finds what a step without words has redrawn. A run compares that with its own screen from before the step, so the check holds in any look.
func (s *session) planLook(a *action, t stretch) {
	before, after, later := s.view(t.start), s.view(s.trail.leaves(a.end, t.until)), s.view(t.until)
	if before == nil || after == nil || later == nil || before.Size != after.Size || before.Size != later.Size || t.repeats || a.secret {
		return
	}
	// A run looks before the pointer sets out.
	unhovered := s.view(t.free)
	if unhovered == nil || unhovered.Size != before.Size {
		return
	}
	shaded := func(area image.Rectangle) bool {
		return min(locate.Shading(before.Picture, after.Picture, area), locate.Shading(unhovered.Picture, later.Picture, area)) >= clearShading
	}
	reshaped := func(area image.Rectangle) bool {
		return !slices.ContainsFunc([]*cut.Screen{after, later}, func(on *cut.Screen) bool {
			return !on.Scene().Gadgets().Differs(before.Scene().Gadgets(), area) || isHidden(on, area)
		})
	}
	candidates := keep(s.captions(before), func(c caption) bool {
		return !c.isScrap() && !hovers(t.rest, c.rect) && s.stayed(c, unhovered) && !s.ticks(c.rect, t.until) && !s.isTitle(before, c.rect)
	})
	// Words that a pop-up only covers may lie elsewhere in another font.
	a.redrawn = s.firstAlone(keep(candidates, func(c caption) bool { return reshaped(c.rect) && s.staysNear(c, later) }))
	if !a.redrawn.isZero() {
		return
	}
	own := a.target
	a.selects = a.kind == clicking && a.count == 1 && a.buttons == hid.LeftButton && !a.closes && a.menu.Empty() &&
		own.isBare() && (shaded(own.rect) || !own.anchor.locator.HasWords() && reshaped(own.rect))
	if !a.selects {
		a.redrawn = s.firstAlone(keep(candidates, func(c caption) bool { return shaded(c.rect) && s.stayed(c, later) && s.standsOut(c, later) }))
	}
}

// staysNear reports whether another screen has a caption's words in its row.
func (s *session) staysNear(c caption, other *cut.Screen) bool {
	return slices.ContainsFunc(s.captions(other), func(now caption) bool {
		return now.words() == c.words() && now.rect.Overlaps(rowAround(c.rect, other))
	})
}

func rowAround(area image.Rectangle, on *cut.Screen) image.Rectangle {
	return image.Rect(0, area.Min.Y, on.Size.X, area.Max.Y)
}

// standsOut reports whether a caption has another ground than most of its window.
func (s *session) standsOut(c caption, on *cut.Screen) bool {
	return frame.Median(on.Picture, c.rect.Inset(-1)) != frame.Median(on.Picture, on.Window(c.rect))
}

// firstAlone is the phrase of the plainest caption that is in one place.
func (s *session) firstAlone(captions []caption) phrase {
	slices.SortStableFunc(captions, byPlainness)
	for _, c := range first(captions, captionsTried) {
		if p := s.quote(c); !p.isZero() && s.isOnlyAt(p, c.on, c.rect) {
			return p
		}
	}
	return phrase{}
}
