package likeness

import (
	"image"
	"slices"
)

// blot is edges that hang together: a letter, a stroke of an icon, a frame or a rule.
type blot struct {
	rect image.Rectangle
	// peak is its strongest step.
	peak uint8
	// hollow means that it is only an outline.
	hollow bool
}

// over extends a blot to a place.
func (b blot) over(place image.Rectangle) blot {
	b.rect = b.rect.Union(place)
	return b
}

// findBlots traces the edges in an area, apart from some parts of it.
func findBlots(picture *image.YCbCr, area image.Rectangle, skipped ...image.Rectangle) (blots []blot) {
	area = area.Intersect(picture.Rect)
	width, height := area.Dx(), area.Dy()
	if width < 2 || height < 2 {
		return nil
	}
	steps, edges := findEdges(picture, area, skipped)
	var pixels []image.Point
	for _, edge := range edges {
		if steps[edge] == 0 {
			continue
		}
		first := image.Pt(int(edge)%width, int(edge)/width)
		b := blot{rect: image.Rectangle{first, first}, peak: steps[edge]}
		steps[edge], pixels = 0, append(pixels[:0], first)
		for i := 0; i < len(pixels); i++ {
			p := pixels[i]
			b.rect.Min.X, b.rect.Max.X, b.rect.Max.Y = min(b.rect.Min.X, p.X), max(b.rect.Max.X, p.X+1), max(b.rect.Max.Y, p.Y+1)
			for y := p.Y - 1; y <= min(p.Y+1, height-1); y++ {
				for x := p.X - 1; x <= min(p.X+1, width-1); x++ {
					if at := y*width + x; steps[at] > 0 {
						b.peak, steps[at], pixels = max(b.peak, steps[at]), 0, append(pixels, image.Pt(x, y))
					}
				}
			}
		}
		// Rounded corners reach in by about a fifth.
		inside := b.rect.Inset(min(b.rect.Dx(), b.rect.Dy())/5 + 2)
		b.hollow = !slices.ContainsFunc(pixels, func(p image.Point) bool { return p.In(inside) })
		// A step is noted at the pixel after it.
		b.rect.Max = image.Pt(max(b.rect.Max.X-1, b.rect.Min.X+1), max(b.rect.Max.Y-1, b.rect.Min.Y+1))
		b.rect = b.rect.Add(area.Min)
		blots = append(blots, b)
	}
	return blots
}
