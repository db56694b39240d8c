package locate

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
)

// relate answers the relations that look at the picture, or at all of it.
func (s *search) relate(n *node, area image.Rectangle) Answer {
	switch n.kind {
	case window:
		return s.windows(n)
	case inside:
		return s.inside(n)
	case except:
		return s.except(n, area)
	case through:
		return spans(s.find(n.of, area), s.find(n.other, area))
	case titled:
		return s.titles(s.find(n.of, area))
	case former:
		return s.formerly(n)
	case likely:
		return surest(s.find(n.of, area))
	case among:
		return s.among(n, area)
	case best:
		return wholest(s.find(n.of, area))
	case highlighted:
		return filter(s.find(n.of, area), func(p Place) (Place, bool) { return p, shapes.Highlighted(s.Picture, p.Rect, area) })
	}
	return s.relateCaptions(n, area)
}

func filter(from Answer, keep func(Place) (Place, bool)) Answer {
	to := Answer{Unseen: from.Unseen}
	for _, p := range from.Places {
		if changed, ok := keep(p); ok {
			to.Places = append(to.Places, changed)
		}
	}
	return to
}

func (s *search) windows(n *node) Answer {
	// fromID is the pictured window, counted from the corner of its id.
	var fromID image.Rectangle
	if n.look != nil {
		look := scene.New(frame.FromImage(n.look.Image()), nil)
		answers, err := Find(s.ctx, look, n.of)
		ids := answers[0].With(There)
		if err == nil && len(ids) != 1 {
			err = status.Wrong.Errorf("%v is in %d places of %v; a window's look must show its id once", n.of, len(ids), Picture(n.look))
		}
		if err != nil {
			s.err = cmp.Or(s.err, err)
			return Answer{}
		}
		fromID = look.Bounds().Sub(ids[0].Rect.Min)
	}
	return filter(s.find(n.of, s.Bounds()), func(id Place) (Place, bool) {
		if id.Verdict != There {
			id.Cause = "in a window whose id does not count: " + id.Explain()
		}
		return covering(s.Window(id.Rect, fromID.Add(id.Rect.Min))).given(id), true
	})
}

func (s *search) titles(of Answer) Answer {
	if len(of.Places) < 2 {
		return of
	}
	titles := filter(of, func(p Place) (Place, bool) { return p, s.IsTitle(p.Rect) })
	if len(titles.With(There)) == 0 {
		return of
	}
	return titles
}

func (s *search) inside(n *node) Answer {
	containers := s.find(n.other, s.Bounds())
	answer := Answer{Unseen: containers.Unseen}
	for _, outer := range containers.Places {
		inner := filter(s.find(n.of, outer.Rect), func(p Place) (Place, bool) {
			return p.given(outer), !shapes.Covered(s.Picture, outer.Rect, p.Rect)
		})
		answer = Answer{append(answer.Places, inner.Places...), cmp.Or(answer.Unseen, inner.Unseen)}
	}
	return answer
}

func (s *search) except(n *node, area image.Rectangle) Answer {
	return filter(s.find(n.of, area), func(p Place) (Place, bool) {
		others := s.find(n.other, s.Bounds())
		if others.Unseen != "" {
			p = p.given(Place{Verdict: Perhaps, Cause: "in doubt, since " + others.Unseen})
		}
		for _, other := range others.Places {
			switch {
			case !other.Rect.Overlaps(p.Rect):
			case other.Verdict == There:
				return p, false
			case other.Verdict == Perhaps:
				p = p.unless(other)
			}
		}
		return p, true
	})
}

func spans(starts, ends Answer) Answer {
	answer := Answer{Unseen: cmp.Or(starts.Unseen, ends.Unseen)}
	for _, start := range starts.Places {
		inLine := slices.DeleteFunc(slices.Clone(ends.Places), func(end Place) bool {
			from, to := start.Rect, geom.Centre(end.Rect)
			return to.X < from.Min.X || to.Y < from.Min.Y || (to.X < from.Max.X) == (to.Y < from.Max.Y)
		})
		// In reading order, the first in line is the nearest.
		for _, end := range counted(inLine, 1) {
			answer.Places = append(answer.Places, covering(start.Rect.Union(end.Rect)).given(start).given(end))
		}
	}
	return answer
}

// wholest keeps the words that cover most of their line.
func wholest(of Answer) Answer {
	return filter(of, func(p Place) (Place, bool) {
		for _, other := range of.Places {
			switch {
			case p.Engine != textEngine || other.Score <= p.Score:
			case other.Verdict == There:
				return p, false
			case other.Verdict == Perhaps:
				p = p.unless(other)
			}
		}
		return p, true
	})
}
