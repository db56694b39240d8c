package trace

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"
)

var deflaters = sync.Pool{New: func() any {
	deflater, _ := zlib.NewWriterLevel(nil, 2) // a valid level
	return deflater
}}

// EncodePNG writes a picture of evidence, for which speed matters more than size.
// image/png tries five filters on every row, which takes five times as long on a screen, so it gets only the rare kinds of picture.
func EncodePNG(w io.Writer, picture image.Image) error {
	pixels, stride, opaque := opaquePixels(picture)
	size := picture.Bounds().Size()
	if !opaque || picture.Bounds().Empty() {
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
	}
	var packed bytes.Buffer
	deflater := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&packed)
	const filterSub, filterUp = 1, 2
	line, repeated := make([]byte, 1+3*size.X+1), make([]byte, 1+3*size.X)
	line[0], repeated[0] = filterSub, filterUp
	for y := range size.Y {
		row := pixels[y*stride:][:4*size.X]
		// Writing to memory does not fail.
		if y > 0 && bytes.Equal(row, pixels[(y-1)*stride:][:len(row)]) {
			_, _ = deflater.Write(repeated)
		} else {
			subtractLeft(line[1:], row)
			_, _ = deflater.Write(line[:len(repeated)])
		}
	}
	_ = deflater.Close()

	const depth, trueColour = 8, 2
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, depth, trueColour, 0, 0, 0))
	_, err := w.Write(appendChunk(appendChunk(file, "IDAT", packed.Bytes()), "IEND", nil))
	return err
}

func opaquePixels(picture image.Image) (pixels []byte, stride int, opaque bool) {
	switch p := picture.(type) {
	case *image.RGBA:
		return p.Pix, p.Stride, p.Opaque()
	case *image.NRGBA:
		return p.Pix, p.Stride, p.Opaque()
	}
	return nil, 0, false
}

// subtractLeft packs a row of RGBA as RGB, each byte less that of the pixel before. dst needs a byte to spare.
func subtractLeft(dst, row []byte) {
	const tops = 0x80808080
	var left uint32
	for ; len(row) >= 4 && len(dst) >= 4; dst, row = dst[3:], row[4:] {
		pixel := binary.LittleEndian.Uint32(row)
		binary.LittleEndian.PutUint32(dst, ((pixel|tops)-left&^tops)^(pixel^^left)&tops)
		left = pixel
	}
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
