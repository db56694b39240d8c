package cut

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
)

// faintestEdge is the least step of luma that parts one gadget from the next.
const faintestEdge = 8

func (s *Screen) step(a, b image.Point) bool {
	if !b.In(s.Bounds()) || !a.In(s.Bounds()) {
		return true
	}
	luma := func(p image.Point) int { return int(s.Picture.Y[s.Picture.YOffset(p.X, p.Y)]) }
	return geom.Abs(luma(a)-luma(b)) >= faintestEdge && !slices.ContainsFunc(s.Masks, func(mask image.Rectangle) bool { return a.In(mask) || b.In(mask) })
}

// Room is how far the plain ground reaches from a point, to each side and up and down.
func (s *Screen) Room(at image.Point) image.Rectangle {
	reach := func(by image.Point) image.Point {
		p := at
		for !s.step(p, p.Add(by)) {
			p = p.Add(by)
		}
		return p
	}
	return image.Rect(reach(image.Pt(-1, 0)).X, reach(image.Pt(0, -1)).Y, reach(image.Pt(1, 0)).X+1, reach(image.Pt(0, 1)).Y+1)
}

// DrawingAt is the extent of what is drawn at a point, however faintly. It is found only if plain ground lies all around it, within an area.
func (s *Screen) DrawingAt(at image.Point, within image.Rectangle) (extent image.Rectangle, found bool) {
	const faintest = 5
	within = within.Intersect(s.Bounds())
	if !at.In(within) {
		return extent, false
	}
	ground := frame.Median(s.Picture, within).Y
	for grown := (image.Rectangle{at, at.Add(image.Pt(1, 1))}); grown != extent; {
		extent = grown
		next := extent.Inset(-2).Intersect(within)
		for y := next.Min.Y; y < next.Max.Y; y++ {
			for x := next.Min.X; x < next.Max.X; x++ {
				if geom.Apart(s.Picture.Y[s.Picture.YOffset(x, y)], ground) >= faintest {
					grown = grown.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
	}
	return extent, extent.Inset(-1).In(within)
}

// Parted reports whether an edge lies between a point and a line beside it. Letters are too short to be one.
func (s *Screen) Parted(at image.Point, line image.Rectangle) bool {
	beyond := max(2, line.Dy()/5)
	for x := min(at.X, line.Max.X+1); x < max(at.X, line.Min.X-2); x++ {
		y := line.Min.Y - beyond
		for y < line.Max.Y+beyond && s.step(image.Pt(x, y), image.Pt(x+1, y)) {
			y++
		}
		if y == line.Max.Y+beyond {
			return true
		}
	}
	// Above or below the line, the point may be in the next row. A row's edge runs all along the line.
	for y := min(at.Y, line.Max.Y); y < max(at.Y, line.Min.Y); y++ {
		x := line.Min.X - 1
		for x <= line.Max.X && s.step(image.Pt(x, y), image.Pt(x, y+1)) {
			x++
		}
		if x > line.Max.X {
			return true
		}
	}
	return false
}

// IsBlank reports whether an area holds no words but a grey hint. A caret, or an icon at its end, does not count.
func (s *Screen) IsBlank(area image.Rectangle) bool {
	const strongestHint = 55 // percent of the way to black or white
	for _, l := range s.Lines {
		if !l.Rect.Overlaps(area) || len(l.Glyphs) < 2 || l.Rect.Min.X > (area.Min.X+area.Max.X)/2 {
			continue
		}
		if _, percent := s.Scene().Gadgets().Strength(l.Rect); percent > strongestHint {
			return false
		}
	}
	return true
}
