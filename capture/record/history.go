package record

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
)

// stayed reports whether another screen has a caption in the same place.
func (s *session) stayed(c caption, other *cut.Screen) bool {
	return slices.ContainsFunc(s.captions(other), func(old caption) bool { return !apart(old.rect.Min, c.rect.Min) && old.readsAs(c) })
}

// reworded leaves out the lines that have the same words on both screens, and are only lit, dimmed or selected.
func (s *session) reworded(screen, other *cut.Screen, lines []dated) []dated {
	changed := keep(s.captions(screen), func(c caption) bool { return !s.stayed(c, other) })
	return keep(lines, func(l dated) bool {
		return isHidden(screen, l.Rect) || slices.ContainsFunc(changed, func(c caption) bool { return coincide(c.rect, l.Rect) })
	})
}

// remember notes where a screen's words are.
func (s *session) remember(on *cut.Screen) {
	for _, c := range s.captions(on) {
		if !s.wasHere(c) {
			s.sighted[c.words()] = append(s.sighted[c.words()], c.rect.Min)
		}
	}
}

// wasHere reports whether a caption stood in its place before some earlier step.
func (s *session) wasHere(c caption) bool {
	return slices.ContainsFunc(s.sighted[c.words()], func(at image.Point) bool { return !apart(at, c.rect.Min) })
}

// wasElsewhere reports whether a caption's words have stood in another place, now or earlier.
func (s *session) wasElsewhere(c caption) bool {
	return slices.ContainsFunc(s.sighted[c.words()], func(at image.Point) bool { return apart(at, c.rect.Min) }) ||
		slices.ContainsFunc(s.captions(c.on), func(other caption) bool { return other.words() == c.words() && other.rect != c.rect })
}

// unseen leaves out the lines that have only come out from under a window that has closed. It may lie elsewhere next time.
func (s *session) unseen(t stretch, lines []dated, closed image.Rectangle) []dated {
	back := keep(s.captions(t.after), s.wasHere)
	return keep(lines, func(l dated) bool {
		if !l.Rect.Overlaps(closed.Inset(-l.Rect.Dy())) || closed.Empty() || l.whole && s.inNewWindow(t.after, t.before, l.Rect) {
			return true
		}
		return !slices.ContainsFunc(back, func(c caption) bool { return c.rect.Overlaps(l.Rect) }) && !s.seenEarlier(t, l.Rect)
	})
}

// uncovered checks plain words that a window had hidden at its middle. Another window that opened in its place would hide them again.
func (s *session) uncovered(t stretch, closed image.Rectangle) []check {
	hidden := keep(s.nearest(t.after, geom.Centre(closed)), func(c caption) bool {
		return c.rect.Overlaps(closed) && c.whole && !c.isScrap() && s.wasHere(c) && s.stayed(c, t.clear)
	})
	slices.SortStableFunc(hidden, func(a, b caption) int { return byDigits(b, a) })
	for _, c := range first(hidden, captionsTried) {
		if p := s.quote(c); !p.isZero() && s.isOnlyAt(p, t.after, c.rect) && s.isAbsent(p, t.before) {
			return []check{{phrase: p, rect: c.rect}}
		}
	}
	return nil
}
