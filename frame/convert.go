package frame

import (
	"bytes"
	"image"
	"image/draw"

	"github.com/lootrig/lootrig/internal/vector"
)

// NewPicture returns a black picture with chroma at full resolution.
func NewPicture(size image.Point) *image.YCbCr {
	picture := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio444)
	for i := range picture.Cb {
		picture.Cb[i], picture.Cr[i] = 128, 128
	}
	return picture
}

// FromImage converts any image to a frame's picture. What is transparent comes out black.
func FromImage(img image.Image) *image.YCbCr { return Convert(nil, img) }

// Convert is FromImage, and overwrites a spare picture in place of making one if it fits.
func Convert(spare *image.YCbCr, img image.Image) *image.YCbCr {
	bounds := img.Bounds()
	whole := image.Rectangle{Max: bounds.Size()}
	var rgba *image.RGBA
	switch src := img.(type) {
	case *image.YCbCr:
		if bounds == whole {
			return src
		}
	case *image.RGBA:
		rgba = &image.RGBA{Pix: src.Pix, Stride: src.Stride, Rect: whole}
	case *image.NRGBA:
		if src.Opaque() {
			rgba = &image.RGBA{Pix: src.Pix, Stride: src.Stride, Rect: whole}
		}
	}
	if rgba == nil {
		rgba = image.NewRGBA(whole)
		draw.Draw(rgba, whole, img, bounds.Min, draw.Src)
	}
	if spare == nil || spare.Rect != whole || spare.SubsampleRatio != image.YCbCrSubsampleRatio444 {
		spare = image.NewYCbCr(whole, image.YCbCrSubsampleRatio444)
	}
	Paint(spare, rgba, whole)
	return spare
}

// Paint converts one area of src into the same area of dst, which must come
// from NewPicture. Alpha is not read.
func Paint(dst *image.YCbCr, src *image.RGBA, area image.Rectangle) {
	area = area.Intersect(dst.Rect).Intersect(src.Rect)
	for y, width := area.Min.Y, area.Dx(); y < area.Max.Y; y++ {
		to := dst.YOffset(area.Min.X, y)
		vector.YCbCr(dst.Y[to:][:width], dst.Cb[to:], dst.Cr[to:], src.Pix[src.PixOffset(area.Min.X, y):])
	}
}

// ToRGBA copies one area of a picture, keeping its coordinates.
func ToRGBA(picture *image.YCbCr, area image.Rectangle) *image.RGBA {
	rgba := image.NewRGBA(area.Intersect(picture.Rect))
	area = rgba.Rect
	for y := area.Min.Y; y < area.Max.Y; y++ {
		// Most of a screen is the same as the row above, and copying that is far quicker than converting it.
		const stretch = 64
		if y > area.Min.Y {
			copy(rgba.Pix[rgba.PixOffset(area.Min.X, y):][:rgba.Stride], rgba.Pix[rgba.PixOffset(area.Min.X, y-1):])
			if repeatsAbove(picture, area.Min.X, area.Max.X, y) {
				continue
			}
		}
		for left := area.Min.X; left < area.Max.X; left += stretch {
			if right := min(left+stretch, area.Max.X); y == area.Min.Y || !repeatsAbove(picture, left, right, y) {
				draw.Draw(rgba, image.Rect(left, y, right, y+1), picture, image.Pt(left, y), draw.Src)
			}
		}
	}
	return rgba
}

func repeatsAbove(picture *image.YCbCr, left, right, y int) bool {
	same := func(plane []byte, a, b, length int) bool { return bytes.Equal(plane[a:][:length], plane[b:][:length]) }
	luma := picture.YOffset(left, y)
	if !same(picture.Y, luma, luma-picture.YStride, right-left) {
		return false
	}
	chroma, above := picture.COffset(left, y), picture.COffset(left, y-1)
	width := picture.COffset(right-1, y) - chroma + 1
	return same(picture.Cb, chroma, above, width) && same(picture.Cr, chroma, above, width)
}

// ToNRGBA copies any image to the origin, keeping its transparency.
func ToNRGBA(img image.Image) *image.NRGBA {
	bounds := img.Bounds()
	dst := image.NewNRGBA(image.Rectangle{Max: bounds.Size()})
	switch src := img.(type) {
	case *image.NRGBA:
		for y := range bounds.Dy() {
			copy(dst.Pix[y*dst.Stride:][:dst.Stride], src.Pix[y*src.Stride:])
		}
	default:
		// Opaque pixels are the same premultiplied, and draw has fast paths only for that form.
		var canvas draw.Image = dst
		if opaque, ok := img.(interface{ Opaque() bool }); ok && opaque.Opaque() {
			canvas = &image.RGBA{Pix: dst.Pix, Stride: dst.Stride, Rect: dst.Rect}
		}
		draw.Draw(canvas, dst.Rect, img, bounds.Min, draw.Src)
	}
	return dst
}
