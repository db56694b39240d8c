package toolkit

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
)

// Render paints the scene described since Begin. It returns the picture, valid
// until the next Render, and disjoint rectangles that each just enclose pixels
// that changed.
func (c *Canvas) Render() (*image.RGBA, []image.Rectangle) {
	var changed []image.Rectangle
	for _, area := range damage(c.shown, c.strokes) {
		var differs image.Rectangle
		for top := area.Min.Y; top < area.Max.Y; top += bandHeight {
			differs = differs.Union(c.repaint(image.Rect(area.Min.X, top, area.Max.X, min(top+bandHeight, area.Max.Y))))
		}
		if !differs.Empty() {
			changed = append(changed, differs)
		}
	}
	c.shown = append(c.shown[:0], c.strokes...)
	return c.front, changed
}

// bandHeight is how many rows are painted at a time, so that a machine needs no second whole picture.
const bandHeight = 64

// repaint brings a band of the picture up to date, and returns the part that has changed.
func (c *Canvas) repaint(band image.Rectangle) image.Rectangle {
	c.back.Rect = band
	draw.Draw(c.back, band, c.front, band.Min, draw.Src)
	for i := range c.strokes {
		if part := c.strokes[i].clip.Intersect(band); !part.Empty() {
			c.paint(&c.strokes[i], part)
		}
	}
	differs := difference(c.front, c.back, band)
	draw.Draw(c.front, differs, c.back, differs.Min, draw.Src)
	return differs
}

// damage returns disjoint areas that cover each stroke that is in only one scene.
func damage(before, after []stroke) []image.Rectangle {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	balance := make(map[stroke]int, len(before))
	for _, s := range before {
		balance[s]--
	}
	for _, s := range after {
		balance[s]++
	}
	var areas []image.Rectangle
	for _, s := range slices.Concat(before, after) {
		if balance[s] != 0 {
			areas = join(areas, s.clip)
		}
	}
	return areas
}

func join(areas []image.Rectangle, area image.Rectangle) []image.Rectangle {
	for {
		i := slices.IndexFunc(areas, area.Overlaps)
		if i < 0 {
			return append(areas, area)
		}
		area = area.Union(areas[i])
		areas = slices.Delete(areas, i, i+1)
	}
}

func row(picture *image.RGBA, left, right, y int) []byte {
	return picture.Pix[picture.PixOffset(left, y):picture.PixOffset(right, y)]
}

// difference returns the smallest part of area outside which a and b agree.
func difference(a, b *image.RGBA, area image.Rectangle) (differs image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		one, other := row(a, area.Min.X, area.Max.X, y), row(b, area.Min.X, area.Max.X, y)
		if bytes.Equal(one, other) {
			continue
		}
		first, last := 0, len(one)-1
		for one[first] == other[first] {
			first++
		}
		for one[last] == other[last] {
			last--
		}
		differs = differs.Union(image.Rect(area.Min.X+first/4, y, area.Min.X+last/4+1, y+1))
	}
	return differs
}

func (c *Canvas) paint(s *stroke, part image.Rectangle) {
	switch s.shape {
	case boxShape, shadowShape:
		c.paintBox(s, part)
	case gradientShape:
		for y := part.Min.Y; y < part.Max.Y; y++ {
			colour := Mix(s.colour, s.fade, float64(y-s.area.Min.Y)/float64(s.area.Dy()))
			c.fill(image.Rect(part.Min.X, y, part.Max.X, y+1), colour)
		}
	case textShape:
		c.paintMask(s, part, c.fonts.line(s.text, s.style))
	case symbolShape:
		c.paintMask(s, part, c.symbolMask(s.symbol, s.area.Size()))
	}
}

func (c *Canvas) fill(area image.Rectangle, colour color.NRGBA) {
	op := draw.Over
	if colour.A == math.MaxUint8 {
		op = draw.Src
	}
	draw.Draw(c.back, area, image.NewUniform(colour), image.Point{}, op)
}

func (c *Canvas) paintMask(s *stroke, part image.Rectangle, mask *image.Alpha) {
	draw.DrawMask(c.back, part, image.NewUniform(s.colour), image.Point{}, mask, part.Min.Sub(s.area.Min), draw.Over)
}

// paintBox shades the corners, or a shadow's whole rim, by their distance from
// the core, and fills the rest. A shadow's core is hidden by what casts it.
func (c *Canvas) paintBox(s *stroke, part image.Rectangle) {
	radius := min(s.radius, s.area.Dx()/2, s.area.Dy()/2)
	core := s.area.Inset(radius)
	rims := []image.Rectangle{
		image.Rect(s.area.Min.X, s.area.Min.Y, core.Min.X, core.Min.Y), image.Rect(core.Max.X, s.area.Min.Y, s.area.Max.X, core.Min.Y),
		image.Rect(s.area.Min.X, core.Max.Y, core.Min.X, s.area.Max.Y), image.Rect(core.Max.X, core.Max.Y, s.area.Max.X, s.area.Max.Y),
	}
	above, below := image.Rect(core.Min.X, s.area.Min.Y, core.Max.X, core.Min.Y), image.Rect(core.Min.X, core.Max.Y, core.Max.X, s.area.Max.Y)
	if s.shape == shadowShape {
		left, right := image.Rect(s.area.Min.X, core.Min.Y, core.Min.X, core.Max.Y), image.Rect(core.Max.X, core.Min.Y, s.area.Max.X, core.Max.Y)
		rims = append(rims, above, below, left, right)
	} else {
		for _, solid := range []image.Rectangle{above, below, image.Rect(s.area.Min.X, core.Min.Y, s.area.Max.X, core.Max.Y)} {
			c.fill(solid.Intersect(part), s.colour)
		}
	}
	for _, rim := range rims {
		rim = rim.Intersect(part)
		for y := rim.Min.Y; y < rim.Max.Y; y++ {
			for x := rim.Min.X; x < rim.Max.X; x++ {
				dx, dy := beyond(x, core.Min.X, core.Max.X), beyond(y, core.Min.Y, core.Max.Y)
				depth := max(float64(radius)-math.Sqrt(dx*dx+dy*dy)+0.5, 0)
				if s.shape == shadowShape {
					depth = depth * depth / float64(radius*radius)
				}
				c.blend(x, y, s.colour, min(depth, 1))
			}
		}
	}
}

// beyond is how far the middle of a pixel lies outside a span.
func beyond(pixel, low, high int) float64 {
	middle := float64(pixel) + 0.5
	return max(float64(low)-middle, middle-float64(high), 0)
}

func (c *Canvas) blend(x, y int, colour color.NRGBA, cover float64) {
	pixel := row(c.back, x, x+1, y)
	mixed := Mix(color.NRGBA{pixel[0], pixel[1], pixel[2], pixel[3]}, colour, cover*float64(colour.A)/math.MaxUint8)
	pixel[0], pixel[1], pixel[2] = mixed.R, mixed.G, mixed.B
}

// Mix returns the opaque colour that lies share of the way from one to other.
func Mix(one, other color.NRGBA, share float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return color.NRGBA{mix(one.R, other.R), mix(one.G, other.G), mix(one.B, other.B), math.MaxUint8}
}
