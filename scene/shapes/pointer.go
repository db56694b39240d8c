package shapes

import (
	"bytes"
	"image"
	"slices"
)

// IsArrow recognises the usual mouse pointer: upright on the left, and
// widening from its tip at 45 degrees.
func (m *Mark) IsArrow() bool {
	size := m.Rect.Size()
	if size.Y < 14 || size.X*4 > size.Y*3+4 || size.X*2 < size.Y {
		return false
	}
	row := func(depth int) (extent image.Rectangle) {
		m.Each(func(r image.Rectangle) {
			if r.Min.Y == m.Rect.Min.Y+depth {
				extent = extent.Union(r)
			}
		})
		return extent
	}
	for depth := 1; depth <= size.Y/2; depth++ {
		if r := row(depth); r.Min.X > m.Rect.Min.X+1 || r.Dx() < depth-1 || r.Dx() > depth+4 {
			return false
		}
	}
	// Its tail is narrow, unlike the feet of an h or a k.
	return 2*row(size.Y-1).Dx() <= size.X+1
}

// drawnAt looks for the upright of an arrow or an I-beam. Over VNC the pointer is mostly not in the picture.
func drawnAt(picture *image.YCbCr, tip image.Point) bool {
	const arrow, beam = 12, 6 // the first is longer than the lower half of a letter at 200%
	t := tracer{YCbCr: picture}
	// The stem of a large letter is as long as an I-beam, but does not spread to both sides at both ends.
	hasSerif := func(x, step int) bool {
		for out := beam; out <= 3*beam; out++ {
			if edge := t.row(tip.Y + step*out); edge(x-3) && edge(x+2) {
				return true
			}
		}
		return false
	}
	for x := tip.X - 1; x <= tip.X+2; x++ {
		if covers(tip.Y+2, tip.Y+2+arrow, 80, t.column(x)) || covers(tip.Y-beam, tip.Y+beam+1, 100, t.column(x)) && hasSerif(x, -1) && hasSerif(x, 1) {
			return true
		}
	}
	return false
}

// patchAt narrows an area to the columns in which the ground at a point goes on, as that of a highlight does to its ends.
func patchAt(picture *image.YCbCr, at image.Point, area image.Rectangle) image.Rectangle {
	const reach, tint = 12, 12
	rows := image.Rect(area.Min.X, at.Y-reach, area.Max.X, at.Y+reach).Intersect(area)
	level := ground(picture, image.Rect(at.X-reach, rows.Min.Y, at.X+reach, rows.Max.Y))
	showsGround := func(x int) bool {
		for y := rows.Min.Y; y < rows.Max.Y; y++ {
			if distance(picture.Y[picture.YOffset(x, y)], level) < tint {
				return true
			}
		}
		return false
	}
	left, right := at.X, at.X
	for left > area.Min.X && showsGround(left-1) {
		left--
	}
	for right < area.Max.X && showsGround(right) {
		right++
	}
	return image.Rect(left, area.Min.Y, right, area.Max.Y)
}

// UnderPointer returns the line of marks, most likely text, that a pointer with its tip at a pixel touches.
func UnderPointer(picture *image.YCbCr, tip image.Point) (line image.Rectangle, found bool) {
	const reach, tallest, wordGap = 300, 48, 10
	if !drawnAt(picture, tip) {
		return line, false
	}
	area := image.Rect(-reach, -tallest, reach, tallest).Add(tip).Intersect(picture.Rect)
	pointer := image.Rect(-2, -2, 13, 24).Add(tip).Intersect(area)
	// The pointer is painted out, or it would join the text to any border near it.
	without := &image.YCbCr{Y: make([]uint8, area.Dx()*area.Dy()), YStride: area.Dx(), Rect: area}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		copy(luma(without, area, y), luma(picture, area, y))
		if y >= pointer.Min.Y && y < pointer.Max.Y {
			level := ground(picture, image.Rect(pointer.Min.X-2*wordGap, y, pointer.Max.X+2*wordGap, y+1))
			// An arrow is narrow near its tip, and what shows beside that may be all that is left of a short word.
			copy(luma(without, pointer, y), bytes.Repeat([]byte{level}, min(pointer.Dx(), max(y-tip.Y, 0)+5)))
		}
	}
	// The words on a highlight end with it. A step past the next title of a menu bar would open another menu.
	marks := slices.DeleteFunc(Analyse(without, patchAt(without, tip, area)).Marks, func(m Mark) bool {
		return m.Border || m.Rect.Dy() > tallest || m.Rect.Dy() < 5 || m.Rect.Max.Y < pointer.Min.Y || m.Rect.Min.Y >= pointer.Max.Y
	})
	slices.SortFunc(marks, func(a, b Mark) int { return a.Rect.Min.X - b.Rect.Min.X })
	for _, m := range marks {
		if m.Rect.Overlaps(pointer.Inset(-3)) || !line.Empty() && m.Rect.Min.X <= line.Max.X+wordGap {
			line = line.Union(m.Rect).Union(pointer)
		}
	}
	return line, !line.Empty()
}
