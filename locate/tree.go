package locate

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/text"
)

// children keeps the places for which the nearest row above that is indented less is a parent's.
func (s *search) children(n *node, area image.Rectangle) Answer {
	items, parents := s.find(n.of, area), s.find(n.other, area)
	answer := Answer{Unseen: cmp.Or(items.Unseen, parents.Unseen)}
	of := n.other.tree.Value()
	for _, item := range items.Places {
		for _, parent := range parents.Places {
			if of.kind == former && s.isLaterChild(item.Rect, parent.Rect, of.before, area) || of.kind != former && s.isChild(item.Rect, parent.Rect) {
				answer.Places = append(answer.Places, item.given(parent))
			}
		}
	}
	return answer
}

func (s *search) isChild(item, parent image.Rectangle) bool {
	return parent.Max.Y <= item.Min.Y && item.Min.X >= parent.Min.X+item.Dy()/2 && s.outdented(item, parent, parent.Max.Y) == nil
}

// isLaterChild is isChild for a parent that has scrolled away since an earlier scene. Its first child showed there.
func (s *search) isLaterChild(item, parent image.Rectangle, before *scene.Scene, area image.Rectangle) bool {
	earlier, step := s.on(before), item.Dy()/2
	below := earlier.lines(image.Rect(parent.Min.X, parent.Max.Y+1, item.Max.X, parent.Max.Y+2*parent.Dy()))
	s.err = cmp.Or(s.err, earlier.err)
	inLine := slices.ContainsFunc(below, func(l text.Line) bool { return max(l.Rect().Min.X-item.Min.X, item.Min.X-l.Rect().Min.X) < step })
	// What has not moved is a heading.
	hasMoved := func(row image.Rectangle) bool { return s.Gadgets().Differs(before.Gadgets(), row) }
	return inLine && item.Min.X >= parent.Min.X+step && !slices.ContainsFunc(s.outdented(item, parent, area.Min.Y), hasMoved)
}

// outdented lists the rows from some height down to an item that are indented less than it.
func (s *search) outdented(item, parent image.Rectangle, top int) (rows []image.Rectangle) {
	h := item.Dy()
	for _, line := range s.lines(image.Rect(parent.Min.X-3*h, top, item.Max.X+10*h, item.Min.Y)) {
		if line.Rect().Min.X <= item.Min.X-h/2 {
			rows = append(rows, line.Rect())
		}
	}
	return rows
}
