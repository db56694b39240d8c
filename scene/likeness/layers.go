package likeness

import "image"

// layers are the brightness and the two chromas of some cells, counted from their ground.
type layers [3]grid

// planes are the same for pixels.
type planes [3]sums

func newPlanes(rect image.Rectangle, ground tone, pixel func(i int) tone) planes {
	y, cb, cr := make([]float64, area(rect)), make([]float64, area(rect)), make([]float64, area(rect))
	for i := range y {
		t := pixel(i)
		y[i], cb[i], cr[i] = t.y-ground.y, t.cb-ground.cb, t.cr-ground.cr
	}
	return planes{newSums(rect, y), newSums(rect, cb), newSums(rect, cr)}
}

func planesOf(picture *image.YCbCr, rect image.Rectangle, ground tone) planes {
	rect = rect.Intersect(picture.Rect)
	return newPlanes(rect, ground, func(i int) tone { return toneAt(picture, rect.Min.X+i%rect.Dx(), rect.Min.Y+i/rect.Dx()) })
}

// view samples the cells that are known, and softens them.
func (p *planes) view(at placing, known *grid) (l layers) {
	for k := range l {
		l[k] = p[k].sample(at)
		for i := range known {
			l[k][i] *= known[i]
		}
	}
	return l.blurred()
}

func (l *layers) blurred() layers { return layers{l[0].blurred(), l[1].blurred(), l[2].blurred()} }
