package locate

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/scene"
)

func (s *search) cells(n *node, area image.Rectangle) Answer {
	rows, headings := s.find(n.of, area), s.find(n.other, area)
	answer := Answer{Unseen: cmp.Or(rows.Unseen, headings.Unseen)}
	// Headings that have scrolled away are measured where they last showed.
	top := s
	if of := n.other.tree.Value(); of.kind == former {
		top = s.on(of.before)
	}
	for _, row := range rows.Places {
		for _, heading := range headings.Places {
			if top != s || heading.Rect.Max.Y <= row.Rect.Min.Y {
				answer.Places = append(answer.Places, s.cellAt(row.Rect, top.columnOf(heading.Rect, area), area).given(row).given(heading))
			}
		}
	}
	s.err = cmp.Or(s.err, top.err)
	return answer
}

// on begins a search of another scene.
func (s *search) on(other *scene.Scene) *search {
	return &search{ctx: s.ctx, Scene: other, answers: map[question]Answer{}}
}

func (s *search) formerly(n *node) Answer {
	earlier := s.on(n.before)
	answer := earlier.find(n.of, n.before.Bounds())
	s.err = cmp.Or(s.err, earlier.err)
	return Answer{slices.Clone(answer.Places), answer.Unseen}
}

// column is what the headings tell of one.
type column struct {
	// room reaches to the headings on both sides.
	heading, room image.Rectangle
	// left and right are the rules beside the heading, or else the ends of room.
	left, right int
	ruled       bool
}

func (s *search) columnOf(heading, area image.Rectangle) column {
	c := column{heading: heading, room: area}
	for _, other := range s.row(heading, area) {
		if other.Max.X <= heading.Min.X {
			c.room.Min.X = max(c.room.Min.X, other.Max.X)
		} else if other.Min.X >= heading.Max.X {
			c.room.Max.X = min(c.room.Max.X, other.Min.X)
		}
	}
	c.left, c.right, c.ruled = s.Gadgets().Rules(heading, c.room)
	return c
}

// cellAt takes a column to lie between the rules beside its heading, or those in the row. Without rules, a cell is the words under the heading.
func (s *search) cellAt(row image.Rectangle, c column, area image.Rectangle) Place {
	span := func(left, right int) Place {
		return covering(image.Rect(left, row.Min.Y-row.Dy()/4, right, row.Max.Y+row.Dy()/4).Intersect(area))
	}
	heading, room := c.heading, c.room
	// Qt leaves out the rules at both ends of the headings, and a web page may have none among them.
	crossing := image.Rect(heading.Min.X, row.Min.Y, heading.Max.X, row.Max.Y+row.Dy()/5)
	rowLeft, rowRight, rowRuled := s.Gadgets().Rules(crossing, room)
	if c.ruled || rowRuled {
		return span(max(c.left, rowLeft), min(c.right, rowRight))
	}
	near := slices.DeleteFunc(s.row(row, area), func(r image.Rectangle) bool { return r.Min.X < room.Min.X || r.Max.X > room.Max.X })
	under := slices.DeleteFunc(s.row(row, area), func(r image.Rectangle) bool { return r.Max.X <= heading.Min.X || r.Min.X >= heading.Max.X })
	switch {
	case len(under) == 1 && slices.Contains(near, under[0]):
		return span(under[0].Min.X, under[0].Max.X)
	case len(under)+len(near) == 0:
		return span(heading.Min.X, heading.Max.X)
	}
	return span(heading.Min.X, heading.Max.X).given(doubt("in a table without rules, and its words are not clearly under one heading"))
}
