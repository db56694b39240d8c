package gadgets

import (
	"image"
	"iter"

	"github.com/lootrig/lootrig/internal/geom"
)

// MayBeIcon reports whether a caption's indicator is one that CompareIndicator could judge better.
func (s *Screen) MayBeIcon(caption image.Rectangle) bool {
	p, _ := s.indicator(caption)
	return p.role() != Switch && (p.of(indicators...) < surelyIndicator || p.state() == Off && s.isSolid(p.rect))
}

// surelyIndicator is the network's chance from which an indicator need not be like any other.
const surelyIndicator = 0.95

// CompareIndicator settles the State of a caption's indicator by those of the captions around it. It is no icon if it is like
// another, and one of the two has a mark. It may be one if it is like none, or is a solid disc or square that is smaller than another.
func (s *Screen) CompareIndicator(caption image.Rectangle, others []image.Rectangle) {
	const likely = 0.5
	p, _ := s.indicator(caption)
	state := s.boxState(p.rect, p.opinion)
	if state == Unclear || p.of(indicators...) < likely {
		return
	}
	compared, likeAny := false, false
	for other, q := range s.neighbours(caption, others) {
		slack := max(2, q.rect.Dy()/7)
		near := func(a, b int) bool { return geom.Abs(a-b) <= slack }
		matches := near(q.rect.Dx(), p.rect.Dx()) && near(q.rect.Dy(), p.rect.Dy()) && near(other.Min.X-q.rect.Min.X, caption.Min.X-p.rect.Min.X)
		switch {
		case q.role() == Switch:
			continue
		case matches && q.role() == p.role() && (state != Off || q.state() == On):
			s.states.Store(p.rect, state)
			return
		case state == Off && q.rect.Dy() > p.rect.Dy()+slack:
			s.states.Store(p.rect, Unclear)
			return
		}
		compared, likeAny = true, likeAny || matches
	}
	// A radio button is never alone.
	if (compared || p.role() == Radio && state == Off) && !likeAny && state != Mixed && p.of(indicators...) < surelyIndicator {
		s.states.Store(p.rect, Unclear)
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
