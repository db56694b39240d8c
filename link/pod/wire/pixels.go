package wire

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/lootrig/lootrig/frame"
)

// MaxPixels bounds the picture that crosses the link. It admits a 4K screen.
const MaxPixels = 4096 * 2304

// Pixels replaces areas of a picture, without loss.
type Pixels struct {
	Number uint64 `cbor:"1,keyasint"`
	Width  uint16 `cbor:"2,keyasint"`
	Height uint16 `cbor:"3,keyasint"`
	// Chroma is 0 to 5 for 4:4:4, 4:2:2, 4:2:0, 4:4:0, 4:1:1 and 4:1:0.
	Chroma image.YCbCrSubsampleRatio `cbor:"4,keyasint"`
	Areas  []Rect                    `cbor:"5,keyasint"`
	// Data is one Zstandard frame of the areas, as frame.AppendPixels lays them out.
	Data []byte `cbor:"6,keyasint"`
}

// Cutter makes the Pixels of one link. The zero value is ready.
type Cutter struct {
	encoder *zstd.Encoder
}

// Cut copies areas of a picture, which must not overlap. The function that it
// returns compresses them, and needs the picture no longer; those functions
// run one at a time.
func (c *Cutter) Cut(number uint64, picture *image.YCbCr, areas []image.Rectangle) func() *Pixels {
	pixels := &Pixels{Number: number, Width: uint16(picture.Rect.Dx()), Height: uint16(picture.Rect.Dy()), Chroma: picture.SubsampleRatio}
	for _, area := range areas {
		pixels.Areas = append(pixels.Areas, RectOf(area))
	}
	raw := frame.AppendPixels(nil, picture, areas...)
	return func() *Pixels {
		if c.encoder == nil {
			c.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), // the options are valid
				zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
		}
		pixels.Data = c.encoder.EncodeAll(raw, nil)
		return pixels
	}
}

// maxSpare bounds the buffer that a canvas keeps between pixels.
const maxSpare = 1 << 20

// Canvas is the picture that a series of Pixels adds up to. The zero value is empty.
type Canvas struct {
	picture *image.YCbCr
	number  uint64
	decoder *zstd.Decoder
	spare   []byte
}

// Number is that of the last pixels painted.
func (c *Canvas) Number() uint64 { return c.number }

// Of returns the picture if it is that of f.
func (c *Canvas) Of(f *Frame) *image.YCbCr {
	if f.Pixels == 0 || f.Pixels != c.number || c.picture.Rect.Max != f.Size() {
		return nil
	}
	return c.picture
}

// Paint applies pixels. The first of each video mode must cover the whole picture.
func (c *Canvas) Paint(p *Pixels) error {
	bounds := image.Rect(0, 0, int(p.Width), int(p.Height))
	if bounds.Empty() || int64(p.Width)*int64(p.Height) > MaxPixels || p.Chroma < 0 || p.Chroma > image.YCbCrSubsampleRatio410 {
		return fmt.Errorf("a picture of %dx%d with chroma %d is beyond the link's limits", p.Width, p.Height, p.Chroma)
	}
	left := bounds.Dx() * bounds.Dy()
	areas := make([]image.Rectangle, len(p.Areas))
	for i, rect := range p.Areas {
		area := rect.Rectangle()
		areas[i] = area
		if left -= area.Dx() * area.Dy(); area.Empty() || !area.In(bounds) || left < 0 {
			return errors.New("pixels lie outside their picture")
		}
	}
	picture := c.picture
	if picture == nil || picture.Rect != bounds || picture.SubsampleRatio != p.Chroma {
		if len(p.Areas) != 1 || left != 0 {
			return errors.New("pixels change a picture that was never sent")
		}
		picture = image.NewYCbCr(bounds, p.Chroma)
	}
	if c.decoder == nil {
		c.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)) // the options are valid
	}
	length := frame.PixelBytes(picture, areas...)
	// The decoder is faster with room to overshoot.
	room := slices.Grow(c.spare, length+64)
	if cap(room) <= maxSpare {
		c.spare = room
	}
	raw, err := c.decoder.DecodeAll(p.Data, room)
	if err != nil || len(raw) != length {
		return errors.New("pixels do not fill their areas")
	}
	frame.PastePixels(picture, raw, areas...)
	c.picture, c.number = picture, p.Number
	return nil
}
