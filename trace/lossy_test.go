package trace

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/patterns/screentest"
)

// player is a desktop with a window in which a grainy picture pans.
type player struct {
	screen, photo *image.YCbCr
	window        image.Rectangle
}

func newPlayer(size image.Point, window image.Rectangle) *player {
	canvas := screentest.NewCanvas(window.Size().Add(image.Pt(128, 0)), 1, screentest.Grey(0))
	canvas.Photo(canvas.Rect, 1)
	return &player{frame.FromImage(screentest.Desktop(size, 1)), frame.FromImage(canvas.RGBA), window}
}

func (p *player) frame(i int) *frame.Frame {
	from := image.Rectangle{Max: p.window.Size()}.Add(image.Pt(i*7%128, 0))
	frame.PastePixels(p.screen, frame.AppendPixels(nil, p.photo, from), p.window)
	return frame.Of(p.screen, time.Now())
}

func samePixels(a, b *image.YCbCr, area image.Rectangle) bool {
	return bytes.Equal(frame.AppendPixels(nil, a, area), frame.AppendPixels(nil, b, area))
}

func meanError(a, b *image.YCbCr, area image.Rectangle) (mean float64) {
	first, second := frame.AppendPixels(nil, a, area), frame.AppendPixels(nil, b, area)
	for i := range first {
		mean += math.Abs(float64(first[i])-float64(second[i])) / float64(len(first))
	}
	return mean
}

const (
	playedFrames, decisiveFrame, lookedFrame = 50, 21, 33
	framePeriod                              = 40 * time.Millisecond
)

var playerSize, playerWindow = image.Pt(330, 250), image.Rect(32, 64, 272, 224)

// checkPlayed holds a trace of the player against what that showed.
func checkPlayed(t *testing.T, path string) {
	t.Helper()
	p, film := newPlayer(playerSize, playerWindow), OpenFilm(path, "pc")
	defer film.Close()
	whole, lossy := p.screen.Rect, 0
	for at, more := film.Next(); more; at, more = film.Next() {
		got, want := film.At(at).Picture, p.frame(min(int(at/framePeriod), playedFrames-1)).Picture
		if !samePixels(got, want, whole) {
			lossy++
		}
		if off := meanError(got, want, playerWindow); off > 4 || !samePixels(got, want, image.Rect(0, 0, playerSize.X, playerWindow.Min.Y)) {
			t.Errorf("at %v the film is off by %.1f levels, or the still part is not exact", at, off)
		}
	}
	if lossy < 10 || film.Err() != nil {
		t.Errorf("%d frames were lossy (%v)", lossy, film.Err())
	}
	for _, i := range []int{0, decisiveFrame, lookedFrame, playedFrames - 1} {
		if !samePixels(film.At(time.Duration(i)*framePeriod).Picture, p.frame(i).Picture, whole) {
			t.Errorf("frame %d is not exact", i)
		}
	}
}

func TestAPlayingFilmIsLossyButForItsDecisiveAndLastPictures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, path := newTrace(t)
		camera, p := w.Camera("pc"), newPlayer(playerSize, playerWindow)
		var mirror frame.Mirror
		for i := range playedFrames {
			f := mirror.Apply(p.frame(i))
			f.Decisive = i == decisiveFrame
			camera.Frame(f)
			if i == lookedFrame {
				camera.Event(kernel.Event{Kind: kernel.EventLook})
			}
			time.Sleep(framePeriod)
		}
		time.Sleep(time.Second)
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		checkPlayed(t, path)

		var merged bytes.Buffer
		written, _ := os.ReadFile(path)
		if err := Merge(&merged, []Part{{Path: path}}); err != nil || merged.Len() > len(written)*11/10 {
			t.Errorf("merging made %d bytes of %d (%v)", merged.Len(), len(written), err)
		}
	})
}

// The sample was written by the first release of version 2, and must never be replaced.
func TestVersion2Opens(t *testing.T) {
	film := OpenFilm("testdata/v2.trace", "pc")
	defer film.Close()
	frames := 0
	for at, more := film.Next(); more; at, more = film.Next() {
		if frames++; film.At(at).Size != playerSize {
			t.Fatalf("at %v the screen is %v", at, film.At(at).Size)
		}
	}
	// The picture has panned by a known distance between two lossy frames.
	first := film.At(5 * framePeriod)
	earlier, shift := first.Clone(), 7*int((film.ahead.At-film.shownAt)/framePeriod)
	later := film.At(film.ahead.At).Picture
	moved := playerWindow.Inset(48)
	frame.PastePixels(earlier.Picture, frame.AppendPixels(nil, earlier.Picture, moved.Add(image.Pt(shift, 0))), moved)
	if off := meanError(earlier.Picture, later, moved); frames < 15 || shift == 0 || off > 4 || film.Err() != nil {
		t.Errorf("%d frames, off by %.1f levels after a shift of %d (%v)", frames, off, shift, film.Err())
	}
}

func TestMotionThatEndsUnderNoiseComesToRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, path := newTrace(t)
		camera, p := w.Camera("pc"), newPlayer(playerSize, playerWindow)
		for i := range 50 {
			f := p.frame(min(i, 10))
			f.Picture.Y[0] ^= 1
			camera.Frame(f)
			time.Sleep(framePeriod)
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		film := OpenFilm(path, "pc")
		defer film.Close()
		if !samePixels(film.At(time.Hour).Picture, p.screen, playerWindow) {
			t.Error("the last picture is not exact")
		}
	})
}

func TestEvidenceIsAnExactPNG(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		size := image.Pt(1+random.IntN(70), 1+random.IntN(9))
		picture := image.NewNRGBA(image.Rectangle{Max: size.Add(image.Pt(3, 2))})
		for i := range picture.Pix {
			picture.Pix[i] = byte(random.Uint32()) | byte(i%4/3*255)
			if row := i / picture.Stride; row%3 == 1 {
				picture.Pix[i] = picture.Pix[i-picture.Stride]
			}
		}
		picture.Pix[len(picture.Pix)-1] -= byte(random.IntN(2))
		part := picture.SubImage(image.Rectangle{image.Pt(3, 2), picture.Rect.Max})
		var file bytes.Buffer
		if err := EncodePNG(&file, part); err != nil {
			t.Fatal(err)
		}
		read, err := png.Decode(&file)
		if err != nil || !bytes.Equal(frame.ToNRGBA(read).Pix, frame.ToNRGBA(part).Pix) {
			t.Fatalf("%v differs (%v)", size, err)
		}
	}
}
