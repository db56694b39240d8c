package gadgets

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/lootrig/lootrig/frame"
)

func TestTabsAreTwinsWhateverTheirPageShows(t *testing.T) {
	for kind, turn := range map[class]func(r image.Rectangle) image.Rectangle{
		tab:       func(r image.Rectangle) image.Rectangle { return r },
		columnTab: func(r image.Rectangle) image.Rectangle { return image.Rect(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X) },
	} {
		picture := image.NewGray(image.Rect(0, 0, 200, 200))
		paint := func(r image.Rectangle, level uint8) {
			draw.Draw(picture, turn(r), image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
		}
		paint(picture.Rect, 230)
		paint(image.Rect(0, 50, 200, 51), 180)   // the edge of the page
		paint(image.Rect(120, 47, 180, 50), 100) // the mark of the third tab
		paint(image.Rect(0, 56, 60, 60), 40)     // something on the page, by the first
		var captions []image.Rectangle
		for x := 20; x < 180; x += 60 {
			paint(image.Rect(x+4, 22, x+7, 36), 30)
			captions = append(captions, turn(image.Rect(x, 22, x+14, 36)))
		}
		on := New(frame.FromImage(picture))
		if !on.areTwins(captions[0], captions[1], kind) || on.areTwins(captions[1], captions[2], kind) {
			t.Errorf("class %d: only the first two tabs are twins", kind)
		}
	}
}

func TestWordsAndLooksThatDisagreeLeaveADoubt(t *testing.T) {
	for _, c := range []struct {
		words    Ink
		disabled float64
		want     State
	}{
		{Ink{}, 0.01, On},
		{Ink{}, 0.5, Unclear},
		{Ink{}, 0.99, Off},
		{Ink{Greyed: true}, 0.01, Unclear},
		{Ink{Greyed: true}, 0.99, Unclear}, // all of the window may be grey
		{Ink{Faded: true}, 0.01, Unclear},
		{Ink{Faded: true}, 0.5, Off},
		{Ink{Greyed: true, Faded: true}, 0.01, Off},
		{Ink{Faded: true, Usual: true}, 0.5, Unclear},
	} {
		if got := c.words.weigh(c.disabled, brightWithWords); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestASwitchsMarkOverrulesTheNetwork(t *testing.T) {
	area := image.Rect(10, 10, 90, 36)
	grip := func(x int) []image.Rectangle {
		return []image.Rectangle{image.Rect(x-4, 19, x-3, 27), image.Rect(x, 19, x+1, 27), image.Rect(x+4, 19, x+5, 27)}
	}
	bar := append(grip(70), image.Rect(29, 18, 31, 28))
	ring := append(grip(30), image.Rect(65, 18, 75, 20), image.Rect(65, 26, 75, 28), image.Rect(65, 18, 67, 28), image.Rect(73, 18, 75, 28))
	for name, c := range map[string]struct {
		ink  []image.Rectangle
		on   float64
		want State
	}{
		"bar, taken for off": {bar, 0.01, Unclear},
		"bar, likely on":     {bar, 0.8, On},
		"ring, taken for on": {ring, 0.99, Unclear},
		"ring, likely off":   {ring, 0.2, Off},
		"no mark, in doubt":  {grip(30), 0.2, Unclear},
		"no mark, off":       {grip(30), 0.01, Off},
	} {
		picture := image.NewGray(image.Rect(0, 0, 100, 46))
		for _, r := range c.ink {
			draw.Draw(picture, r, image.White, image.Point{}, draw.Src)
		}
		if got, _ := New(frame.FromImage(picture)).switchState(area, opinion{states: [...]float64{1 - c.on, c.on, 0}}); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
