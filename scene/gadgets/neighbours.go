package gadgets

import (
	"image"
	"iter"

	"github.com/lootrig/lootrig/internal/geom"
)

// MayBeIcon reports whether an indicator is one that CompareIndicator could judge better.
func (s *Screen) MayBeIcon(g Gadget) bool {
	return g.Role != Switch && (g.Unsure || g.State == Off && s.isSolid(g.Rect))
}

// CompareIndicator settles the State of a caption's indicator by those of the captions around it. One with a mark
// is no icon if it is like another. A solid disc or square may be one if it is smaller than another.
func (s *Screen) CompareIndicator(caption image.Rectangle, others []image.Rectangle) {
	const likely = 0.5
	p, _ := s.indicator(caption)
	state := p.state()
	if state == Unclear || p.of(indicators...) < likely {
		return
	}
	for other, q := range s.neighbours(caption, others) {
		slack := max(2, q.rect.Dy()/7)
		near := func(a, b int) bool { return geom.Abs(a-b) <= slack }
		alike := q.role() == p.role() && near(q.rect.Dx(), p.rect.Dx()) && near(q.rect.Dy(), p.rect.Dy()) && near(other.Min.X-q.rect.Min.X, caption.Min.X-p.rect.Min.X)
		switch {
		case state != Off && alike:
			s.states.Store(p.rect, state)
			return
		case state == Off && q.role() != Switch && q.rect.Dy() > p.rect.Dy()+slack:
			s.states.Store(p.rect, Unclear)
			return
		}
	}
}

// isSolid reports whether the middle of an indicator is about as far from the ground as words are.
func (s *Screen) isSolid(indicator image.Rectangle) bool {
	return s.ground(indicator.Inset(indicator.Dy()/3)).from(s.groundAround(indicator.Inset(-1))) >= 4*ink
}

// neighbours yields the captions near one that surely have an indicator, each with that.
func (s *Screen) neighbours(caption image.Rectangle, others []image.Rectangle) iter.Seq2[image.Rectangle, piece] {
	const nearest = 6
	return func(yield func(image.Rectangle, piece) bool) {
		for _, other := range nearestFirst(caption, others)[:min(len(others), 1+nearest)] {
			if other.Overlaps(caption) {
				continue
			}
			if q, found := s.indicator(other); found && q.isIndicator() && !yield(other, q) {
				return
			}
		}
	}
}
