package frame

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/bmp"
)

// quarters has four colours that every palette and depth can hold.
func quarters[T draw.Image](img T) T {
	colours := []color.RGBA{{255, 0, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}}
	bounds := img.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			img.Set(bounds.Min.X+x, bounds.Min.Y+y, colours[x/32+y/16*2])
		}
	}
	return img
}

var quartersRect = image.Rect(0, 0, 64, 32)

func encoded(t *testing.T, encode func(io.Writer, image.Image) error, img image.Image) []byte {
	var file bytes.Buffer
	if err := encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func encodeJPEG(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, nil) }

func expectQuarters(t *testing.T, name string, picture *image.YCbCr) {
	t.Helper()
	want := quarters(image.NewRGBA(quartersRect))
	if picture.Rect != quartersRect {
		t.Fatalf("%s: bounds %v", name, picture.Rect)
	}
	got := ToRGBA(picture, picture.Rect)
	for _, at := range []image.Point{{0, 0}, {63, 0}, {0, 31}, {63, 31}} {
		for i := got.PixOffset(at.X, at.Y); i < got.PixOffset(at.X+1, at.Y); i++ {
			if off := int(got.Pix[i]) - int(want.Pix[i]); off < -4 || off > 4 {
				t.Errorf("%s: %v is %v", name, at, got.At(at.X, at.Y))
			}
		}
	}
}

func TestEveryFormatGivesTheSamePicture(t *testing.T) {
	plain := quarters(image.NewRGBA(quartersRect))
	for name, data := range map[string][]byte{
		"png":         encoded(t, png.Encode, plain),
		"png 16 bits": encoded(t, png.Encode, quarters(image.NewNRGBA64(quartersRect))),
		"png palette": encoded(t, png.Encode, quarters(image.NewPaletted(quartersRect, palette.WebSafe))),
		"jpeg":        encoded(t, encodeJPEG, plain),
		"bmp":         encoded(t, bmp.Encode, plain),
		"gif":         encoded(t, func(w io.Writer, img image.Image) error { return gif.Encode(w, img, nil) }, plain),
	} {
		img, err := Decode(name, data)
		if err != nil {
			t.Fatal(err)
		}
		expectQuarters(t, name, FromImage(img))
		expectQuarters(t, name, FromImage(ToNRGBA(img)))
	}
	for _, name := range []string{"lossless.webp", "lossy.webp", "lossy-alpha.webp", "progressive.jpg", "interlaced.png"} {
		picture, err := Load("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		expectQuarters(t, name, picture)
	}
}

func TestPictureAwayFromTheOriginIsMovedThere(t *testing.T) {
	area := quartersRect.Add(image.Pt(5, 3))
	rgba, nrgba := image.NewRGBA(area.Inset(-3)).SubImage(area).(draw.Image), image.NewNRGBA(area.Inset(-3)).SubImage(area).(draw.Image)
	for _, img := range []image.Image{quarters(rgba), quarters(nrgba)} {
		expectQuarters(t, "direct", FromImage(img))
		expectQuarters(t, "copied", FromImage(ToNRGBA(img)))
	}
}

func TestBadPictureIsRefusedWithTheReason(t *testing.T) {
	plain := quarters(image.NewRGBA(quartersRect))
	good, photo := encoded(t, png.Encode, plain), encoded(t, encodeJPEG, plain)
	huge := bytes.Clone(good)
	binary.BigEndian.PutUint64(huge[16:], 30000<<32|30000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("<svg/>"), "not a PNG, JPEG"},
		{[]byte("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"},
		{good[:len(good)-20], "cut short"},
		{photo[:len(photo)-30], "cut short"},
		{huge, "30000x30000 is past the limit"},
	} {
		if _, err := Decode("shot", c.data); err == nil || !strings.HasPrefix(err.Error(), "shot: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestPaintChangesOnlyItsArea(t *testing.T) {
	src, picture := quarters(image.NewRGBA(quartersRect)), NewPicture(quartersRect.Max)
	area := image.Rect(3, 2, 200, 9)
	Paint(picture, src, area)
	for y := range 32 {
		for x := range 64 {
			want := color.YCbCr{Cb: 128, Cr: 128}
			if image.Pt(x, y).In(area) {
				want = color.YCbCrModel.Convert(src.At(x, y)).(color.YCbCr)
			}
			if got := picture.YCbCrAt(x, y); got != want {
				t.Fatalf("%d,%d is %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestMirrorCopiesAndReportsExactlyTheChangedTiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var mirror Mirror
	for mode := range 60 {
		bounds := image.Rect(0, 0, 1+random.IntN(150), 1+random.IntN(70))
		picture := image.NewYCbCr(bounds.Union(image.Rect(0, 0, random.IntN(170), 1)), image.YCbCrSubsampleRatio(mode%6)).SubImage(bounds).(*image.YCbCr)
		if first := mirror.Apply(Of(picture, time.Time{})); len(first.Changed) != 1 || first.Changed[0] != bounds {
			t.Fatalf("a new mode changed %v", first.Changed)
		}
		for range 10 {
			f, want := Of(picture, time.Time{}), map[image.Point]bool{}
			var exact []image.Rectangle
			for range random.IntN(6) {
				at := image.Pt(random.IntN(bounds.Max.X), random.IntN(bounds.Max.Y))
				*[]*byte{&picture.Y[picture.YOffset(at.X, at.Y)], &picture.Cb[picture.COffset(at.X, at.Y)], &picture.Cr[picture.COffset(at.X, at.Y)]}[random.IntN(3)]++
				want[at.Div(Tile)], exact = true, append(exact, image.Rect(0, 0, 1, 1).Add(at))
			}
			if random.IntN(2) == 0 {
				f.Changed = exact
			}
			got := mirror.Apply(f)
			for y := range bounds.Max.Y {
				for x := range bounds.Max.X {
					at, listed := image.Pt(x, y), 0
					for _, area := range got.Changed {
						if at.In(area) {
							listed++
						}
					}
					if got.Picture.YCbCrAt(x, y) != picture.YCbCrAt(x, y) || listed > 1 || (listed == 1) != want[at.Div(Tile)] {
						t.Fatalf("mode %d: %v is listed %d times in %v", mode, at, listed, got.Changed)
					}
				}
			}
		}
	}
}

func TestCloneOutlivesItsSource(t *testing.T) {
	f := Of(FromImage(quarters(image.NewRGBA(quartersRect))), time.Time{})
	clone := f.Clone()
	clear(f.Picture.Y)
	expectQuarters(t, "clone", clone.Picture)
}

func BenchmarkMirror(b *testing.B) {
	size := image.Pt(1920, 1080)
	for name, step := range map[string]int{"same": 1 << 30, "all-new": 7} {
		b.Run(name, func(b *testing.B) {
			frames := [2]*Frame{Of(NewPicture(size), time.Time{}), Of(NewPicture(size), time.Time{})}
			for i := 0; i < len(frames[1].Picture.Y); i += step {
				frames[1].Picture.Y[i], frames[1].Picture.Cb[i], frames[1].Picture.Cr[i] = 1, 1, 1
			}
			var mirror Mirror
			for i := 0; b.Loop(); i++ {
				mirror.Apply(frames[i%2])
			}
		})
	}
}

func BenchmarkPaint(b *testing.B) {
	src, dst := image.NewRGBA(image.Rect(0, 0, 1920, 1080)), NewPicture(image.Pt(1920, 1080))
	for b.Loop() {
		Paint(dst, src, src.Rect)
	}
}

func TestToRGBAIsExactWhereRowsRepeat(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		picture := image.NewYCbCr(image.Rect(0, 0, 203, 41), ratio)
		for range 12 {
			for _, plane := range [][]byte{picture.Y, picture.Cb, picture.Cr} {
				plane[random.IntN(len(plane))] = 200
			}
		}
		area := image.Rect(random.IntN(9), random.IntN(9), 203, 41)
		want := image.NewRGBA(area)
		draw.Draw(want, area, picture, area.Min, draw.Src)
		if !bytes.Equal(ToRGBA(picture, area).Pix, want.Pix) {
			t.Errorf("%v differs", ratio)
		}
	}
}
