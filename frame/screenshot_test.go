package frame

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image/png"
	"math/rand/v2"
	"reflect"
	"testing"
)

// pngOf wraps rows, each a filter type and then its bytes, and spreads them over two chunks.
func pngOf(width, height int, alpha bool, rows []byte) []byte {
	var compressed bytes.Buffer
	stream := zlib.NewWriter(&compressed)
	stream.Write(rows)
	stream.Close()
	file := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(kind string, body []byte) {
		named := append([]byte(kind), body...)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(body))), named...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(named))
	}
	size := binary.BigEndian.AppendUint64(nil, uint64(width)<<32|uint64(height))
	chunk("IHDR", append(size, 8, map[bool]byte{false: 2, true: 6}[alpha], 0, 0, 0))
	chunk("IDAT", compressed.Next(5))
	chunk("IDAT", compressed.Bytes())
	chunk("IEND", nil)
	return file
}

func agreesWithImagePNG(t *testing.T, file []byte) (decoded bool) {
	t.Helper()
	picture := decodeScreenshot(file)
	if img, err := png.Decode(bytes.NewReader(file)); picture != nil && (err != nil || !reflect.DeepEqual(picture, FromImage(img))) {
		t.Errorf("%x differs: %v", file, err)
	}
	return picture != nil
}

func TestScreenshotsDecodeAsImagePNGHasThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 200 {
		width, height, depth := 1+i%37, 1+i%11, 3+i%2
		var rows []byte
		for y := range height {
			filter := byte(random.IntN(5))
			if depth == 4 {
				// These keep an opaque picture opaque with no change of alpha.
				filter = []byte{filterUp, filterPaeth}[filter%2] * byte(min(y, 1))
			}
			rows = append(rows, filter)
			for range width {
				pixel := binary.LittleEndian.AppendUint32(nil, random.Uint32()*uint32(random.IntN(2)))
				pixel[3] = 255 * byte(1-min(y, 1))
				rows = append(rows, pixel[:depth]...)
			}
		}
		file := pngOf(width, height, depth == 4, rows)
		if !agreesWithImagePNG(t, file) {
			t.Errorf("%x was left to image/png", file)
		}
		file[random.IntN(len(file))]++
		if decodeScreenshot(file) != nil {
			t.Errorf("%x is broken", file)
		}
	}
}

func FuzzScreenshot(f *testing.F) {
	f.Add(uint8(2), uint8(1), true, []byte{filterSub, 1, 2, 3, 255, 9, 9, 9, 1})
	f.Add(uint8(1), uint8(2), false, []byte{filterAverage, 1, 2, 3, filterPaeth, 9, 9, 9})
	f.Fuzz(func(t *testing.T, width, height uint8, alpha bool, rows []byte) {
		agreesWithImagePNG(t, pngOf(int(width), int(height), alpha, rows))
		decodeScreenshot(rows)
	})
}
