package dongle

import (
	"cmp"
	"image"
	"image/color"

	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/frame"
)

// squeeze narrows a picture to the range of television.
func squeeze(picture *image.YCbCr) {
	for i, y := range picture.Y {
		picture.Y[i] = frame.LimitedLuma[y]
	}
	for i := range picture.Cb {
		picture.Cb[i], picture.Cr[i] = frame.LimitedChroma[picture.Cb[i]], frame.LimitedChroma[picture.Cr[i]]
	}
}

// ownSize is that of the own picture of a dongle that does not scale.
var ownSize = image.Pt(640, 480)

// OwnPicture is what the dongle sends over HTTP when it has no signal.
func (d *Dongle) OwnPicture() *image.YCbCr {
	return d.ownPicture(cmp.Or(d.options.Size, ownSize))
}

func (d *Dongle) ownPicture(size image.Point) *image.YCbCr {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	if !d.options.Black {
		const bars = 8
		for i := range bars {
			// White, yellow, cyan, green, magenta, red, blue, black.
			level := func(bit int) uint8 { return uint8(255 * (1 - i>>bit&1)) }
			bar := image.Rect(i*size.X/bars, 0, (i+1)*size.X/bars, size.Y)
			draw.Draw(picture, bar, image.NewUniform(color.RGBA{level(1), level(2), level(0), 255}), image.Point{}, draw.Src)
		}
	}
	if d.options.Logo {
		logo := image.Rectangle{Min: size.Div(3), Max: size.Mul(2).Div(3)}
		draw.Draw(picture, logo, image.White, image.Point{}, draw.Src)
	}
	return frame.FromImage(picture)
}
