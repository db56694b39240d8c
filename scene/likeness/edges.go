package likeness

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/lootrig/lootrig/internal/geom"
)

// faintestEdge is the least step between neighbours that counts as drawn.
const faintestEdge = 18

// findEdges gives each pixel of an area its step from the left or from above, and lists those that have one, row by row.
// A step beside a much stronger one is left out, as the ringing of compression.
func findEdges(picture *image.YCbCr, area image.Rectangle, skipped []image.Rectangle) (steps []uint8, edges []int32) {
	const block, ringing = 4, 4
	width, height := area.Dx(), area.Dy()
	across := width/block + 3
	steps = make([]uint8, width*height)
	peaks := make([]uint8, across*(height/block+3))
	for y := 1; y < height; y++ {
		row := steps[y*width:][:width]
		stepsOfRow(row, picture, area.Min.X, area.Min.Y+y)
		for _, r := range skipped {
			if r = r.Intersect(area).Sub(area.Min); y >= r.Min.Y && y < r.Max.Y {
				clear(row[r.Min.X:r.Max.X])
			}
		}
		for x := 1; x < width; x++ {
			for x+word < width && load(row[x:]) == 0 {
				x += word
			}
			if at := (y/block+1)*across + x/block + 1; row[x] > 0 {
				peaks[at], edges = max(peaks[at], row[x]), append(edges, int32(y*width+x))
			}
		}
	}
	for _, edge := range edges {
		near, at := uint8(0), (int(edge/int32(width))/block+1)*across+int(edge%int32(width))/block+1
		for i := at - across; i <= at+across; i += across {
			near = max(near, peaks[i-1], peaks[i], peaks[i+1])
		}
		if steps[edge] < near/ringing {
			steps[edge] = 0
		}
	}
	return steps, edges
}

// stepsOfRow writes the steps of a row, from a column on. Those of chroma show a lamp that is as bright as its ground.
func stepsOfRow(steps []uint8, picture *image.YCbCr, left, y int) {
	// Compression smears chroma, so only a strong step counts.
	const strong = 2 * faintestEdge
	width := len(steps)
	row, above := picture.Y[picture.YOffset(left, y):][:width], picture.Y[picture.YOffset(left, y-1):][:width]
	for x := nextChange(row, above, 1); x < width; x = nextChange(row, above, x+1) {
		if step := max(geom.Apart(row[x], row[x-1]), geom.Apart(row[x], above[x])); step >= faintestEdge {
			steps[x] = step
		}
	}
	first, firstAbove := picture.COffset(left, y), picture.COffset(left, y-1)
	samples := picture.COffset(left+width-1, y) - first + 1
	pace := (width + samples/2) / samples
	for _, plane := range [][]uint8{picture.Cb, picture.Cr} {
		row, above := plane[first:][:samples], plane[firstAbove:][:samples]
		for i := nextChange(row, above, 1); i < samples; i = nextChange(row, above, i+1) {
			along, down := geom.Apart(row[i], row[i-1]), geom.Apart(row[i], above[i])
			for x := i*pace - left%pace; max(along, down) >= strong && x < min((i+1)*pace-left%pace, width); x++ {
				// A step of hue adds to one of brightness, or a blue stroke beside a white one would pass for its ringing.
				hue := max(along, down)
				steps[x] = uint8(min(int(max(steps[x], hue))+int(min(steps[x], hue))/2, math.MaxUint8))
				along = 0 // the pixels of one sample do not differ
			}
		}
	}
}

// Most of a screen is flat, so it is passed over a word of bytes at a time.
const word = 8

func load(bytes []byte) uint64 { return binary.LittleEndian.Uint64(bytes) }

// nextChange skips pixels that equal their left and upper neighbours.
func nextChange(row, above []uint8, x int) int {
	for x+word <= len(row) && load(row[x:]) == load(row[x-1:]) && load(row[x:]) == load(above[x:]) {
		x += word
	}
	return x
}
