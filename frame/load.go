package frame

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/gif" // formats register themselves
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp" // likewise
	_ "golang.org/x/image/webp"

	"github.com/lootrig/lootrig/frame/jpeg"
	"github.com/lootrig/lootrig/internal/textfile"
)

// The limits on a picture file, which admit an 8K screen.
const (
	MaxSide      = 16384
	MaxPixels    = jpeg.MaxPixels
	MaxFileBytes = 160 << 20
)

// Load reads a picture file as a frame's picture.
func Load(path string) (*image.YCbCr, error) {
	img, err := LoadImage(path)
	if err != nil {
		return nil, err
	}
	return FromImage(img), nil
}

// LoadImage reads a PNG, JPEG, BMP, GIF or WebP file, keeping its transparency.
func LoadImage(path string) (image.Image, error) {
	data, err := textfile.ReadBytes(path, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	return Decode(path, data)
}

// Decode is LoadImage for bytes in memory. An oversized picture is refused
// from its header alone.
func Decode(name string, data []byte) (image.Image, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) == 0:
		return nil, fmt.Errorf("%s: the file is empty", name)
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, fmt.Errorf("%s: a Git LFS pointer, not a picture; run git lfs pull", name)
	case errors.Is(err, image.ErrFormat):
		return nil, fmt.Errorf("%s: not a PNG, JPEG, BMP, GIF or WebP picture", name)
	case err != nil:
		return nil, fmt.Errorf("%s: cannot read the picture: %w", name, err)
	case config.Width < 1 || config.Height < 1:
		return nil, fmt.Errorf("%s: the picture has no pixels", name)
	case max(config.Width, config.Height) > MaxSide || config.Width*config.Height > MaxPixels:
		return nil, fmt.Errorf("%s: %dx%d is past the limit of %d pixels a side and %d megapixels",
			name, config.Width, config.Height, MaxSide, MaxPixels/1_000_000)
	}
	var img image.Image
	if format == "jpeg" && config.ColorModel == color.YCbCrModel {
		img, err = jpeg.Decode(data)
	} else {
		img, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: the %s file is broken or cut short: %w", name, format, err)
	}
	if format == "webp" {
		expandLossy(img)
	}
	return img, nil
}

// expandLossy mends lossy WebP, which is limited-range and is decoded as if it were full.
func expandLossy(img image.Image) {
	planes, lossy := img.(*image.YCbCr)
	if withAlpha, ok := img.(*image.NYCbCrA); ok {
		planes, lossy = &withAlpha.YCbCr, true
	}
	if !lossy {
		return
	}
	expand := func(plane []byte, from, to, span int) {
		for i, level := range plane {
			plane[i] = uint8(min(max(((int(level)-from)*255+to*span+span/2)/span, 0), 255))
		}
	}
	expand(planes.Y, 16, 0, 219)
	expand(planes.Cb, 128, 128, 224)
	expand(planes.Cr, 128, 128, 224)
}
