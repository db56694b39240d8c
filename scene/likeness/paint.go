package likeness

import (
	"image"
	"math"
)

// A theme inverts an icon of one colour, but leaves a painted one as it is. On the new ground other parts
// of that stand out, and its shadow and outline may vanish, so it is known by the colours inside its outline.

// paint is the inside of a drawing, or nil if that is too small or too plain to tell it from others.
func (d *drawing) paint(picture *image.YCbCr, shown image.Rectangle) *shape {
	const leastShare, leastSpread = 0.35, 14
	rect := d.rect.Intersect(picture.Rect)
	rows, columns := make([]image.Rectangle, rect.Dy()), make([]image.Rectangle, rect.Dx())
	for y := range rows {
		for x := range columns {
			if at := rect.Min.Add(image.Pt(x, y)); math.Abs(toneAt(picture, at.X, at.Y).stepFrom(d.ground)) >= 2*faintestEdge {
				pixel := image.Rectangle{at, at.Add(image.Pt(1, 1))}
				rows[y], columns[x] = rows[y].Union(pixel), columns[x].Union(pixel)
			}
		}
	}
	rim := 1 + side(rect)/20
	inside := func(at image.Point) bool {
		if !at.In(rect) || !at.In(shown) {
			return false
		}
		row, column := rows[at.Y-rect.Min.Y], columns[at.X-rect.Min.X]
		return at.X >= row.Min.X+rim && at.X < row.Max.X-rim && at.Y >= column.Min.Y+rim && at.Y < column.Max.Y-rim
	}
	// An icon of greys may be one that a theme inverts, and the inverse of one may be another.
	colourful := 0
	for i := range area(rect) {
		if toneAt(picture, rect.Min.X+i%rect.Dx(), rect.Min.Y+i/rect.Dx()).hueDistance(d.ground) >= coloured/2 {
			colourful++
		}
	}
	if 20*colourful < area(rect) {
		return nil
	}
	middle := median(picture, interior(rect))
	s := newDrawing(picture, d.rect, middle).shape(inside)
	cells, squares := 0.0, 0.0
	for i, level := range &s.soft {
		cells, squares = cells+s.known[i], squares+level*level*s.step*s.step
	}
	if cells < leastShare*gridSide*gridSide || squares < cells*leastSpread*leastSpread {
		return nil
	}
	return s
}

// samePaint reports whether a cluster has the same inside. Its brightness must stay too, as a greyed icon's does not.
func (s *shape) samePaint(c cluster) (score float64, alike bool) {
	const shading = 24
	if median(c.picture, interior(c.rect)).distance(s.ground) > 2*shading {
		return 0, false
	}
	other := newDrawing(c.picture, c.rect.Inset(-1), s.ground)
	other.rect = c.rect
	if score, alike = s.fits(other, s.step); !alike {
		return 0, false
	}
	_, soft, _ := s.align(other, s.step)
	for i, level := range &soft {
		alike = alike && math.Abs((level-s.soft[i])*s.step) <= 2*shading
	}
	return score, alike
}
