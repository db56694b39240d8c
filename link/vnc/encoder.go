package vnc

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// encoder builds a server's updates, in Raw or ZRLE and any true-colour format.
type encoder struct {
	update message
	rects  int
	zrle   bool

	format pixelFormat
	// channels maps each value of red, green and blue to its bits in a pixel.
	channels [3][256]uint32

	tile       message
	compressed bytes.Buffer
	stream     *zlib.Writer
}

func (e *encoder) start(format pixelFormat, encodings []int32) {
	e.update, e.rects = append(e.update[:0], msgUpdate, 0, 0, 0), 0
	first := slices.IndexFunc(encodings, func(e int32) bool { return e == encodingRaw || e == encodingZRLE })
	e.zrle = first >= 0 && encodings[first] == encodingZRLE
	if format == e.format {
		return
	}
	e.format = format
	for c := range e.channels {
		for value := range uint32(256) {
			e.channels[c][value] = (value*uint32(format.Max[c]) + 127) / 255 << format.Shift[c]
		}
	}
}

func (e *encoder) finish() message {
	if e.rects == 0 {
		return nil
	}
	binary.BigEndian.PutUint16(e.update[2:], uint16(e.rects))
	return e.update
}

func (e *encoder) header(area image.Rectangle, encoding int32) {
	e.update = e.update.rect(area).u32(uint32(encoding))
	e.rects++
}

// pixel appends the lowest size bytes of a pixel, in the format's byte order.
func (e *encoder) pixel(m message, value uint32, size int) message {
	if e.format.BigEndian != 0 {
		return m.u32(value << (32 - 8*size))[:len(m)+size]
	}
	return binary.LittleEndian.AppendUint32(m, value)[:len(m)+size]
}

func (e *encoder) value(rgba []byte) uint32 {
	return e.channels[0][rgba[0]] | e.channels[1][rgba[1]] | e.channels[2][rgba[2]]
}

func (e *encoder) rows(m message, img *image.RGBA, area image.Rectangle, p packing) message {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := img.Pix[img.PixOffset(area.Min.X, y):]
		for x := range area.Dx() {
			m = e.pixel(m, e.value(row[4*x:])>>p.drop, p.size)
		}
	}
	return m
}

func (e *encoder) pixels(img *image.RGBA) {
	if !e.zrle {
		e.header(img.Rect, encodingRaw)
		e.update = e.rows(e.update, img, img.Rect, e.format.whole())
		return
	}
	p := e.format.compact()
	if e.stream == nil {
		e.stream, _ = zlib.NewWriterLevel(&e.compressed, zlib.BestSpeed) // the level is valid
	}
	for tile := range tilesOf(img.Rect, zrleTile) {
		e.tile = e.rows(append(e.tile[:0], zrleRaw), img, tile, p)
		if pixels := e.tile[1:]; bytes.Equal(pixels[p.size:], pixels[:len(pixels)-p.size]) {
			e.tile[0], e.tile = zrleSolid, e.tile[:1+p.size]
		}
		_, _ = e.stream.Write(e.tile) // a buffer takes everything
	}
	_ = e.stream.Flush()
	e.header(img.Rect, encodingZRLE)
	e.update = e.update.u32(uint32(e.compressed.Len())).u8(e.compressed.Next(e.compressed.Len())...)
}

// announce confirms a pseudo-encoding. The cursor's is an arrow, without which
// a viewer shows no pointer over a picture that has none.
func (e *encoder) announce(encoding int32) {
	if encoding != encodingCursor {
		e.header(image.Rectangle{}, encoding)
		return
	}
	const side = 12
	e.header(image.Rect(0, 0, side, side), encodingCursor)
	var mask message
	for y := range side {
		for x := range side {
			shade := uint8(0)
			if x == 0 || y == 0 || x+y == side-1 {
				shade = 255
			}
			e.update = e.pixel(e.update, e.value([]byte{shade, shade, shade}), e.format.whole().size)
		}
		mask = mask.u16(0xFFFF << (16 - side + y))
	}
	e.update = e.update.u8(mask...)
}
