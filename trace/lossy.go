package trace

import (
	"bytes"
	"image"
	stdjpeg "image/jpeg"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/jpeg"
	"github.com/lootrig/lootrig/internal/geom"
)

// lossyQuality leaves ordinary text over a film legible.
const lossyQuality = 50

// lossy is the part of a frame that is in sustained motion, copied so that it can be compressed later.
type lossy struct {
	// picture covers the union of the areas, and is blank between them.
	picture *image.YCbCr
	areas   []image.Rectangle
}

func newLossy(picture *image.YCbCr, areas []image.Rectangle) lossy {
	l := lossy{image.NewYCbCr(geom.Union(areas), picture.SubsampleRatio), areas}
	frame.PastePixels(l.picture, frame.AppendPixels(nil, picture, areas...), areas...)
	return l
}

// appendTo ends a patch with the areas.
func (l lossy) appendTo(patch []byte) []byte {
	var packed bytes.Buffer
	_ = stdjpeg.Encode(&packed, l.picture, &stdjpeg.Options{Quality: lossyQuality}) // no screen is too large for it
	patch = appendNumbers(patch, len(l.areas))
	for _, area := range l.areas {
		patch = appendArea(patch, area)
	}
	return append(patch, packed.Bytes()...)
}

// photographic reports whether areas are more like a film than like text and panels, on which JPEG would save little.
// Only a film is full of faint steps from one pixel to the next.
func photographic(picture *image.YCbCr, areas []image.Rectangle) bool {
	const faint, oneIn, everyRows = 6, 12, 7
	steps, pixels := 0, 0
	for _, area := range areas {
		for y := area.Min.Y; y < area.Max.Y; y += everyRows {
			row := picture.Y[picture.YOffset(area.Min.X, y):][:area.Dx()]
			for x := 1; x < len(row); x++ {
				if step := max(row[x], row[x-1]) - min(row[x], row[x-1]); step > 0 && step <= faint {
					steps++
				}
			}
			pixels += len(row)
		}
	}
	return steps*oneIn > pixels
}

// pasteJPEG paints areas from a JPEG of their union, and reports whether it is one.
func pasteJPEG(picture *image.YCbCr, data []byte, areas []image.Rectangle) bool {
	whole := geom.Union(areas)
	if config, err := stdjpeg.DecodeConfig(bytes.NewReader(data)); err != nil || whole.Empty() || image.Pt(config.Width, config.Height) != whole.Size() {
		return false
	}
	from, err := jpeg.Decode(data)
	if err != nil || from.Rect.Max != whole.Size() || from.SubsampleRatio != image.YCbCrSubsampleRatio420 {
		return false
	}
	// step is how many pixels of a row share their chroma.
	step := 4 / (picture.COffset(4, 0) - picture.COffset(0, 0))
	for _, area := range areas {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			copy(picture.Y[picture.YOffset(area.Min.X, y):][:area.Dx()], from.Y[from.YOffset(area.Min.X-whole.Min.X, y-whole.Min.Y):])
			to, row := picture.COffset(area.Min.X, y), from.COffset(0, y-whole.Min.Y)
			for x := area.Min.X; x < area.Max.X; x, to = x+step, to+1 {
				at := row + (x-whole.Min.X)/2
				picture.Cb[to], picture.Cr[to] = from.Cb[at], from.Cr[at]
			}
		}
	}
	return true
}
