package cut_test

import (
	"errors"
	"image"
	"image/color"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/likeness"
)

// theme is the colours of a look.
type theme struct{ paper, ink, faded, hover, accent color.RGBA }

var (
	grey              = screentest.Grey
	light             = theme{grey(246), grey(30), grey(150), grey(218), color.RGBA{53, 132, 228, 255}}
	dark              = theme{grey(45), grey(240), grey(130), grey(75), color.RGBA{30, 100, 200, 255}}
	green, red, amber = color.RGBA{40, 170, 70, 255}, color.RGBA{220, 40, 40, 255}, color.RGBA{230, 160, 20, 255}
	rowOf             = func(at image.Point) image.Rectangle { return image.Rect(-8, -6, 180, 22).Add(at) }
)

type drawing func(c *screentest.Canvas, th theme, at image.Point)

func words(text string) drawing {
	return func(c *screentest.Canvas, th theme, at image.Point) { c.Text(at, text, th.ink) }
}

func tickBox(ticked, faded bool) drawing {
	return func(c *screentest.Canvas, th theme, at image.Point) {
		ink := map[bool]color.RGBA{false: th.ink, true: th.faded}[faded]
		c.TickBox(at.Add(image.Pt(0, 1)), ticked, ink, th.paper)
		c.Text(at.Add(image.Pt(24, 0)), "Encrypt", ink)
	}
}

func lamp(paint color.RGBA, text string) drawing {
	return func(c *screentest.Canvas, th theme, at image.Point) {
		c.Lamp(at.Add(image.Pt(2, 2)), paint)
		c.Text(at.Add(image.Pt(24, 0)), text, th.ink)
	}
}

func strokes(faded bool, bars ...image.Rectangle) drawing {
	return func(c *screentest.Canvas, th theme, at image.Point) {
		for _, bar := range bars {
			c.Fill(bar.Add(at), map[bool]color.RGBA{false: th.ink, true: th.faded}[faded])
		}
	}
}

// ringed draws a sign, given in pixels from its middle, within a ring that is most of the ink.
func ringed(sign func(x, y float64) bool) drawing {
	const fine, radius = 8, 9
	ink := image.NewAlpha(image.Rect(-radius*fine, -radius*fine, radius*fine, radius*fine))
	for i := range ink.Pix {
		x, y := (float64(i%ink.Stride)+0.5)/fine-radius, (float64(i/ink.Stride)+0.5)/fine-radius
		if away := math.Hypot(x, y); away < radius && (away > radius-1.8 || away < 4.5 && sign(x, y)) {
			ink.Pix[i] = 255
		}
	}
	return func(c *screentest.Canvas, th theme, at image.Point) {
		scaled := image.NewAlpha(image.Rectangle{c.Scaled(at.Sub(image.Pt(0, 1))), c.Scaled(at.Add(image.Pt(2*radius, 2*radius-1)))})
		draw.BiLinear.Scale(scaled, scaled.Rect, ink, ink.Rect, draw.Src, nil)
		draw.DrawMask(c.RGBA, scaled.Rect, image.NewUniform(th.ink), image.Point{}, scaled, scaled.Rect.Min, draw.Over)
	}
}

// marked is an icon with one small mark in colour.
func marked(paint color.RGBA) drawing {
	return func(c *screentest.Canvas, th theme, at image.Point) {
		strokes(false, image.Rect(0, 0, 20, 2), image.Rect(0, 0, 2, 20), image.Rect(0, 18, 20, 20))(c, th, at)
		c.Fill(image.Rect(16, 6, 20, 14).Add(at), paint)
	}
}

// tile is an icon of several colours, which no theme changes.
func tile(paint color.RGBA) drawing {
	return func(c *screentest.Canvas, _ theme, at image.Point) {
		c.Fill(image.Rect(0, 0, 16, 16).Add(at), paint)
		c.Fill(image.Rect(4, 4, 12, 8).Add(at), grey(255))
		c.Fill(image.Rect(4, 10, 8, 14).Add(at), grey(70))
	}
}

func coloured(text string, ink color.RGBA) drawing {
	return func(c *screentest.Canvas, _ theme, at image.Point) { c.Text(at, text, ink) }
}

var across, down = image.Rect(1, 7, 15, 9), image.Rect(7, 1, 9, 15)

// states are things that differ from one another in little, and in meaning.
var states = map[string]drawing{
	"connected": words("connected"), "Not connected": words("Not connected"), "3 errors": words("3 errors"), "8 errors": words("8 errors"),
	"Save": words("Save"), "Save As": words("Save As"), "Total 120": words("Total 120"), "Total -120": words("Total -120"),
	"greyed Save": func(c *screentest.Canvas, th theme, at image.Point) { c.Text(at, "Save", th.faded) },
	"Backup":      words("Backup"), "green Backup": coloured("Backup", green), "red Backup": coloured("Backup", red),
	"Pictures": words("Pictures"),
	"selected Pictures": func(c *screentest.Canvas, th theme, at image.Point) {
		c.Fill(rowOf(at), th.accent)
		c.Text(at, "Pictures", color.White)
	},
	"shaded Pictures": func(c *screentest.Canvas, th theme, at image.Point) {
		c.Fill(rowOf(at), th.hover)
		c.Text(at, "Pictures", th.ink)
	},
	"ticked": tickBox(true, false), "clear": tickBox(false, false), "greyed tick": tickBox(true, true),
	"green link": lamp(green, "Link"), "red link": lamp(red, "Link"), "amber link": lamp(amber, "Link"),
	"plus": strokes(false, across, down), "greyed plus": strokes(true, across, down), "minus": strokes(false, across),
	"ringed plus":  ringed(func(x, y float64) bool { return min(math.Abs(x), math.Abs(y)) < 1 }),
	"ringed cross": ringed(func(x, y float64) bool { return math.Abs(math.Abs(x)-math.Abs(y)) < 1.3 }),
	"ringed slash": ringed(func(x, y float64) bool { return math.Abs(x+y) < 2 }),
	"ringed left":  ringed(func(x, y float64) bool { return x < 2 && math.Abs(y) < x+3 }),
	"ringed right": ringed(func(x, y float64) bool { return x > -2 && math.Abs(y) < 3-x }),
	"divide":       strokes(false, across, image.Rect(7, 2, 9, 4), image.Rect(7, 12, 9, 14)),
	"download":     strokes(false, image.Rect(1, 13, 15, 15), image.Rect(7, 0, 9, 7), image.Rect(4, 7, 12, 9)),
	"red mark":     marked(red), "amber mark": marked(amber),
	"green tile": tile(green), "red tile": tile(red),
	"pause": strokes(false, image.Rect(3, 2, 7, 14), image.Rect(9, 2, 13, 14)), "stop": strokes(false, image.Rect(3, 3, 13, 13)),
}

// panel draws every state, and returns the place of each.
func panel(th theme, scale float64) (*image.RGBA, map[string]image.Rectangle) {
	c, places := screentest.NewCanvas(image.Pt(int(680*scale), int(920*scale)), scale, th.paper), map[string]image.Rectangle{}
	for i, name := range slices.Sorted(maps.Keys(states)) {
		at := image.Pt(40+i%3*220, 50+i/3*66)
		states[name](c, th, at)
		places[name] = image.Rectangle{c.Scaled(at.Sub(image.Pt(4, 3))), c.Scaled(at.Add(image.Pt(100, 19)))}
	}
	return c.RGBA, places
}

func TestLikenessFindsEachStateInOtherLooksAndNeverAnother(t *testing.T) {
	source, cutAt := panel(light, 1)
	screen, alike := cut.Read(frame.FromImage(source)), map[string]*patterns.Pattern{}
	for name, place := range cutAt {
		c, err := screen.Areas(nil, place)
		if err == nil {
			c, err = c.Alike(t.Context())
		}
		if err != nil {
			t.Logf("%s: %v", name, err)
			continue
		}
		alike[name] = c.Pattern
	}
	asked, found := 0, 0
	for _, look := range []struct {
		theme
		scale, stretch float64
	}{{light, 1, 1}, {dark, 1, 1}, {light, 1.25, 1}, {dark, 2, 1}, {light, 1.5, 4.0 / 3}} {
		picture, places := panel(look.theme, look.scale)
		wide := image.NewRGBA(image.Rect(0, 0, int(float64(picture.Rect.Dx())*look.stretch), picture.Rect.Dy()))
		draw.BiLinear.Scale(wide, wide.Rect, picture, picture.Rect, draw.Src, nil)
		for chain, spoil := range map[string]screentest.Spoil{"clean": screentest.Clean, "JPEG": screentest.JPEG(85)} {
			on := scene.New(frame.FromImage(spoil(wide)), nil)
			asked += len(states)
			for name, p := range alike {
				matches, err := on.Likeness.Find(t.Context(), p, on.Bounds())
				if err != nil {
					t.Fatal(err)
				}
				matches = slices.DeleteFunc(matches, func(m likeness.Place) bool { return m.Doubt != "" })
				for _, m := range matches {
					if at := image.Pt(int(float64(m.Click.X)/look.stretch), m.Click.Y); !at.In(places[name]) {
						t.Errorf("%s was taken to be at %v, at %v through %s", name, m.Rect, look, chain)
					}
				}
				found += min(len(matches), 1)
				if len(matches) == 0 {
					t.Logf("%s was missed at %v through %s", name, look, chain)
				}
			}
		}
	}
	t.Logf("%d of %d found", found, asked)
	if 100*found < 85*asked {
		t.Error("that is too few")
	}
}

func TestACutStaysExactWhereLikenessWouldBeUnsafe(t *testing.T) {
	draw := func(also drawing) *cut.Screen {
		c := screentest.NewCanvas(image.Pt(400, 200), 1, light.paper)
		c.Text(image.Pt(40, 40), "Finished", light.ink)
		also(c, light, image.Pt(40, 120))
		return cut.Read(frame.FromImage(c.RGBA))
	}
	otherwise := func(c *screentest.Canvas, _ theme, at image.Point) {
		for i := range 4 {
			bolder(c, at.Add(image.Pt(85*i, 0)))
		}
	}
	plain, area := draw(words("")), image.Rect(36, 37, 100, 59)
	before := screentest.NewCanvas(image.Pt(400, 200), 1.25, light.paper)
	before.Text(image.Pt(40, 40), "Finished", light.ink)
	for reason, c := range map[string]struct {
		screen, unlike *cut.Screen
		click          *image.Point
	}{
		"its like is also at":      {screen: draw(otherwise)},
		"before the step":          {screen: plain, unlike: cut.Read(frame.FromImage(before.RGBA))},
		"something lies over":      {screen: plain.Under(image.Rect(84, 30, 120, 60))},
		"click point is away from": {screen: plain, click: &image.Point{300, 48}},
	} {
		made, err := c.screen.Areas(c.click, area)
		if err != nil {
			t.Fatal(err)
		}
		made.Unlike = c.unlike
		if made, err = made.Alike(t.Context()); !errors.Is(err, likeness.ErrUnsuited) || !strings.Contains(err.Error(), reason) || made.HasLikeness() {
			t.Errorf("%s: %v", reason, err)
		}
	}
}

func bolder(c *screentest.Canvas, at image.Point) {
	c.Text(at, "Finished", color.RGBA{0, 0, 0, 255})
	c.Text(at.Add(image.Pt(1, 0)), "Finished", grey(90))
}

func TestACutIsToldFromItsLikeByWhereThatLies(t *testing.T) {
	own, like := image.Pt(40, 40), image.Pt(200, 120)
	draw := func(scale float64, own, like []image.Point) *image.YCbCr {
		c := screentest.NewCanvas(image.Pt(640, 400), scale, light.paper)
		for _, at := range own {
			c.Text(at, "Finished", light.ink)
		}
		for _, at := range like {
			bolder(c, at)
		}
		return frame.FromImage(c.RGBA)
	}
	made, err := cut.Read(draw(1, []image.Point{own}, []image.Point{like})).Areas(nil, image.Rect(36, 37, 100, 59))
	if err == nil {
		made, err = made.Alike(t.Context())
	}
	path := filepath.Join(t.TempDir(), "finished.png")
	if err := errors.Join(err, made.Save(path)); err != nil {
		t.Fatal(err)
	}
	saved, err := patterns.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	moved := image.Pt(30, 50)
	for name, c := range map[string]struct {
		own, like []image.Point
		want      int
	}{
		"both have moved":        {[]image.Point{own.Add(moved)}, []image.Point{like.Add(moved)}, 1},
		"only its like":          {nil, []image.Point{like}, 0},
		"its like is not so far": {[]image.Point{own}, []image.Point{{40, 80}}, 0},
	} {
		on := scene.New(draw(1.25, c.own, c.like), nil)
		places, err := on.Likeness.Find(t.Context(), saved, on.Bounds())
		if err != nil || len(places) != c.want || c.want == 1 && places[0].Rect.Min.X > like.X {
			t.Errorf("%s: %v, %v", name, places, err)
		}
	}
}

func TestAnIconIsFollowedThroughChangesOfTheScreen(t *testing.T) {
	source, cutAt := panel(light, 1)
	pause := likenessOf(t, source, cutAt["pause"])
	var on *scene.Scene
	for i, shown := range [][]string{{"pause", "stop"}, {"pause", "plus"}, {"pause", "plus"}, {"stop", "plus"}, {"stop", "pause"}, {"pause", "pause"}} {
		c := screentest.NewCanvas(image.Pt(1200, 300), 1.5, dark.paper)
		var want []int
		for column, name := range shown {
			states[name](c, dark, image.Pt(40+600*column, 80))
			if name == "pause" {
				want = append(want, column)
			}
		}
		on = scene.New(frame.FromImage(c.RGBA), on)
		places, err := on.Likeness.Find(t.Context(), pause, on.Bounds())
		var columns []int
		for _, p := range places {
			columns = append(columns, p.Click.X/900)
		}
		slices.Sort(columns)
		if err != nil || !slices.Equal(columns, want) {
			t.Errorf("picture %d has it in the columns %v, not %v: %v", i, columns, want, err)
		}
	}
}

func TestATitleIsNotTheMenuItemOfTheSameName(t *testing.T) {
	title, item := image.Pt(210, 46), image.Pt(50, 250)
	draw := func(scale float64) *screentest.Canvas {
		c := screentest.NewCanvas(image.Pt(int(500*scale), int(400*scale)), scale, color.RGBA{70, 110, 150, 255})
		c.Box(image.Rect(40, 40, 460, 180), grey(90), light.paper)
		c.Text(title, "Preferences", light.ink)
		c.Box(image.Rect(40, 200, 200, 310), grey(90), light.paper)
		for i, words := range []string{"Undo", "Copy", "Preferences", "Quit"} {
			c.Text(item.Add(image.Pt(0, 22*(i-2))), words, light.ink)
		}
		return c
	}
	other := draw(1.5)
	on := scene.New(frame.FromImage(other.RGBA), nil)
	for _, at := range []image.Point{title, item} {
		area := image.Rect(-3, -1, 84, 19).Add(at)
		places, err := on.Likeness.Find(t.Context(), likenessOf(t, draw(1).RGBA, area), on.Bounds())
		if err != nil || len(places) != 1 || !places[0].Click.In(image.Rectangle{other.Scaled(area.Min), other.Scaled(area.Max)}) {
			t.Errorf("the words at %v were found at %v: %v", at, places, err)
		}
	}
}

func likenessOf(tb testing.TB, screen *image.RGBA, area image.Rectangle) *patterns.Pattern {
	tb.Helper()
	made, err := cut.Read(frame.FromImage(screen)).Areas(nil, area)
	if err == nil {
		made, err = made.Alike(tb.Context())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return made.Pattern
}

// BenchmarkLikeness times one search of a 1080p screen whose text has been read. For an icon, that includes tracing all of the screen's icons.
func BenchmarkLikeness(b *testing.B) {
	source, cutAt := panel(light, 1)
	other, _ := panel(dark, 1.25)
	desktop := screentest.NewCanvas(image.Pt(1920, 1080), 1, dark.paper)
	for _, at := range []image.Point{{0, 40}, {960, 40}} {
		draw.Draw(desktop.RGBA, other.Rect.Add(at), other, image.Point{}, draw.Src)
	}
	read := scene.New(frame.FromImage(desktop.RGBA), nil) // it is never traced, so each search starts afresh
	b.Run("row", func(b *testing.B) {
		icon := cutAt["pause"]
		row, err := cut.Read(frame.FromImage(source)).Areas(new(geom.Centre(icon)), cut.Grow(icon, image.Pt(3*icon.Dx(), 0)))
		if err == nil {
			_, err = read.Text.Lines(b.Context(), read.Bounds())
		}
		if err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			if seats, err := scene.New(read.Picture, read).Likeness.FindSeats(b.Context(), row.Pattern, icon.Size(), true); err != nil || len(seats) == 0 {
				b.Fatal(seats, err)
			}
		}
	})
	for _, name := range []string{"3 errors", "pause"} {
		b.Run(name, func(b *testing.B) {
			p := likenessOf(b, source, cutAt[name])
			if _, err := read.Text.Lines(b.Context(), read.Bounds()); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if places, err := scene.New(read.Picture, read).Likeness.Find(b.Context(), p, read.Bounds()); err != nil || len(places) != 2 {
					b.Fatal(places, err)
				}
			}
		})
	}
}
