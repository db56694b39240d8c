package gadgets

import "image"

// blot is pixels that differ from a ground and touch each other.
type blot struct {
	rect   image.Rectangle
	pixels []image.Point
}

// island is the bounds of the blot at a point, or empty if that reaches an area's left, top or bottom.
func (s *Screen) island(from image.Point, area image.Rectangle, ground colour, contrast int) (bounds image.Rectangle) {
	seen := area.Intersect(s.picture.Rect)
	tried := make([]uint64, seen.Dx()*seen.Dy()/64+1)
	for stack := []image.Point{from}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if p.X == area.Min.X || p.Y == area.Min.Y || p.Y == area.Max.Y-1 {
			return image.Rectangle{}
		}
		stack, bounds = stack[:len(stack)-1], bounds.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
		// Up and down are taken first, as they soonest find that it is no island.
		for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}, {0, 1}, {0, -1}} {
			q := p.Add(step)
			i := (q.Y-seen.Min.Y)*seen.Dx() + q.X - seen.Min.X
			if !q.In(seen) || tried[i/64]>>(i%64)&1 != 0 {
				continue
			}
			if tried[i/64] |= 1 << (i % 64); s.at(q.X, q.Y).from(ground) >= contrast {
				stack = append(stack, q)
			}
		}
	}
	return bounds
}

// heights gives, for each column of the blot, the distance from its top pixel to its bottom one.
func (b blot) heights() []int {
	tops, heights := make([]int, b.rect.Dx()), make([]int, b.rect.Dx())
	for _, p := range b.pixels {
		x := p.X - b.rect.Min.X
		tops[x], heights[x] = max(tops[x], b.rect.Max.Y-p.Y), max(heights[x], p.Y+1-b.rect.Min.Y)
	}
	for x := range heights {
		heights[x] += tops[x] - b.rect.Dy()
	}
	return heights
}
