package vnc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/lootrig/lootrig/frame"
)

// screen is a client's copy of the framebuffer, and the decoders that draw on it.
type screen struct {
	*image.RGBA
	format pixelFormat
	zrle   inflater
	tight  [4]inflater
}

// colour is a pixel as image.RGBA stores it, read as little-endian. Alpha is not kept.
type colour = uint32

func rgb(r, g, b uint8) colour { return colour(r) | colour(g)<<8 | colour(b)<<16 }

func put(pixels []byte, x int, c colour) { binary.LittleEndian.PutUint32(pixels[4*x:], c) }

func (s *screen) resize(size image.Point) error {
	if max(size.X, size.Y) > frame.MaxSide || size.X*size.Y > frame.MaxPixels {
		return fmt.Errorf("a screen of %dx%d is past the limit of %d pixels a side and %d megapixels", size.X, size.Y, frame.MaxSide, frame.MaxPixels/1_000_000)
	}
	s.RGBA = image.NewRGBA(image.Rectangle{Max: size})
	return nil
}

func (s *screen) row(area image.Rectangle, y int) []byte {
	return s.Pix[s.PixOffset(area.Min.X, y):][:4*area.Dx()]
}

// draw reads one rectangle of pixels. It leaves any error in the wire.
func (s *screen) draw(in *wire, area image.Rectangle, encoding int32) {
	if !area.In(s.Rect) {
		in.fail(fmt.Errorf("the server drew %v on a screen of %v", area, s.Rect.Max))
		return
	}
	if area.Empty() {
		area = image.Rectangle{}
	}
	switch encoding {
	case encodingRaw:
		s.drawRaw(in, area)
	case encodingCopyRect:
		s.drawCopy(in, area)
	case encodingZRLE:
		s.drawZRLE(in, area)
	case encodingTight:
		s.drawTight(in, area)
	case encodingHextile:
		s.drawHextile(in, area)
	default:
		in.fail(fmt.Errorf("the server used encoding %d, which it was not offered", encoding))
	}
}

func (s *screen) drawRaw(in *wire, area image.Rectangle) {
	if s.format != bgrx {
		s.drawPixels(in, area, s.format.whole())
		return
	}
	for y := area.Min.Y; y < area.Max.Y && in.err == nil; y++ {
		for row := in.fill(s.row(area, y)); len(row) >= 4; row = row[4:] {
			row[0], row[2] = row[2], row[0]
		}
	}
}

// drawPixels reads any format, more slowly than the loops for bgrx.
func (s *screen) drawPixels(in *wire, area image.Rectangle, p packing) {
	for y := area.Min.Y; y < area.Max.Y && in.err == nil; y++ {
		row := s.row(area, y)
		for x := range area.Dx() {
			put(row, x, in.pixel(&s.format, p))
		}
	}
}

func (s *screen) drawCopy(in *wire, area image.Rectangle) {
	source := area.Sub(area.Min).Add(in.point())
	if !source.In(s.Rect) {
		in.fail(fmt.Errorf("the server copied %v on a screen of %v", source, s.Rect.Max))
		return
	}
	for i := range area.Dy() {
		if source.Min.Y < area.Min.Y { // overlapping rows must be read before they are written
			i = area.Dy() - 1 - i
		}
		copy(s.row(area, area.Min.Y+i), s.row(source, source.Min.Y+i))
	}
}

func (s *screen) fill(area image.Rectangle, c colour) {
	first := s.row(area, area.Min.Y)
	for x := range area.Dx() {
		put(first, x, c)
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(s.row(area, y), first)
	}
}

var errPalette = errors.New("the server used a colour that is not in its palette")

// drawPacked reads rows of indices into a palette, each of depth bits, leftmost first.
func (s *screen) drawPacked(in *wire, area image.Rectangle, palette []colour, depth int) {
	packed := make([]byte, (area.Dx()*depth+7)/8)
	for y := area.Min.Y; y < area.Max.Y && in.err == nil; y++ {
		in.fill(packed)
		row := s.row(area, y)
		for x := range area.Dx() {
			bit := x * depth
			index := int(packed[bit>>3]>>(8-depth-bit&7)) & (1<<depth - 1)
			if index >= len(palette) {
				in.fail(errPalette)
				return
			}
			put(row, x, palette[index])
		}
	}
}

// inflater is a zlib stream that lasts for the connection, and arrives in pieces.
type inflater struct {
	compressed bytes.Buffer
	out        *wire
}

// inflate takes the piece for an area, and has read consume what it expands to.
func (z *inflater) inflate(in *wire, length int64, area image.Rectangle, read func(*wire)) {
	// No encoding needs five bytes a pixel, and none leaves much for the next area.
	if int64(z.compressed.Len())+length > int64(5*area.Dx()*area.Dy()+64<<10) {
		in.fail(fmt.Errorf("the server sent %d bytes for an area of %v", length, area.Size()))
	}
	if in.err == nil {
		_, in.err = io.CopyN(&z.compressed, in.in, length)
	}
	if in.err != nil || area.Empty() {
		return
	}
	if z.out == nil {
		stream, err := zlib.NewReader(&z.compressed)
		if z.out = newWire(stream); err != nil {
			z.out.fail(err)
		}
	}
	if read(z.out); z.out.err != nil {
		in.fail(fmt.Errorf("the server's compressed picture is corrupt: %v", z.out.err)) //nolint:errorlint // its EOF is not the connection's
	}
}
