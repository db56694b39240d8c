package shapes_test

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene/shapes"
)

// panel is a filled rectangle with a line around it.
type panel struct {
	image.Rectangle
	line, fill uint8
}

func paint(panels ...panel) *image.YCbCr {
	picture := image.NewGray(image.Rect(0, 0, 640, 480))
	for _, p := range panels {
		draw.Draw(picture, p.Rectangle, image.NewUniform(color.Gray{p.line}), image.Point{}, draw.Src)
		draw.Draw(picture, p.Inset(1), image.NewUniform(color.Gray{p.fill}), image.Point{}, draw.Src)
	}
	return frame.FromImage(picture)
}

func TestAMenuIsFoundByWhatItChanges(t *testing.T) {
	window, list := panel{image.Rect(10, 10, 630, 470), 90, 240}, panel{image.Rect(14, 90, 400, 440), 180, 255}
	title, lit := image.Rect(20, 34, 54, 54), panel{image.Rect(16, 32, 58, 56), 120, 120}
	menu, submenu := panel{image.Rect(16, 56, 300, 400), 160, 255}, panel{image.Rect(299, 200, 460, 250), 160, 255}
	short, wide := panel{image.Rect(16, 56, 150, 150), 160, 255}, panel{image.Rect(148, 125, 500, 400), 160, 255}
	strip, terminal := panel{image.Rect(12, 56, 628, 110), 160, 255}, panel{image.Rect(12, 100, 628, 468), 0, 0}
	ringed := panel{terminal.Rectangle, 120, 0}
	row, litRow := image.Rect(16, 206, 300, 218), panel{image.Rect(17, 200, 299, 225), 120, 120}
	for name, c := range map[string]struct {
		before, after *image.YCbCr
		anchor, want  image.Rectangle
	}{
		"in line with its title": {paint(window, list), paint(window, list, lit, menu), title, menu.Rectangle},
		"white on white":         {paint(window, list, menu), paint(window, list, menu, litRow, submenu), row, submenu.Rectangle},
		"over white and black":   {paint(window, strip, terminal), paint(window, strip, terminal, lit, menu), title, menu.Rectangle},
		"as a focus ring goes":   {paint(window, strip, ringed), paint(window, strip, terminal, lit, menu), title, menu.Rectangle},
		"with a wide submenu":    {paint(window, list), paint(window, list, lit, short, wide), title, short.Rectangle},
		"only the title is lit":  {paint(window, list), paint(window, list, lit), title, image.Rectangle{}},
		"a pane changes colour":  {paint(window, menu), paint(window, panel{menu.Rectangle, 140, 220}), title, image.Rectangle{}},
	} {
		if got, found := shapes.PoppedUp(c.before, c.after, c.anchor); found == c.want.Empty() || found && !shapes.Alike(got, c.want) {
			t.Errorf("%s: %v, %v", name, got, found)
		}
	}
}

func TestABoxIsFoundWhoseInnerEdgeIsBroken(t *testing.T) {
	window, box := panel{image.Rect(10, 10, 630, 470), 90, 240}, panel{image.Rect(40, 40, 600, 400), 180, 240}
	headings, rows := panel{image.Rect(42, 42, 560, 80), 253, 253}, panel{image.Rect(42, 80, 599, 399), 255, 255}
	if got, _ := shapes.LargestBox(paint(window, box, headings, rows), window.Rectangle); !shapes.Alike(got, box.Rectangle) {
		t.Error(got)
	}
}
