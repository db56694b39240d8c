package cut_test

import (
	"image"
	"image/color"
	"maps"
	"slices"
	"testing"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/scene"
)

// findsOnlyItself cuts an area of each drawing in the light theme. In the dark one, each must be found there and nowhere else.
func findsOnlyItself(t *testing.T, area image.Rectangle, drawings map[string]drawing) {
	t.Helper()
	names := slices.Sorted(maps.Keys(drawings))
	corner := func(i int) image.Point { return image.Pt(40+i%2*260, 50+i/2*130) }
	draw := func(th theme) *image.RGBA {
		c := screentest.NewCanvas(image.Pt(560, 130*len(names)/2+120), 1, th.paper)
		for i, name := range names {
			drawings[name](c, th, corner(i))
		}
		return c.RGBA
	}
	source, on := draw(light), scene.New(frame.FromImage(draw(dark)), nil)
	for i, name := range names {
		own := area.Add(corner(i))
		p := likenessOf(t, source, own)
		places, err := on.Likeness.Find(t.Context(), p, on.Bounds())
		if err != nil || len(places) != 1 || places[0].Doubt != "" || !places[0].Click.In(own) {
			t.Errorf("%s is at %v, and was found at %v: %v", name, own, places, err)
		}
		if likes := p.Options().Likeness.Likes; likes != nil {
			t.Errorf("%s is told from others only by their places, %v", name, likes)
		}
	}
}

func TestAColouredIconIsFoundInItsDarkVersion(t *testing.T) {
	blue, deep, pale := color.RGBA{20, 110, 170, 255}, color.RGBA{160, 40, 170, 255}, color.RGBA{212, 146, 216, 255}
	// Its lines are inverted, and its mark keeps its colour.
	indent := func(paint color.RGBA, mark image.Rectangle) drawing {
		return func(c *screentest.Canvas, th theme, at image.Point) {
			strokes(false, image.Rect(0, 0, 20, 2), image.Rect(0, 18, 20, 20))(c, th, at)
			c.Fill(mark.Add(at), paint)
		}
	}
	// Its outline and its filling swap their shades.
	disk := func(label image.Rectangle) drawing {
		return func(c *screentest.Canvas, th theme, at image.Point) {
			outline, filling := deep, pale
			if th == dark {
				outline, filling = pale, deep
			}
			c.Fill(image.Rect(0, 0, 20, 20).Add(at), outline)
			c.Fill(image.Rect(2, 2, 18, 18).Add(at), filling)
			c.Fill(label.Add(at), th.paper)
		}
	}
	findsOnlyItself(t, image.Rect(-2, -2, 22, 22), map[string]drawing{
		"indent": indent(blue, image.Rect(0, 6, 10, 14)), "outdent": indent(blue, image.Rect(10, 6, 20, 14)), "green indent": indent(color.RGBA{20, 130, 50, 255}, image.Rect(0, 6, 10, 14)),
		"disk": disk(image.Rect(5, 3, 15, 9)), "disk upside down": disk(image.Rect(5, 11, 15, 17)),
	})
}

func TestAButtonAFieldAndARowOfTheSameWordsAreToldApart(t *testing.T) {
	framed := func(frame image.Rectangle) drawing {
		return func(c *screentest.Canvas, th theme, at image.Point) {
			c.Box(frame.Add(at), th.faded, th.paper)
			c.Text(at, "Encrypt", th.ink)
		}
	}
	list := func(selected bool) drawing {
		return func(c *screentest.Canvas, th theme, at image.Point) {
			if selected {
				c.Fill(image.Rect(-8, -4, 180, 20).Add(at), th.hover)
			}
			for i, words := range []string{"Network", "Encrypt", "Private"} {
				c.Text(at.Add(image.Pt(0, 24*(i-1))), words, th.ink)
			}
		}
	}
	findsOnlyItself(t, image.Rect(-3, -1, 54, 19), map[string]drawing{
		"button": framed(image.Rect(-16, -7, 66, 23)), "field": framed(image.Rect(-8, -7, 150, 23)), "row": list(false), "selected row": list(true),
	})
}

func TestAnIconIsFoundOnABarThatOnlyOneThemeSetsOff(t *testing.T) {
	findsOnlyItself(t, image.Rect(-2, -2, 18, 18), map[string]drawing{"plus": func(c *screentest.Canvas, th theme, at image.Point) {
		if th == light {
			c.Fill(image.Rect(0, at.Y-12, c.Rect.Dx(), at.Y+28), grey(230))
		}
		c.Fill(image.Rect(0, 0, c.Rect.Dx(), at.Y-12), color.RGBA{0, 0, 0, 255})
		states["plus"](c, th, at)
	}})
}

func TestADarkIconIsFoundWhereADarkThemeAllButHidesIt(t *testing.T) {
	// Both themes have the same pixels.
	lines := func(starts ...int) drawing {
		return func(c *screentest.Canvas, _ theme, at image.Point) {
			for i, start := range starts {
				c.Fill(image.Rect(start, 5*i, start+12, 5*i+1).Add(at), grey(120))
				c.Fill(image.Rect(start, 5*i+1, start+12, 5*i+3).Add(at), grey(52))
			}
		}
	}
	findsOnlyItself(t, image.Rect(-2, -2, 20, 20), map[string]drawing{"left": lines(0, 6, 0, 0), "right": lines(6, 0, 6, 6), "mixed": lines(0, 6, 0, 6)})
}

func TestAButtonThatIsHeldDownIsToldByItsFrame(t *testing.T) {
	button := func(top, bottom uint8) drawing {
		return func(c *screentest.Canvas, th theme, at image.Point) {
			frame := image.Rect(-16, -7, 66, 23).Add(at)
			c.Box(frame, th.faded, th.paper)
			c.Fill(image.Rect(frame.Min.X, frame.Min.Y, frame.Max.X, frame.Min.Y+1), grey(top))
			c.Fill(image.Rect(frame.Min.X, frame.Max.Y-1, frame.Max.X, frame.Max.Y), grey(bottom))
			c.Text(at, "Encrypt", th.ink)
		}
	}
	findsOnlyItself(t, image.Rect(-3, -1, 54, 19), map[string]drawing{"raised": button(190, 90), "held": button(90, 190)})
}

func TestAnIconIsFoundOnItsButtonWhateverLiesFurtherOff(t *testing.T) {
	findsOnlyItself(t, image.Rect(-2, -2, 18, 18), map[string]drawing{"plus": func(c *screentest.Canvas, th theme, at image.Point) {
		panel, face := grey(225), th.paper
		if th == dark {
			panel, face = grey(56), grey(76)
		}
		c.Fill(image.Rect(0, at.Y-14, c.Rect.Dx(), at.Y+30), panel)
		c.Fill(image.Rect(0, at.Y-9, c.Rect.Dx(), at.Y+25), face)
		states["plus"](c, th, at)
	}})
}
