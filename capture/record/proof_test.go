package record_test

import (
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/lootrig/lootrig/capture/capturetest" //nolint:revive // the tests read as what a person does
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/scene"
)

// Each icon tells whether a pixel of its square of 16 is ink.
var (
	diamond  = func(x, y int) bool { return max(x-8, 7-x)+max(y-8, 7-y) < 8 }
	triangle = func(x, y int) bool { return max(x-8, 7-x) <= y/2 }
	nothing  = func(int, int) bool { return false }
	stairs   = func(x, y int) bool { return x/4 >= (15-y)/4 }
)

func drawToolBar(c *screentest.Canvas, ink color.Color, icons ...func(x, y int) bool) {
	for i, inked := range icons {
		for n := range 16 * 16 {
			if inked(n%16, n/16) {
				c.Fill(image.Rect(0, 0, 1, 1).Add(image.Pt(100+22*i+n%16, 100+n/16)), ink)
			}
		}
	}
}

// outline is an icon as a theme draws it that fills nothing.
func outline(inked func(x, y int) bool) func(x, y int) bool {
	return func(x, y int) bool {
		return inked(x, y) && (min(x, y) == 0 || max(x, y) == 15 || !inked(x-1, y) || !inked(x+1, y) || !inked(x, y-1) || !inked(x, y+1))
	}
}

// clickOnToolBar records one click on a row of icons, 22 pixels apart from 100,100 on. The ninth has a darker ground.
func clickOnToolBar(t *testing.T, at image.Point, icons ...func(x, y int) bool) (r recording, screen *frame.Frame) {
	d := newDrawn(t)
	d.Fill(d.Rect, screentest.Grey(240))
	d.Fill(image.Rect(265, 90, 303, 126), screentest.Grey(200))
	drawToolBar(d.Canvas, color.Black, icons...)
	d.show(look)
	d.click(at, hid.LeftButton)
	screen = frame.Of(frame.FromImage(d.RGBA), time.Time{})
	d.Text(image.Pt(400, 400), "The letter was sent", color.Black)
	d.show(look)
	return d.save(), screen
}

func TestAClickOnAToolBarTakesItsOwnIconAlone(t *testing.T) {
	t.Parallel()
	for i := range 3 {
		own := image.Rect(0, 0, 16, 16).Add(image.Pt(100+22*i, 100))
		r, screen := clickOnToolBar(t, own.Min.Add(image.Pt(9, 10)), diamond, triangle, stairs)
		icon, err := patterns.Load(filepath.Join(filepath.Dir(r.Path), "patterns", "icon.png"))
		Must(t, err)
		found := patterns.Find(icon, screen)
		if len(found) != 1 || !found[0].Rect.In(own.Inset(-3)) || !found[0].Click.In(own) || !icon.HasLikeness() || len(r.Warnings) > 0 {
			t.Errorf("icon %d is at %v; %v", i, found, r.Warnings)
		}
	}
}

func TestAnIconThatIsRedrawnIsFoundByItsRow(t *testing.T) {
	t.Parallel()
	type icons = []func(x, y int) bool
	r, _ := clickOnToolBar(t, image.Pt(130, 110), diamond, triangle, stairs)
	r.has(t, `Mouse.Click(Pattern("icon").Among(Pattern("row")))`)
	icon, err := patterns.Load(filepath.Join(filepath.Dir(r.Path), "patterns", "icon.png"))
	Must(t, err)
	row, err := patterns.Load(filepath.Join(filepath.Dir(r.Path), "patterns", "row.png"))
	Must(t, err)
	target := locate.Picture(icon).Among(row).OrAlike(func(*patterns.Pattern) bool { return true })
	redrawn := icons{outline(diamond), outline(triangle), outline(stairs)}
	for name, c := range map[string]struct {
		scale float64
		paper uint8
		icons icons
		found bool
	}{
		"dark":                     {1, 40, redrawn, true},
		"at 200%":                  {2, 240, redrawn, true},
		"in the look that it had":  {1, 240, redrawn, false},
		"dark, without it":         {1, 40, icons{redrawn[0], nothing, redrawn[2]}, false},
		"dark, with another there": {1, 40, icons{redrawn[0], redrawn[2], redrawn[2]}, false},
	} {
		screen := screentest.NewCanvas(image.Pt(320, 240), c.scale, screentest.Grey(c.paper))
		drawToolBar(screen, screentest.Grey(255-c.paper), c.icons...)
		answers, err := locate.Find(t.Context(), scene.New(frame.FromImage(screen.RGBA), nil), target)
		Must(t, err)
		own := image.Rectangle{screen.Scaled(image.Pt(122, 100)), screen.Scaled(image.Pt(138, 116))}
		if places := answers[0].Places; c.found != (len(places) > 0) || c.found && (len(places) > 1 || !places[0].Click.In(own)) {
			t.Errorf("%s, it is at %v", name, places)
		}
	}
}

func TestAnIconBeyondTheEdgeOfTheClickedGadgetIsNotItsTarget(t *testing.T) {
	t.Parallel()
	half := func(x, y int) bool { return x < 8 && triangle(x, y) }
	r, screen := clickOnToolBar(t, image.Pt(268, 108), nothing, nothing, nothing, nothing, nothing, nothing, nothing, half)
	icon, err := patterns.Load(filepath.Join(filepath.Dir(r.Path), "patterns", "icon.png"))
	Must(t, err)
	if found := patterns.Find(icon, screen); len(found) != 1 || found[0].Click.X < 265 {
		t.Errorf("the replay would click %v", found)
	}
}

func TestAStepThatCannotBeProvedIsMarkedAndReported(t *testing.T) {
	t.Parallel()
	r, _ := clickOnToolBar(t, image.Pt(300, 300))
	if r.has(t, "// Not proved: ", "Point(300, 300)"); len(r.Warnings) != 1 || !strings.HasPrefix(r.Warnings[0], "step 1 ") {
		t.Error(r.Warnings)
	}
}

func TestAnIconThatOnlyItsGroundTellsFromAnotherStaysExact(t *testing.T) {
	t.Parallel()
	r, _ := clickOnToolBar(t, image.Pt(108, 108), diamond, nothing, nothing, nothing, nothing, nothing, nothing, nothing, diamond)
	if r.has(t, ".Exactly()", "only in this font, scale and theme"); len(r.Warnings) != 1 {
		t.Error(r.Warnings)
	}
}
