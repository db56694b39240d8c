package correct

import (
	"image"
	"image/color"
	"math/bits"
	"slices"
)

// Bars are looked for on a grid of single pixels.
const (
	gridColumns, gridRows = 64, 32
	// strayLimit leaves room for a caption, but not for a task bar.
	strayLimit = gridColumns * gridRows / 50
	// bandLimit is nine bars, and a blurred edge between each two.
	bandLimit = 17
	// hueQuorum is how many of the six saturated colours there must be.
	hueQuorum = 5
)

// shade is a corner of the RGB cube, with a bit for each channel, or muted.
type shade uint8

const (
	shadeBlack shade = 0
	shadeWhite shade = 7
	muted      shade = 8
)

// shadeAt allows for bars at 75%, squeezed twice and read with the wrong matrix.
func shadeAt(picture *image.YCbCr, column, row int) (s shade) {
	const dark, bright = 80, 128
	pixel := picture.YCbCrAt((2*column+1)*picture.Rect.Dx()/(2*gridColumns), (2*row+1)*picture.Rect.Dy()/(2*gridRows))
	r, g, b := color.YCbCrToRGB(pixel.Y, pixel.Cb, pixel.Cr)
	for _, channel := range [...]uint8{r, g, b} {
		if s <<= 1; channel >= bright {
			s |= 1
		} else if channel > dark {
			return muted
		}
	}
	return s
}

// isBars reports whether a picture is upright bars of saturated colours from
// edge to edge. Nearly every other picture is known by its first row.
func isBars(picture *image.YCbCr) bool {
	columns := topRow(picture)
	if !colourful(columns) {
		return false
	}
	strays := 0
	for column := range columns {
		var counts [muted + 1]int
		for row := range gridRows {
			counts[shadeAt(picture, column, row)]++
		}
		most := slices.Max(counts[:])
		columns[column] = shade(slices.Index(counts[:], most))
		strays += gridRows - most
		// A muted column is the edge between two bars, unless it has another beside it.
		if column > 0 && columns[column] == muted && columns[column-1] == muted {
			return false
		}
	}
	return strays <= strayLimit && colourful(columns) && len(slices.Compact(columns[:])) <= bandLimit
}

func topRow(picture *image.YCbCr) (columns [gridColumns]shade) {
	for column := range columns {
		columns[column] = shadeAt(picture, column, 0)
	}
	return columns
}

func colourful(shades [gridColumns]shade) bool {
	var hues uint8
	for _, s := range shades {
		if shadeBlack < s && s < shadeWhite {
			hues |= 1 << s
		}
	}
	return bits.OnesCount8(hues) >= hueQuorum
}
