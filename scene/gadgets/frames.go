package gadgets

import (
	"image"
	"iter"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

const (
	// faintest is the least step of brightness that is an edge.
	faintest = 5
	// shortestEdge, in pixels, is longer than most strokes of small letters.
	shortestEdge = 14
)

// edge is a level stretch along which a row is all lighter, or all darker, than the row above.
type edge struct {
	y, left, right int
	lighter        bool
}

func (e edge) length() int { return e.right - e.left }

// edgesAt lists the edges above a row, from the left.
func (s *Screen) edgesAt(y int) []edge {
	bounds := s.picture.Rect
	if y <= bounds.Min.Y || y >= bounds.Max.Y {
		return nil
	}
	known := &s.rows[y-bounds.Min.Y]
	known.once.Do(func() {
		row := s.picture.Y[s.picture.YOffset(bounds.Min.X, y):][:bounds.Dx()]
		above := s.picture.Y[s.picture.YOffset(bounds.Min.X, y-1):][:bounds.Dx()]
		const word = 8 // so many bytes are compared at once
		for x := 0; x < len(row); x++ {
			for x+word < len(row) && [word]byte(row[x:]) == [word]byte(above[x:]) {
				x += word
			}
			step := int(row[x]) - int(above[x])
			if geom.Abs(step) < faintest {
				continue
			}
			// An edge goes on over a flaw of two pixels, as where another meets it, but not over many.
			left, sign, flaws := x, step/geom.Abs(step), 0
			for next := x + 1; next < len(row) && next <= x+3; next++ {
				if sign*(int(row[next])-int(above[next])) >= faintest && (next == x+1 || flaws < (x-left)/8) {
					x, flaws = next, flaws+next-x-1
				}
			}
			if x+1-left >= shortestEdge {
				known.edges = append(known.edges, edge{y, bounds.Min.X + left, bounds.Min.X + x + 1, sign > 0})
			}
		}
	})
	return known.edges
}

// edges yields those of at least some length that touch an area, from the top.
func (s *Screen) edges(area image.Rectangle, length int) iter.Seq[edge] {
	return func(yield func(edge) bool) {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for _, e := range s.edgesAt(y) {
				if e.length() >= length && e.left < area.Max.X && e.right > area.Min.X && !yield(e) {
					return
				}
			}
		}
	}
}

// frames lists the closed frames whose top edge touches an area, and that could hold text of height h.
func (s *Screen) frames(tops image.Rectangle, h int) (found []image.Rectangle) {
	var strengths []int
	for top := range s.edges(tops, h) {
		frame, closed := s.frameUnder(top, h)
		if !closed {
			continue
		}
		// A border has an outer and an inner edge, perhaps a ring, and after compression a faint echo.
		strength := s.strength(top)
		switch i := slices.IndexFunc(found, func(r image.Rectangle) bool { return frame.In(r.Inset(-h*2/3)) && r.In(frame.Inset(-h*2/3)) }); {
		case i < 0:
			found, strengths = append(found, frame), append(strengths, strength)
		case strength > 4*strengths[i]:
			found[i], strengths[i] = frame, strength
		default:
			found[i] = found[i].Union(frame)
		}
	}
	return found
}

func (s *Screen) strength(e edge) (mean int) {
	for x := e.left; x < e.right; x++ {
		mean += geom.Abs(s.luma(x, e.y) - s.luma(x, e.y-1))
	}
	return mean / e.length()
}

// frameUnder follows the two sides that go down from the ends of an edge, to the edge that joins them.
func (s *Screen) frameUnder(top edge, h int) (image.Rectangle, bool) {
	top = s.withoutRipples(top)
	left, leftEnd := s.side(top.left, top.y, -1, h)
	right, rightEnd := s.side(top.right, top.y, 1, h)
	// An edge that ends without a corner may go on beyond the pointer.
	for e := range s.edges(image.Rect(top.right, top.y, top.right+2*h, top.y+1), h) {
		if rightEnd < top.y+2*h && rightEnd < leftEnd-h/2 && e.lighter == top.lighter {
			top.right = e.right
			right, rightEnd = s.side(top.right, top.y, 1, h)
		}
	}
	end := min(leftEnd, rightEnd)
	if end == top.y || right-left < 3*h/2 {
		return image.Rectangle{}, false
	}
	radius := max(top.left-left, right-top.right, 0)
	for y := max(end-2, top.y+h); y <= end+2*radius+h/4+1; y++ {
		covered := 0
		for e := range s.edges(image.Rect(top.left, y, top.right, y+1), 0) {
			covered += min(e.right, top.right) - max(e.left, top.left)
		}
		// The pointer may hide some of it.
		if covered >= max(top.length()*9/10-2*h, top.length()/2) {
			return image.Rect(left, top.y, right, y), true
		}
	}
	return image.Rectangle{}, false
}

// withoutRipples shortens a strong edge by the faint ends that compression has added.
func (s *Screen) withoutRipples(e edge) edge {
	const fainter = 8 // times
	step := func(x int) int { return geom.Abs(s.luma(x, e.y) - s.luma(x, e.y-1)) }
	least := min(step(e.left+e.length()/3), step(e.right-e.length()/3)) / fainter
	for step(e.left) < least {
		e.left++
	}
	for step(e.right-1) < least {
		e.right--
	}
	return e
}

// side finds the upright edge that the end of a top edge turns into, outwards by step. It returns where that
// stops, which is y if there is none.
func (s *Screen) side(end, y, step, h int) (x, bottom int) {
	const past = 4 // pixels, beyond a border's own width
	x, bottom = s.nearestSide(end, y, step, -2, h)
	if bottom == y {
		return x, bottom
	}
	// A caret can touch a round corner from within. The border then goes on past it.
	out, top := step*(x-end)+past, geom.Abs(s.luma(end-step*h/2, y)-s.luma(end-step*h/2, y-1))
	for row := y + 1; row <= y+out; row++ {
		if 2*geom.Abs(s.luma(end+step*out, row)-s.luma(end+step*out, y-1)) < max(top, ink) {
			continue
		}
		if outer, outerBottom := s.nearestSide(end, y, step, out, h); outerBottom > y && geom.Abs(outerBottom-bottom) <= h && step*(outer-x) <= h {
			return outer, outerBottom
		}
		break
	}
	return x, bottom
}

// nearestSide looks for a side from some pixels beyond the end of a top edge.
func (s *Screen) nearestSide(end, y, step, from, h int) (x, bottom int) {
	bottom = y
	strongest, furthest := 0, 3*h/2
	for out := from; out <= furthest; out++ {
		at, start := end+step*out, y+max(out, 0)*5/4+2
		strength := geom.Abs(s.upright(at, start)+s.upright(at, start+1)) / 2
		if strength < max(faintest, strongest/2) || out > 3 && !s.rounds(at, y, -step, out) {
			continue
		}
		// Between boxes that stand in a column, compression leaves a weaker edge.
		last := start
		for last < s.picture.Rect.Max.Y && s.isWall(at, last, min(max(faintest-1, strength/3), 3*faintest)) {
			last++
		}
		if 2*(last-start)+3*max(out, 0) >= 3*h/2 && last-start >= h/4 && (strength > strongest || last > bottom+h/2) {
			// The rest of the border is near; what is further off is something else's.
			x, bottom, strongest, furthest = at, last, strength, min(furthest, out+max(3, out/2))
		}
	}
	return x, bottom
}

// upright is the step of brightness from the pixel on the left.
func (s *Screen) upright(x, y int) int { return s.luma(x, y) - s.luma(x-1, y) }

// isWall allows for the two edges of a thin line, one of which a highlight beside it may blot out.
func (s *Screen) isWall(x, y, least int) bool {
	return geom.Abs(s.upright(x, y)) >= least || geom.Abs(s.upright(x-1, y)) >= 2*least || geom.Abs(s.upright(x+1, y)) >= 2*least
}

// rounds reports whether a round corner of some radius cuts off the point x, y.
func (s *Screen) rounds(x, y, inwards, radius int) bool {
	for d := radius / 5; d <= radius*3/5; d++ {
		if geom.Abs(s.luma(x+inwards*d, y+d)-s.luma(x+inwards*(d+1), y+d+1)) >= faintest {
			return true
		}
	}
	return false
}
