package h264_test

import (
	"bytes"
	"image"
	"image/color"
	"os/exec"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/h264"
	"github.com/lootrig/lootrig/hwsim/x264"
	"github.com/lootrig/lootrig/internal/ffmpeg"
)

// film has ffmpeg encode an orange picture twice, and then a blue one.
func film(t *testing.T, size, format string) (units [][]byte) {
	if err := ffmpeg.Need("this test"); err != nil {
		t.Skip(err)
	}
	source := "color=0xff8000:" + size + ",format=yuv420p,drawbox=t=fill:c=0x0040ff:enable='gte(n,2)',scale,format=" + format
	stream, err := exec.CommandContext(t.Context(), "ffmpeg", append([]string{"-f", "lavfi", "-i", source},
		strings.Fields("-frames:v 3 -c:v libx264 -tune zerolatency -qp 10 -x264-params aud=1 -f h264 -")...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Split(stream, []byte{0, 0, 0, 1, 9})[1:]
}

func TestEachUnitGivesItsOwnPictureInEitherRangeAndAnyMode(t *testing.T) {
	var decoder h264.Decoder
	defer decoder.Close()
	orange, blue := color.RGBA{0xff, 0x80, 0, 0xff}, color.RGBA{0, 0x40, 0xff, 0xff}
	for format, size := range map[string]image.Point{"yuv420p": {64, 48}, "yuvj420p": {100, 70}} {
		for i, unit := range film(t, strings.NewReplacer("(", "", ",", "x", ")", "").Replace(size.String()), format) {
			picture, change, err := decoder.Decode(unit[1:])
			if err != nil {
				t.Fatal(err)
			}
			got, want := frame.ToRGBA(picture, picture.Rect).RGBAAt(size.X-1, size.Y-1), []color.RGBA{orange, orange, blue}[i]
			near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 4 }
			if picture.Rect.Max != size || change != []h264.Change{h264.Large, h264.Same, h264.Large}[i] || h264.IsKey(unit) != (i == 0) || !near(got.R, want.R) || !near(got.G, want.G) || !near(got.B, want.B) {
				t.Errorf("%s, picture %d: %v of %v, change %d", format, i, got, picture.Rect, change)
			}
		}
	}
}

func TestABrokenUnitIsAnErrorUntilTheNextKeyFrame(t *testing.T) {
	units := film(t, "64x48", "yuv420p")
	var decoder h264.Decoder
	defer decoder.Close()
	for i, step := range []struct {
		unit  []byte
		sound bool
	}{{units[0][1:], true}, {[]byte("\x00\x00\x01\x41\xff\xff\xff\xff"), false}, {units[2][1:], false}, {units[0][1:], true}} {
		if _, _, err := decoder.Decode(step.unit); (err == nil) != step.sound {
			t.Errorf("unit %d: %v", i, err)
		}
	}
}

// BenchmarkDecode is a second of a still desktop at 1080p and 60 Hz.
func BenchmarkDecode(b *testing.B) {
	desktop, err := frame.Load("../../docs/images/console.jpg")
	if err != nil {
		b.Fatal(err)
	}
	screen := frame.NewPicture(image.Pt(1920, 1080))
	frame.Paint(screen, frame.ToRGBA(desktop, desktop.Rect), screen.Rect)
	encoder, err := x264.New(screen.Rect.Max, 60)
	if err != nil {
		b.Skip(err)
	}
	defer encoder.Close()
	units := make([][]byte, 120)
	for i := range units {
		if units[i], err = encoder.Encode(screen); err != nil {
			b.Fatal(err)
		}
	}
	var decoder h264.Decoder
	defer decoder.Close()
	for b.Loop() {
		for _, unit := range units[60:] {
			if _, _, err := decoder.Decode(unit); err != nil {
				b.Fatal(err)
			}
		}
	}
}
