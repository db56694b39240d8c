package shapes_test

import (
	"image"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/scene/shapes"
)

// menuBar has two titles, of which the first is lit.
func menuBar() (c *screentest.Canvas, lit image.Rectangle) {
	c, lit = screentest.NewCanvas(image.Pt(400, 200), 1, screentest.Grey(240)), image.Rect(60, 38, 118, 66)
	c.Fill(lit, screentest.Grey(120))
	c.Text(image.Pt(66, 44), "Format", screentest.Grey(255))
	c.Text(image.Pt(122, 44), "Tools", screentest.Grey(0))
	return c, lit
}

func TestTheWordsUnderThePointerEndWithTheirHighlight(t *testing.T) {
	c, lit := menuBar()
	tip := image.Pt(89, 50)
	for depth := range 16 {
		c.Fill(image.Rect(-1, depth, min(depth, 10)+2, depth+1).Add(tip), screentest.Grey(255))
		c.Fill(image.Rect(0, depth, min(depth, 10)+1, depth+1).Add(tip), screentest.Grey(0))
	}
	if line, found := shapes.UnderPointer(frame.FromImage(c.RGBA), tip); !found || line.Min.X <= lit.Min.X || line.Max.X >= lit.Max.X {
		t.Errorf("the pointer hides %v", line)
	}
}

func TestALettersStemIsNoIBeam(t *testing.T) {
	c, _ := menuBar()
	tip := image.Pt(162, 52)
	c.Fill(image.Rect(0, -8, 2, 8).Add(tip), screentest.Grey(0))
	if line, found := shapes.UnderPointer(frame.FromImage(c.RGBA), tip); found {
		t.Errorf("a stem hides %v", line)
	}
	for _, y := range []int{-9, 8} {
		c.Fill(image.Rect(-3, y, 5, y+1).Add(tip), screentest.Grey(0))
	}
	if _, found := shapes.UnderPointer(frame.FromImage(c.RGBA), tip); !found {
		t.Error("an I-beam hides nothing")
	}
}
