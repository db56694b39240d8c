package likeness

import (
	"image"
	"math"
)

// drawing is the pixels of an icon, ready to be sampled at any size.
type drawing struct {
	rect   image.Rectangle
	ground tone
	// step is the strongest pixel's distance from the ground, and is negative for dark ink.
	step       float64
	isColoured bool
	// mark is its most colourful pixel.
	mark tone
	// ink is each pixel's step, and cb and cr are its chroma's.
	ink, cb, cr sums
	thumbnail   thumbnail
}

func newDrawing(picture *image.YCbCr, rect image.Rectangle, ground tone) *drawing {
	area := rect.Inset(-1).Intersect(picture.Rect)
	d := &drawing{rect: rect, ground: ground, mark: ground}
	size, mostHue := area.Dx()*area.Dy(), 0.0
	ink, cb, cr := make([]float64, 0, size), make([]float64, 0, size), make([]float64, 0, size)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			t := toneAt(picture, x, y)
			step := t.stepFrom(ground)
			if math.Abs(step) > math.Abs(d.step) {
				d.step, d.isColoured = step, t.hueDistance(ground) >= 2*coloured
			}
			if hue := t.hueDistance(ground); hue > mostHue {
				d.mark, mostHue = t, hue
			}
			ink, cb, cr = append(ink, step), append(cb, t.cb-ground.cb), append(cr, t.cr-ground.cr)
		}
	}
	d.ink, d.cb, d.cr = newSums(area, ink), newSums(area, cb), newSums(area, cr)
	d.thumbnail = d.ink.thumbnail(rect)
	return d
}

// mean is what it adds to its ground.
func (d *drawing) mean() tone {
	return tone{d.ink.total() / float64(area(d.rect)), d.cb.total() / float64(area(d.rect)), d.cr.total() / float64(area(d.rect))}
}
