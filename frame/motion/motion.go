// Package motion tells real changes on a screen from the noise of a grabber.
package motion

import (
	"encoding/binary"
	"image"

	"github.com/lootrig/lootrig/frame"
)

// A change is real if one pixel moves further than JPEG ringing takes it, or
// if a block's mean moves further than noise, which cancels out, takes it.
const (
	pixelLimit = 48
	meanLimit  = 11
	block      = 4
)

// Spot is an area that changed.
type Spot struct {
	Rect image.Rectangle
	// Sharp counts its pixels that changed strongly; a fade or a new hue has none.
	Sharp int
}

// Detector follows one stream. Slow drift is reported once it adds up. The zero
// value is ready, and finds the whole of its first picture changed.
type Detector struct {
	mirror frame.Mirror
	// calm has each tile as it was at its last real change.
	calm           *image.YCbCr
	tiles, changed []image.Rectangle
	spots          []Spot
}

// Changed covers, in whole tiles, the spots of the last Update.
func (d *Detector) Changed() []image.Rectangle { return d.changed }

// Update returns what really changed in f, valid until the next call. A frame
// without pixels is taken at its word.
func (d *Detector) Update(f *frame.Frame) []Spot {
	d.spots, d.tiles = d.spots[:0], d.tiles[:0]
	switch {
	case f.Picture == nil:
		for _, area := range f.Changed {
			d.spots = append(d.spots, Spot{Rect: area})
		}
	case d.calm == nil || d.calm.Rect != f.Picture.Rect || d.calm.SubsampleRatio != f.Picture.SubsampleRatio:
		d.spots = append(d.spots, Spot{Rect: f.Bounds()})
	default:
		for _, area := range f.Changed {
			d.scan(f.Picture, area)
		}
	}
	moved := *f
	moved.Changed = d.tiles
	if f.Picture == nil {
		moved.Changed = f.Changed
	}
	calm := d.mirror.Apply(&moved)
	d.calm, d.changed = calm.Picture, calm.Changed
	return d.spots
}

func (d *Detector) scan(picture *image.YCbCr, area image.Rectangle) {
	for tile := range Tiles(area.Intersect(picture.Rect)) {
		tile = tile.Intersect(picture.Rect)
		if spot := compare(d.calm, picture, tile); !spot.Rect.Empty() {
			d.addTile(tile)
			d.add(spot)
		}
	}
}

// addTile joins a tile to the one on its left, as the mirror copies long rows far faster.
func (d *Detector) addTile(tile image.Rectangle) {
	if last := len(d.tiles) - 1; last >= 0 && d.tiles[last].Max == image.Pt(tile.Min.X, tile.Max.Y) {
		d.tiles[last].Max = tile.Max
	} else {
		d.tiles = append(d.tiles, tile)
	}
}

// add joins a spot to one that it touches; those are among the latest.
func (d *Detector) add(spot Spot) {
	const lookBack = 128
	for i := len(d.spots) - 1; i >= max(0, len(d.spots)-lookBack); i-- {
		if other := &d.spots[i]; other.Rect.Inset(-2).Overlaps(spot.Rect) {
			other.Rect, other.Sharp = other.Rect.Union(spot.Rect), other.Sharp+spot.Sharp
			return
		}
	}
	d.spots = append(d.spots, spot)
}

// Differs reports whether a tile of two pictures of one size differs by more than noise.
func Differs(before, now *image.YCbCr, tile image.Rectangle) bool {
	return !compare(before, now, tile.Intersect(now.Rect)).Rect.Empty()
}

func compare(before, now *image.YCbCr, tile image.Rectangle) Spot {
	var spot Spot
	sharp, faded := true, false
	if tile.Dx() == frame.Tile && tile.Dy() == frame.Tile {
		sharp, faded = sift(before.Y[before.YOffset(tile.Min.X, tile.Min.Y):], before.YStride, now.Y[now.YOffset(tile.Min.X, tile.Min.Y):], now.YStride)
	}
	if sharp {
		spot, faded = measure(before, now, tile)
	}
	if spot.Sharp == 0 && (faded || hueChanged(before, now, tile)) {
		spot.Rect = tile
	}
	return spot
}

// sift clears a whole tile of noise quickly, eight pixels at a time in 16-bit lanes.
func sift(a []byte, aStride int, b []byte, bStride int) (sharp, faded bool) {
	const lanes, low, top = 0x0001000100010001, 0x00ff00ff00ff00ff, 0x8000800080008000
	const bias = 256
	var over uint64
	for y := 0; y < frame.Tile; y += block {
		for x := 0; x < frame.Tile; x += 8 {
			var sums uint64
			for row := y; row < y+block; row++ {
				p, q := binary.LittleEndian.Uint64(a[row*aStride+x:]), binary.LittleEndian.Uint64(b[row*bStride+x:])
				even, odd := (p&low|bias*lanes)-q&low, (p>>8&low|bias*lanes)-q>>8&low
				const above, below = (0x7fff - bias - pixelLimit) * lanes, (0x7fff + bias - pixelLimit) * lanes
				over |= (even + above) | (below - even) | (odd + above) | (below - odd)
				sums += even + odd
			}
			sums += sums >> 16
			const biases, limit = bias * block * block, meanLimit * block * block
			faded = faded || beyond(int(uint16(sums))-biases, limit) || beyond(int(uint16(sums>>32))-biases, limit)
		}
	}
	return over&top != 0, faded
}

// measure outlines the sharp changes in a tile of any size.
func measure(before, now *image.YCbCr, tile image.Rectangle) (spot Spot, faded bool) {
	var sums [frame.Tile / block][frame.Tile / block]int
	for y := tile.Min.Y; y < tile.Max.Y; y++ {
		a := before.Y[before.YOffset(tile.Min.X, y):][:tile.Dx()]
		b := now.Y[now.YOffset(tile.Min.X, y):][:len(a)]
		first, last := len(a), 0
		for x := range a {
			difference := int(a[x]) - int(b[x])
			sums[(y-tile.Min.Y)/block][x/block] += difference
			if beyond(difference, pixelLimit) {
				first, last = min(first, x), x
				spot.Sharp++
			}
		}
		if first <= last {
			spot.Rect = spot.Rect.Union(image.Rect(tile.Min.X+first, y, tile.Min.X+last+1, y+1))
		}
	}
	for _, row := range sums {
		for _, sum := range row {
			faded = faded || beyond(sum, meanLimit*block*block)
		}
	}
	return spot, faded
}

// hueChanged samples a few rows and columns, since chroma varies slowly.
func hueChanged(before, now *image.YCbCr, tile image.Rectangle) bool {
	const band, samples = frame.Tile / 2, frame.Tile * frame.Tile / 2 / 8
	step := before.COffset(4, 0)
	for top := tile.Min.Y; top < tile.Max.Y; top += band {
		blue, red := 0, 0
		for y := top; y < min(top+band, tile.Max.Y); y += 2 {
			a, b := before.COffset(tile.Min.X, y), now.COffset(tile.Min.X, y)
			for x := 0; x < tile.Dx(); x, a, b = x+4, a+step, b+step {
				blue += int(before.Cb[a]) - int(now.Cb[b])
				red += int(before.Cr[a]) - int(now.Cr[b])
			}
		}
		if beyond(blue, meanLimit*samples) || beyond(red, meanLimit*samples) {
			return true
		}
	}
	return false
}

func beyond(value, limit int) bool { return uint(value+limit) > uint(2*limit) }
