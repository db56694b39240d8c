package frame

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/lootrig/lootrig/internal/vector"
)

// decodeScreenshot reads the usual PNG of a screen, opaque RGB of 8 bits, a row at
// a time into a picture. image/png takes two thirds longer, and has no way
// to be given a quicker inflater. It returns nil for any other or broken file.
func decodeScreenshot(data []byte) *image.YCbCr {
	const opaque = 0xff << 24
	header, compressed := pngChunks(data)
	if len(header) != 13 {
		return nil
	}
	// Bit depth, colour type, and the methods of compression, filtering and interlacing.
	depth := map[string]int{"\x08\x02\x00\x00\x00": 3, "\x08\x06\x00\x00\x00": 4}[string(header[8:])]
	width, height := int(binary.BigEndian.Uint32(header)), int(binary.BigEndian.Uint32(header[4:]))
	stream, err := zlib.NewReader(bytes.NewReader(compressed))
	if depth == 0 || err != nil || min(width, height) < 1 || tooLarge(width, height) {
		return nil
	}
	picture := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio444)
	// A pixel of three bytes is read as four.
	filtered, rgba := make([]byte, 1+width*depth+1), make([]byte, 4*width)
	for at := 0; at < len(picture.Y); at += width {
		if _, err := io.ReadFull(stream, filtered[:1+width*depth]); err != nil || filtered[0] > filterPaeth {
			return nil
		}
		if unfilter(rgba, filtered[1:], filtered[0], depth)&opaque != opaque && depth == 4 {
			return nil
		}
		vector.YCbCr(picture.Y[at:][:width], picture.Cb[at:], picture.Cr[at:], rgba)
	}
	if _, err := io.ReadFull(stream, filtered[:1]); err != io.EOF { //nolint:errorlint // io.EOF is never wrapped
		return nil
	}
	return picture
}

// pngChunks returns the header and the image data of a whole file in which no other chunk bears on the pixels.
func pngChunks(data []byte) (header, compressed []byte) {
	const framing = 12
	data, isPNG := bytes.CutPrefix(data, []byte("\x89PNG\r\n\x1a\n"))
	for compressed = make([]byte, 0, len(data)); isPNG && len(data) >= framing; {
		length := int64(binary.BigEndian.Uint32(data))
		if length > int64(len(data)-framing) || crc32.ChecksumIEEE(data[4:8+length]) != binary.BigEndian.Uint32(data[8+length:]) {
			break
		}
		switch kind, body := string(data[4:8]), data[8:8+length]; {
		case kind == "IHDR" && header == nil:
			header = body
		case header == nil || kind == "IHDR" || kind == "tRNS":
			return nil, nil
		case kind == "IDAT":
			compressed = append(compressed, body...)
		case kind == "IEND":
			return header, compressed
		}
		data = data[framing+length:]
	}
	return nil, nil
}

// The filter types of PNG.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// unfilter turns the row above into this one, all channels at once, and returns the bits that every pixel has.
func unfilter(rgba, filtered []byte, filter byte, depth int) (common uint32) {
	const lowBits = 0x7f7f7f7f
	var left, corner uint32
	channels := uint32(1<<(8*depth) - 1)
	for common = channels; len(rgba) >= 4; rgba, filtered = rgba[4:], filtered[depth:] {
		above, change := binary.LittleEndian.Uint32(rgba), binary.LittleEndian.Uint32(filtered)&channels
		guess := left
		switch {
		case filter == filterPaeth && above == corner, filter == filterSub:
		case filter == filterUp, filter == filterPaeth && left == corner:
			guess = above
		case filter == filterPaeth:
			guess = paeth(left, above, corner, 0) | paeth(left, above, corner, 8) | paeth(left, above, corner, 16) | paeth(left, above, corner, 24)
		case filter == filterAverage:
			guess = left&above + (left^above)>>1&lowBits
		case filter == filterNone:
			guess = 0
		}
		left, corner = (guess&lowBits+change&lowBits)^(guess^change)&^lowBits, above
		binary.LittleEndian.PutUint32(rgba, left)
		common &= left
	}
	return common
}

// paeth picks, for one channel, the neighbour that is nearest to left + above - corner.
func paeth(left, above, corner uint32, shift uint) uint32 {
	a, b, c := int32(left>>shift&255), int32(above>>shift&255), int32(corner>>shift&255)
	fromA, fromB, fromC := max(b-c, c-b), max(a-c, c-a), max(a+b-2*c, 2*c-a-b)
	if fromB <= fromC {
		c = b
	}
	if fromA <= min(fromB, fromC) {
		c = a
	}
	return uint32(c) << shift
}
