package vnc

import (
	"errors"
	"fmt"
	"image"
	"math/bits"
)

// The kinds of ZRLE tile. The others are palettes: packed below zrleRuns, in runs above it.
const (
	zrleRaw   = 0
	zrleSolid = 1
	zrleRuns  = 128
)

const zrleTile = 64

func (s *screen) drawZRLE(in *wire, area image.Rectangle) {
	s.zrle.inflate(in, int64(in.u32()), area, func(tiles *wire) {
		for tile := range tilesOf(area, zrleTile) {
			if s.drawTile(tiles, tile); tiles.err != nil {
				return
			}
		}
	})
}

func (s *screen) drawTile(in *wire, tile image.Rectangle) {
	var colours [zrleRuns]colour
	kind, compact := in.u8(), s.format.compact()
	palette := colours[:kind%zrleRuns]
	for i := range palette {
		palette[i] = in.pixel(&s.format, compact)
	}
	switch {
	case kind == zrleRaw && s.format == bgrx:
		s.drawTriples(in, tile, 2, 0)
	case kind == zrleRaw:
		s.drawPixels(in, tile, compact)
	case kind == zrleSolid:
		s.fill(tile, palette[0])
	case kind <= 16:
		depth := [...]int{1: 1, 2: 2, 3: 4, 4: 4}[bits.Len8(kind-1)]
		s.drawPacked(in, tile, palette, depth)
	case kind < zrleRuns:
		in.fail(fmt.Errorf("no tile is of kind %d", kind))
	default:
		s.drawRuns(in, tile, palette)
	}
}

// drawTriples reads pixels of three bytes, in which red and blue have those places.
func (s *screen) drawTriples(in *wire, area image.Rectangle, red, blue int) {
	for y := area.Min.Y; y < area.Max.Y && in.err == nil; y++ {
		row := s.row(area, y)
		triples := in.fill(row[area.Dx():]) // spread in place, from the end of the row
		for x := range area.Dx() {
			pixel := triples[3*x:][:3]
			put(row, x, rgb(pixel[red], pixel[1], pixel[blue]))
		}
	}
}

func (s *screen) drawRuns(in *wire, tile image.Rectangle, palette []colour) {
	var c colour
	left, compact := 0, s.format.compact()
	for y := tile.Min.Y; y < tile.Max.Y && in.err == nil; y++ {
		row := s.row(tile, y)
		for x := range tile.Dx() {
			if left == 0 {
				c, left = in.run(palette, &s.format, compact)
			}
			put(row, x, c)
			left--
		}
	}
	if left != 0 {
		in.fail(errors.New("a run is longer than its tile"))
	}
}

func (w *wire) run(palette []colour, format *pixelFormat, p packing) (c colour, length int) {
	if len(palette) == 0 {
		c = w.pixel(format, p)
	} else {
		index := int(w.u8())
		if index%128 >= len(palette) {
			w.fail(errPalette)
			return 0, 1
		}
		if c = palette[index%128]; index < 128 {
			return c, 1
		}
	}
	length = 1
	for part := 255; part == 255 && length <= zrleTile*zrleTile; length += part {
		part = int(w.u8())
	}
	return c, length
}
