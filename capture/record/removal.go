package record

import (
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// removal checks that an item has left a list, which the next item shows by moving into its place.
func (s *session) removal(t stretch) (e evidence) {
	const mostGone = 4 // the cells of a row
	before, after := s.captions(t.before), s.captions(t.after)
	gone := keep(before, func(c caption) bool { return !slices.ContainsFunc(after, c.readsAs) })
	if len(gone) > mostGone {
		return e
	}
	slices.SortStableFunc(gone, byPlainness)
	moved := s.moved(t)
	for _, c := range gone {
		replaced := slices.ContainsFunc(moved, func(next caption) bool { return coincide(next.rect, c.rect) })
		// A view that scrolls loses its first line too, but keeps none before that.
		follows := slices.ContainsFunc(before, func(other caption) bool { return other.precedes(c) && s.stayed(other, t.after) })
		if p := s.quote(c); replaced && follows && c.whole && !c.isScrap() && !p.isZero() && s.isOnlyAt(p, t.before, c.rect) && s.isGone(p, t.after) {
			return evidence{checks: []check{{phrase: p, rect: c.rect}}, at: t.start, sure: true}
		}
	}
	return e
}

func (c caption) readsAs(other caption) bool { return c.words() == other.words() }

// precedes reports whether a caption is an item just above another, or before it in a row of a grid.
func (c caption) precedes(next caption) bool {
	const widestPitch = 5 // text heights
	h, rise := next.height(), next.rect.Min.Y-c.rect.Min.Y
	above := rise > h/2 && rise <= widestPitch*h && geom.Abs(c.rect.Min.X-next.rect.Min.X) <= h/2
	return (above || leftOf(c.rect, next.rect)) && c.on.Window(c.rect) == c.on.Window(next.rect)
}

// moved lists the captions at the end of a stretch that have come from another place. A copy has not.
func (s *session) moved(t stretch) []caption {
	return keep(s.captions(t.after), func(c caption) bool {
		return !s.stayed(c, t.before) && slices.ContainsFunc(s.captions(t.before), func(old caption) bool { return old.readsAs(c) && !s.stayed(old, t.after) })
	})
}

// outsideList leaves out the lines that have moved up, and what has followed them into view. That depends on the size of the view.
func (s *session) outsideList(t stretch, lines []dated) []dated {
	moved := s.moved(t)
	return keep(lines, func(l dated) bool {
		return !slices.ContainsFunc(moved, func(c caption) bool {
			return l.Rect.Max.Y > c.rect.Min.Y && l.Rect.Min.X < c.rect.Max.X && c.rect.Min.X < l.Rect.Max.X && t.after.Window(l.Rect) == t.after.Window(c.rect)
		})
	})
}
