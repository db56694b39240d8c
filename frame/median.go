package frame

import (
	"image"
	"image/color"
	"slices"
)

// Median is the middle colour of some areas. That is their ground, since text is too thin to move it.
func Median(picture *image.YCbCr, areas ...image.Rectangle) color.YCbCr {
	var counts [3][256]int
	total := 0
	for _, area := range areas {
		area = area.Intersect(picture.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				c := picture.COffset(x, y)
				counts[0][picture.Y[picture.YOffset(x, y)]]++
				counts[1][picture.Cb[c]]++
				counts[2][picture.Cr[c]]++
			}
		}
		total += area.Dx() * area.Dy()
	}
	middle := func(counts []int) uint8 {
		below := 0
		return uint8(slices.IndexFunc(counts, func(n int) bool { below += n; return 2*below >= total }))
	}
	return color.YCbCr{Y: middle(counts[0][:]), Cb: middle(counts[1][:]), Cr: middle(counts[2][:])}
}
