package vnc

import (
	"bytes"
	"compress/zlib"
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// deflate is the first piece of a zlib stream.
func deflate(data ...byte) []byte {
	var out bytes.Buffer
	stream := zlib.NewWriter(&out)
	must(stream.Write(data))
	must(0, stream.Flush())
	return out.Bytes()
}

func zrle(tiles ...byte) []byte { return message{}.text(string(deflate(tiles...))) }

func tightData(data ...byte) []byte {
	return append([]byte{byte(len(deflate(data...)))}, deflate(data...)...)
}

func newScreen(size image.Point) *screen {
	s := screen{format: bgrx}
	must(0, s.resize(size))
	return &s
}

func (s *screen) colours() (all []colour) {
	for pixel := range slices.Chunk(s.Pix, 4) {
		all = append(all, rgb(pixel[0], pixel[1], pixel[2]))
	}
	return all
}

var (
	sampleArea = image.Rect(0, 0, 3, 2)
	a, b, c    = rgb(1, 2, 3), rgb(4, 5, 6), rgb(7, 8, 9)
)

// The samples are worked out from the protocol's text. Those without colours are corrupt.
var samples = map[string]struct {
	encoding int32
	data     []byte
	want     []colour
}{
	"raw":                 {encodingRaw, bytes.Repeat([]byte{3, 2, 1, 0, 6, 5, 4, 0}, 3), []colour{a, b, a, b, a, b}},
	"zrle raw":            {encodingZRLE, zrle(append([]byte{0}, bytes.Repeat([]byte{3, 2, 1, 6, 5, 4}, 3)...)...), []colour{a, b, a, b, a, b}},
	"zrle solid":          {encodingZRLE, zrle(1, 3, 2, 1), []colour{a, a, a, a, a, a}},
	"zrle one bit":        {encodingZRLE, zrle(2, 3, 2, 1, 6, 5, 4, 0b101_00000, 0b011_00000), []colour{b, a, b, a, b, b}},
	"zrle two bits":       {encodingZRLE, zrle(3, 3, 2, 1, 6, 5, 4, 9, 8, 7, 0b10_01_00_00, 0b00_00_10_00), []colour{c, b, a, a, a, c}},
	"zrle runs":           {encodingZRLE, zrle(128, 3, 2, 1, 3, 6, 5, 4, 1), []colour{a, a, a, a, b, b}},
	"zrle palette":        {encodingZRLE, zrle(130, 3, 2, 1, 6, 5, 4, 1, 128, 3, 1), []colour{b, a, a, a, a, b}},
	"tight fill":          {encodingTight, []byte{0x80, 4, 5, 6}, []colour{b, b, b, b, b, b}},
	"tight copy":          {encodingTight, append([]byte{0x21}, tightData(bytes.Repeat([]byte{1, 2, 3, 7, 8, 9}, 3)...)...), []colour{a, c, a, c, a, c}},
	"tight one bit":       {encodingTight, []byte{0x40, 1, 1, 1, 2, 3, 4, 5, 6, 0b100_00000, 0b001_00000}, []colour{b, a, a, a, a, b}},
	"tight palette":       {encodingTight, []byte{0x40, 1, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 2, 1, 0}, []colour{a, b, c, c, b, a}},
	"tight gradient":      {encodingTight, append([]byte{0x40, 2}, tightData(1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 0, 0, 0, 247, 247, 247)...), []colour{a, b, c, b, c, a}},
	"hextile raw":         {encodingHextile, append([]byte{hextileRaw}, bytes.Repeat([]byte{3, 2, 1, 0, 6, 5, 4, 0}, 3)...), []colour{a, b, a, b, a, b}},
	"hextile two colours": {encodingHextile, []byte{0b01110, 3, 2, 1, 0, 6, 5, 4, 0, 1, 0x10, 0x10}, []colour{a, b, b, a, a, a}},
	"hextile coloured":    {encodingHextile, []byte{0b11010, 3, 2, 1, 0, 2, 6, 5, 4, 0, 0x00, 0x01, 9, 8, 7, 0, 0x21, 0x00}, []colour{b, a, a, b, a, c}},

	"cut short":        {encodingRaw, []byte{1, 2, 3}, nil},
	"copy from beyond": {encodingCopyRect, []byte{0, 1, 0, 0}, nil},
	"long run":         {encodingZRLE, zrle(128, 3, 2, 1, 255, 255, 0), nil},
	"past the palette": {encodingZRLE, zrle(3, 3, 2, 1, 6, 5, 4, 9, 8, 7, 0xFF, 0xFF), nil},
	"unused tile":      {encodingZRLE, zrle(append([]byte{17}, make([]byte, 99)...)...), nil},
	"four gigabytes":   {encodingZRLE, []byte{255, 255, 255, 255}, nil},
	"empty jpeg":       {encodingTight, []byte{0x90, 0}, nil},
	"beyond its tile":  {encodingHextile, []byte{hextileSubrects, 1, 0x20, 0x10}, nil},
	"rre":              {2, make([]byte, 99), nil},
}

func TestDecoders(t *testing.T) {
	for name, sample := range samples {
		s, in := newScreen(sampleArea.Max), newWire(bytes.NewReader(sample.data))
		s.draw(in, sampleArea, sample.encoding)
		if (in.err == nil) != (sample.want != nil) || in.err == nil && (in.in.Buffered() > 0 || !slices.Equal(s.colours(), sample.want)) {
			t.Errorf("%s: got %06x, %v", name, s.colours(), in.err)
		}
	}
}

func TestAServersOwnFormatIsRead(t *testing.T) {
	rgb565 := pixelFormat{Bits: 16, Depth: 16, TrueColour: 1, Max: [3]uint16{31, 63, 31}, Shift: [3]uint8{11, 5, 0}}
	bigEndian565 := rgb565
	bigEndian565.BigEndian = 1
	for _, c := range []struct {
		format    pixelFormat
		raw, zrle []byte
		want      colour
	}{
		{rgb565, []byte{0x00, 0xFC}, []byte{0x00, 0xFC}, rgb(255, 130, 0)},
		{bigEndian565, []byte{0xFC, 0x00}, []byte{0xFC, 0x00}, rgb(255, 130, 0)},
		{pixelFormat{Bits: 8, Depth: 8, TrueColour: 1, Max: [3]uint16{7, 7, 3}, Shift: [3]uint8{0, 3, 6}}, []byte{0b01_000_111}, []byte{0b01_000_111}, rgb(255, 0, 85)},
		{pixelFormat{Bits: 32, Depth: 24, TrueColour: 1, Max: bgrx.Max, Shift: [3]uint8{0, 8, 16}}, []byte{1, 2, 3, 0}, []byte{1, 2, 3}, a},
		{pixelFormat{Bits: 32, Depth: 24, BigEndian: 1, TrueColour: 1, Max: bgrx.Max, Shift: [3]uint8{24, 16, 8}}, []byte{1, 2, 3, 0}, []byte{1, 2, 3}, a},
	} {
		for encoding, data := range map[int32][]byte{encodingRaw: c.raw, encodingZRLE: zrle(append([]byte{zrleRaw}, c.zrle...)...)} {
			s, in := newScreen(image.Pt(1, 1)), newWire(bytes.NewReader(data))
			s.format = c.format.toAskFor()
			s.draw(in, s.Rect, encoding)
			if in.err != nil || s.colours()[0] != c.want {
				t.Errorf("%+v in encoding %d: got %06x, %v", c.format, encoding, s.colours(), in.err)
			}
		}
	}
}

func TestAHugeScreenIsRefused(t *testing.T) {
	if err := new(screen).resize(image.Pt(65535, 65535)); err == nil {
		t.Error("it was allocated")
	}
}

func TestWhatTheServerEncodesIsDecodedAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 140).Draw(t, "width"), rapid.IntRange(1, 70).Draw(t, "height"))
		sent, received, e := newScreen(size), newScreen(size), &encoder{}
		for range 3 { // the zlib stream goes on from one update to the next
			values := rapid.SliceOfN(rapid.Byte(), 1, 9).Draw(t, "values")
			for i := range sent.Pix {
				sent.Pix[i] = values[i%len(values)]
			}
			e.start(bgrx, []int32{rapid.SampledFrom([]int32{encodingRaw, encodingZRLE}).Draw(t, "encoding")})
			e.pixels(sent.RGBA)
			in := newWire(bytes.NewReader(e.finish()[4:]))
			if received.draw(in, in.rect(), int32(in.u32())); in.err != nil || !slices.Equal(received.colours(), sent.colours()) {
				t.Fatalf("the pictures differ: %v", in.err)
			}
		}
	})
}

// FuzzDecoders also tries its data compressed, or few inputs would get past zlib.
func FuzzDecoders(f *testing.F) {
	for _, sample := range samples {
		f.Add(uint8(0), uint8(0), uint8(3), uint8(2), sample.data)
	}
	f.Fuzz(func(t *testing.T, x, y, width, height uint8, data []byte) {
		area := image.Rect(0, 0, int(width), int(height)).Add(image.Pt(int(x), int(y)))
		for encoding, forms := range map[int32][][]byte{
			encodingRaw: {data}, encodingCopyRect: {data}, encodingHextile: {data}, encodingZRLE: {data, zrle(data...)},
			encodingTight: {data, append([]byte{0x40, 1, 1, 1, 2, 3, 4, 5, 6}, tightData(data...)...)},
		} {
			for _, form := range forms {
				s := newScreen(image.Pt(80, 70))
				s.draw(newWire(bytes.NewReader(form)), area, encoding)
				for i, drawn := range s.colours() {
					if drawn != 0 && !image.Pt(i%80, i/80).In(area) {
						t.Fatalf("encoding %d drew outside %v", encoding, area)
					}
				}
			}
		}
	})
}
