package correct

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
)

var vga = image.Pt(640, 480)

// writing is a ground that shades from top to bottom, with fine strokes in some areas.
func writing(size image.Point, top, bottom int, areas ...image.Rectangle) *image.YCbCr {
	picture := frame.NewPicture(size)
	for i := range picture.Y {
		at := image.Pt(i%size.X, i/size.X)
		if picture.Y[i] = uint8(top + (bottom-top)*at.Y/size.Y); at.X%5 == 0 && slices.ContainsFunc(areas, at.In) {
			picture.Y[i] = 230
		}
	}
	return picture
}

var logo, caption, taskBar = image.Rect(160, 120, 480, 360), image.Rect(10, 10, 110, 24), image.Rect(0, 460, 640, 480)

func lines(count int) (areas []image.Rectangle) {
	for i := range count {
		areas = append(areas, image.Rect(200, 100+16*i, 400, 110+16*i))
	}
	return areas
}

func TestPicturesThatAGrabberMayHaveMadeUp(t *testing.T) {
	for name, c := range map[string]struct {
		picture *image.YCbCr
		want    bool
	}{
		"black":                 {writing(vga, 0, 0), true},
		"a compressed logo":     {compressed(t, writing(vga, 16, 16, logo), 30), true},
		"a logo on a gradient":  {writing(vga, 0, 160, logo, caption), true},
		"a test card":           {colourBars(vga, usualBars, 0, 191, image.Rect(0, 320, 640, 480)), true},
		"smaller than the grid": {frame.NewPicture(image.Pt(1, 1)), true},
		"three lines":           {writing(vga, 0, 0, lines(3)...), true},
		"a menu":                {compressed(t, writing(vga, 0, 0, lines(6)...), 60), false},
		"a task bar":            {writing(vga, 40, 40, taskBar), false},
		"a console":             {writing(vga, 0, 0, image.Rect(0, 0, 240, 48)), false},
	} {
		if got := mayBeOwn(c.picture); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestAPlainPictureIsSuspectUntilTheGrabbersOwnIsKnownAtItsSize(t *testing.T) {
	plain, busy, small := writing(vga, 0, 0, caption), writing(vga, 0, 0, taskBar), vga.Div(2)
	var video playback
	// One busy frame may be the grabber's own with a wrong byte in it.
	for i, picture := range []*image.YCbCr{plain, plain, plain, busy, plain, busy, busy} {
		video = append(video, frame.Of(picture, time.Now().Add(time.Duration(i)*lockTime*2/3)))
	}
	doubted, trusted := []bool{true, true, true, true, false}, make([]bool, 5)
	for name, c := range map[string]struct {
		known *image.YCbCr
		want  []bool
	}{
		"unknown":              {nil, doubted},
		"known":                {writing(vga, 0, 0, logo), trusted},
		"at another size":      {writing(small, 0, 0), doubted},
		"bars at another size": {colourBars(small, usualBars, 0, 255), trusted},
	} {
		var got []bool
		_ = Calibration{NoSignal: c.known}.Source(video).Stream(t.Context(), func(f *frame.Frame) { got = append(got, f.Suspect) })
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: suspect is %v", name, got)
		}
	}
}

func TestAPlainPictureIsTrustedOncePartOfItHasChanged(t *testing.T) {
	caret := image.Rect(300, 400, 310, 412)
	pictures := map[rune]*image.YCbCr{
		'p': writing(vga, 0, 0, caption), 'c': writing(vga, 0, 0, caption, caret), 'b': writing(vga, 0, 0),
		'l': writing(vga, 0, 0, logo), 's': writing(vga, 0, 0, logo, caret), 't': writing(vga, 0, 0, logo, caption, caret),
		'w': writing(vga, 0, 0, logo, caption),
	}
	for name, c := range map[string]struct {
		frames  string
		suspect bool
	}{
		"a prompt":                  {"pppppppp", true},
		"whose caret blinks":        {"ppppcccccp", false},
		"and then black":            {"ppppcccccb", true},
		"and then a logo, torn":     {"ppppccccctllllll", true},
		"a logo whose words blink":  {"llllwwwwllllwwwwllllwwww", true},
		"a logo, words, a caret":    {"llllwwwwttttt", false},
		"a logo with spoilt frames": {"llllsllllllslslllll", true},
	} {
		var video playback
		for i, picture := range c.frames {
			video = append(video, frame.Of(pictures[picture], time.Now().Add(time.Duration(i)*lockTime*2/3)))
		}
		suspect := !c.suspect
		_ = Calibration{}.Source(video).Stream(t.Context(), func(f *frame.Frame) { suspect = f.Suspect })
		if suspect != c.suspect {
			t.Errorf("%s: suspect is %v", name, suspect)
		}
	}
}

func BenchmarkPlain(b *testing.B) {
	picture := frame.NewPicture(image.Pt(1920, 1080))
	for b.Loop() {
		mayBeOwn(picture)
	}
}
