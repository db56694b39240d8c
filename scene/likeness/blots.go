package likeness

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// faintestEdge is the least step between neighbours that counts as drawn.
const faintestEdge = 18

// blot is edges that hang together: a letter, a stroke of an icon, a frame or a rule.
type blot struct {
	rect image.Rectangle
	// peak is its strongest step.
	peak uint8
	// hollow means that it is only an outline.
	hollow bool
}

// findBlots traces the edges in an area. One beside a much stronger edge is left out, as the ringing of compression.
func findBlots(picture *image.YCbCr, area image.Rectangle) (blots []blot) {
	const block, ringing = 4, 4
	area = area.Intersect(picture.Rect)
	width, height := area.Dx(), area.Dy()
	if width < 2 || height < 2 {
		return nil
	}
	steps, across := make([]uint8, width*height), width/block+3
	peaks := make([]uint8, across*(height/block+3))
	var edges []int32
	for y := 1; y < height; y++ {
		row, above := picture.Y[picture.YOffset(area.Min.X, area.Min.Y+y):][:width], picture.Y[picture.YOffset(area.Min.X, area.Min.Y+y-1):][:width]
		colours := stepsOfColour(picture, area, y)
		for x := 1; x < width; x++ {
			step := max(geom.Apart(row[x], row[x-1]), geom.Apart(row[x], above[x]))
			if colours != nil && step < faintestEdge {
				step = colours(x)
			}
			if step >= faintestEdge {
				at := (y/block+1)*across + x/block + 1
				steps[y*width+x], peaks[at], edges = step, max(peaks[at], step), append(edges, int32(y*width+x))
			}
		}
	}
	for _, edge := range edges {
		near, at := uint8(0), (int(edge)/width/block+1)*across+int(edge)%width/block+1
		for i := at - across; i <= at+across; i += across {
			near = max(near, peaks[i-1], peaks[i], peaks[i+1])
		}
		if steps[edge] < near/ringing {
			steps[edge] = 0
		}
	}
	var pixels []image.Point
	for _, edge := range edges {
		if steps[edge] == 0 {
			continue
		}
		b := blot{peak: steps[edge]}
		steps[edge], pixels = 0, append(pixels[:0], image.Pt(int(edge)%width, int(edge)/width))
		for i := 0; i < len(pixels); i++ {
			p := pixels[i]
			b.rect = b.rect.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))})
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

// stepsOfColour gives the steps of chroma along a row, which show a lamp that is as bright as its ground. It is nil if there are none.
func stepsOfColour(picture *image.YCbCr, area image.Rectangle, y int) func(x int) uint8 {
	// Compression smears chroma, so only a strong step counts.
	const strong = 2 * faintestEdge
	first, last, above := picture.COffset(area.Min.X, area.Min.Y+y), picture.COffset(area.Max.X-1, area.Min.Y+y), picture.COffset(area.Min.X, area.Min.Y+y-1)
	plain := func(plane []uint8) bool {
		return slices.Equal(plane[first:last], plane[first+1:last+1]) && slices.Equal(plane[first:last+1], plane[above:above+last+1-first])
	}
	if plain(picture.Cb) && plain(picture.Cr) {
		return nil
	}
	return func(x int) uint8 {
		at, left := picture.COffset(area.Min.X+x, area.Min.Y+y), picture.COffset(area.Min.X+x-1, area.Min.Y+y)
		up := at - first + above
		step := max(geom.Apart(picture.Cb[at], picture.Cb[left]), geom.Apart(picture.Cr[at], picture.Cr[left]), geom.Apart(picture.Cb[at], picture.Cb[up]), geom.Apart(picture.Cr[at], picture.Cr[up]))
		if step < strong {
			return 0
		}
		return step
	}
}
