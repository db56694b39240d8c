package frame

import (
	"image"
	"iter"
	"slices"
)

// The trace, the pod link and the kernel's history all store a change in one layout:
// for each area, its rows of Y, then of Cb, then of Cr. An area must not be empty, and must lie within the picture.

// PixelBytes is the length of what AppendPixels adds.
func PixelBytes(picture *image.YCbCr, areas ...image.Rectangle) (length int) {
	for row := range rows(picture, areas) {
		length += len(row)
	}
	return length
}

// AppendPixels adds the pixels of some areas of a picture to data.
func AppendPixels(data []byte, picture *image.YCbCr, areas ...image.Rectangle) []byte {
	data = slices.Grow(data, PixelBytes(picture, areas...))
	for row := range rows(picture, areas) {
		data = append(data, row...)
	}
	return data
}

// PastePixels is the inverse of AppendPixels. If data is too short, the last pixels stay as they are.
func PastePixels(picture *image.YCbCr, data []byte, areas ...image.Rectangle) {
	for row := range rows(picture, areas) {
		data = data[copy(row, data):]
	}
}

func rows(picture *image.YCbCr, areas []image.Rectangle) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, area := range areas {
			for y := area.Min.Y; y < area.Max.Y; y++ {
				if !yield(picture.Y[picture.YOffset(area.Min.X, y):][:area.Dx()]) {
					return
				}
			}
			first, last := picture.COffset(area.Min.X, area.Min.Y), picture.COffset(area.Min.X, area.Max.Y-1)
			width := picture.COffset(area.Max.X-1, area.Min.Y) - first + 1
			for _, plane := range [...][]byte{picture.Cb, picture.Cr} {
				for at := first; at <= last; at += picture.CStride {
					if !yield(plane[at:][:width]) {
						return
					}
				}
			}
		}
	}
}
