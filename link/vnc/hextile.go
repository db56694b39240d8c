package vnc

import (
	"errors"
	"image"
)

// The bits of a Hextile tile's first byte.
const (
	hextileRaw = 1 << iota
	hextileBackground
	hextileForeground
	hextileSubrects
	hextileColoured
)

const hextileSide = 16

func (s *screen) drawHextile(in *wire, area image.Rectangle) {
	var background, foreground colour
	pixel := func() colour { return in.pixel(&s.format, s.format.whole()) }
	nibbles := func() image.Point {
		both := int(in.u8())
		return image.Pt(both>>4, both&15)
	}
	for tile := range tilesOf(area, hextileSide) {
		if in.err != nil {
			return
		}
		kind := in.u8()
		if kind&hextileRaw != 0 {
			s.drawRaw(in, tile)
			continue
		}
		if kind&hextileBackground != 0 {
			background = pixel()
		}
		if kind&hextileForeground != 0 {
			foreground = pixel()
		}
		if s.fill(tile, background); kind&hextileSubrects == 0 {
			continue
		}
		for range in.u8() {
			if kind&hextileColoured != 0 {
				foreground = pixel()
			}
			origin := tile.Min.Add(nibbles())
			part := image.Rectangle{Min: origin, Max: origin.Add(nibbles()).Add(image.Pt(1, 1))}
			if !part.In(tile) {
				in.fail(errors.New("the server drew beyond a Hextile tile"))
				return
			}
			s.fill(part, foreground)
		}
	}
}
