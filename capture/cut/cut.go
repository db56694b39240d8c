// Package cut makes patterns from screens: it chooses what to take, names it,
// and keeps it in a script's library.
package cut

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
)

// Screen is a picture, taken apart into lines.
type Screen struct {
	*frame.Frame
	// Lines are in reading order.
	Lines []shapes.Line
	// Masks are left out of every cut: the pointer, carets and secrets.
	Masks []image.Rectangle
	// Beneath, if set, is the screen from before a menu opened on this one.
	Beneath *Screen

	page    *shapes.Page
	windows map[image.Rectangle]image.Rectangle
	grounds map[image.Rectangle]color.YCbCr
	scene   func() *scene.Scene
}

// Read takes a picture apart.
func Read(picture *image.YCbCr, masks ...image.Rectangle) *Screen {
	return ReadAfter(nil, picture, masks...)
}

// ReadAfter is Read for a picture that has much in common with an earlier one, whose text is then not read again.
func ReadAfter(earlier *Screen, picture *image.YCbCr, masks ...image.Rectangle) *Screen {
	var before *scene.Scene
	if earlier != nil {
		before = earlier.Scene()
	}
	own := scene.New(picture, before)
	s := &Screen{Frame: frame.Of(picture, time.Time{}), page: shapes.Analyse(picture, picture.Rect), windows: map[image.Rectangle]image.Rectangle{}}
	s.grounds = map[image.Rectangle]color.YCbCr{}
	s.scene = func() *scene.Scene { return own }
	return s.Under(masks...)
}

// Scene is what the picture shows, masks or no masks.
func (s *Screen) Scene() *scene.Scene { return s.scene() }

// Under is the same picture with other masks. Marks that lie wholly under one are no part of any line.
func (s *Screen) Under(masks ...image.Rectangle) *Screen {
	masks = slices.Clone(masks)
	for i := range s.page.Marks {
		if m := &s.page.Marks[i]; m.IsArrow() {
			masks = append(masks, m.Rect.Inset(-3))
		}
	}
	shown := slices.DeleteFunc(slices.Clone(s.page.Marks), func(m shapes.Mark) bool { return slices.ContainsFunc(masks, m.Rect.In) })
	return &Screen{Frame: s.Frame, Lines: shapes.Lines(shown), Masks: masks, page: s.page, windows: s.windows, grounds: s.grounds, scene: s.scene}
}

// Window is the frame around an area, or else the whole screen.
func (s *Screen) Window(area image.Rectangle) image.Rectangle {
	window, known := s.windows[area]
	if !known {
		window = shapes.Window(s.Picture, area)
		s.windows[area] = window
	}
	return window
}

// Ground is the middle colour of a window.
func (s *Screen) Ground(window image.Rectangle) color.YCbCr {
	ground, known := s.grounds[window]
	if !known {
		ground = frame.Median(s.Picture, window)
		s.grounds[window] = ground
	}
	return ground
}

// Alike reports whether two glyphs have one shape, as the dots of a password do.
func (s *Screen) Alike(a, b shapes.Glyph) bool {
	if geom.Abs(a.Rect.Dx()-b.Rect.Dx()) > 2 || geom.Abs(a.Rect.Dy()-b.Rect.Dy()) > 2 {
		return false
	}
	for shift := -1; shift <= 1; shift++ {
		offset, apart, total := image.Pt(b.Rect.Min.X-a.Rect.Min.X+shift, 0), 0, 0
		area := a.Rect.Union(b.Rect.Sub(offset))
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				one, other := int(s.page.Ink.GrayAt(x, y).Y), int(s.page.Ink.GrayAt(x+offset.X, y).Y)
				apart, total = apart+geom.Abs(one-other), total+one+other
			}
		}
		if 6*apart < total {
			return true
		}
	}
	return false
}

// Cut is a pattern, and where it came from.
type Cut struct {
	*patterns.Pattern
	// Rect is its place on the screen, and Label the part of that to name it by.
	Rect, Label image.Rectangle
	// Nth, if above zero, tells it from its likes on the screen.
	Nth int
	// Pinned is set if a script tells it from its likes by its neighbours.
	Pinned bool
	// Unlike, if set, is a screen that it must tell from its own, such as the one before a step.
	Unlike *Screen
	// from is its screen, until it has been given a likeness or denied one.
	from *Screen
}

// Margin is the ground that a cut keeps around a line.
var Margin = image.Pt(3, 2)

// IconMargin is narrower, as icons stand closer together than captions.
var IconMargin = image.Pt(2, 2)

// Areas cuts the given areas as one pattern, with all between them transparent.
// The first is its label. click may be nil, and may lie outside.
func (s *Screen) Areas(click *image.Point, areas ...image.Rectangle) (Cut, error) {
	c := Cut{from: s}
	for _, area := range areas {
		c.Rect = c.Rect.Union(area.Intersect(s.Bounds()))
	}
	if c.Rect.Empty() {
		return c, errors.New("the area is not on the screen")
	}
	c.Label = areas[0].Intersect(c.Rect)
	picture := image.NewNRGBA(c.Rect)
	for _, area := range areas {
		draw.Draw(picture, area, frame.ToRGBA(s.Picture, area), area.Min, draw.Src)
	}
	for _, mask := range s.Masks {
		draw.Draw(picture, mask, image.Transparent, image.Point{}, draw.Src)
	}
	var options patterns.Options
	if click != nil {
		options.Click = new(click.Sub(c.Rect.Min))
	}
	var err error
	c.Pattern, err = patterns.NewWith("the area", picture, options)
	return c, err
}

// Count is the number of places at which a pattern shows. A nil screen has no signal.
func (s *Screen) Count(p *patterns.Pattern) int {
	if s == nil {
		return 0
	}
	return len(patterns.Find(p, s.Frame))
}
