package liveview

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
)

func TestUpdatesCarryOnlyWhatChanged(t *testing.T) {
	picture := frame.NewPicture(image.Pt(643, 481))
	full, small := &encoder{}, &encoder{width: 160}
	expect := func(e *encoder, f *frame.Frame, header [4]uint16, size, white image.Point) {
		t.Helper()
		e.take(f)
		update, err := e.update(e.version - 1)
		if err != nil {
			t.Fatal(err)
		}
		var got [4]uint16
		reader := bytes.NewReader(update)
		if err := binary.Read(reader, binary.BigEndian, &got); err != nil || got != header {
			t.Fatalf("header %v (%v), want %v", got, err, header)
		}
		if !f.Signal {
			return
		}
		decoded, err := jpeg.Decode(reader)
		if err != nil || decoded.Bounds().Max != size {
			t.Fatalf("%v, %v; want %v", decoded.Bounds(), err, size)
		}
		if luma := color.GrayModel.Convert(decoded.At(white.X, white.Y)).(color.Gray).Y; (luma > 200) != (white != image.Point{}) {
			t.Errorf("luma at %v is %d", white, luma)
		}
	}
	f := frame.Of(picture, time.Now())
	expect(full, f, [4]uint16{643, 481, 0, 0}, f.Size, image.Point{})
	expect(small, f, [4]uint16{160, 120, 0, 0}, image.Pt(160, 120), image.Point{})

	f.Changed = []image.Rectangle{image.Rect(608, 448, 643, 481)}
	for y := 448; y < 481; y++ {
		copy(picture.Y[picture.YOffset(608, y):], bytes.Repeat([]byte{255}, 35))
	}
	expect(full, f, [4]uint16{643, 481, 608, 448}, image.Pt(35, 33), image.Pt(5, 5))
	expect(small, f, [4]uint16{160, 120, 0, 0}, image.Pt(160, 120), image.Pt(157, 117))

	f.Changed = nil
	if full.take(f) {
		t.Error("a still screen was sent again")
	}
	expect(full, &frame.Frame{}, [4]uint16{}, image.Point{}, image.Point{})
}
