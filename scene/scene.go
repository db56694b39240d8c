// Package scene says what a picture shows: its text, character cells, windows,
// menus and pointer. A Scene is made once for a picture and shared by all who ask.
package scene

import (
	"image"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/cells"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/likeness"
	"github.com/lootrig/lootrig/scene/text"
)

// Whoever reads a screen that never rests should take one part in RestShare of a core, and pause for LongestRest at most.
const (
	RestShare   = 6
	LongestRest = 250 * time.Millisecond
)

// reader serves every scene, since what one machine shows the others mostly show too.
var reader text.Reader

// Scene is one picture, understood as far as it has been asked about. It is safe for concurrent use.
type Scene struct {
	Picture *image.YCbCr
	Text    *text.Page
	// Likeness finds patterns that are drawn otherwise than they were cut.
	Likeness *likeness.Screen

	mu      sync.Mutex
	grids   map[gridKey]*cells.Grid
	gadgets *gadgets.Screen
}

// New returns the scene of a picture, which must not change afterwards. before
// is the scene of an earlier picture of the same screen, or nil.
func New(picture *image.YCbCr, before *Scene) *Scene {
	var page *text.Page
	var alike *likeness.Screen
	if before != nil {
		page, alike = before.Text, before.Likeness
	}
	s := &Scene{Picture: picture, Text: reader.Page(picture, page), grids: map[gridKey]*cells.Grid{}}
	s.Likeness = likeness.NewScreen(picture, s.Text, s, alike)
	return s
}

// OfCopy is New for a picture that will change.
func OfCopy(picture *image.YCbCr, before *Scene) *Scene {
	kept := *picture
	kept.Y, kept.Cb, kept.Cr = slices.Clone(kept.Y), slices.Clone(kept.Cb), slices.Clone(kept.Cr)
	return New(&kept, before)
}

// Bounds is the whole picture.
func (s *Scene) Bounds() image.Rectangle { return s.Picture.Rect }

// Matches returns the exact places of a pattern that lie in an area.
func (s *Scene) Matches(p *patterns.Pattern, area image.Rectangle) []patterns.Match {
	// The correlator wants a picture that starts at 0,0, and chroma starts on even pixels.
	area = area.Intersect(s.Bounds())
	area.Min = image.Pt(area.Min.X+area.Min.X&1, area.Min.Y+area.Min.Y&1)
	if area.Empty() {
		return nil
	}
	part := *s.Picture.SubImage(area).(*image.YCbCr)
	part.Rect = area.Sub(area.Min)
	matches := patterns.Find(p, frame.Of(&part, time.Time{}))
	for i := range matches {
		matches[i].Rect, matches[i].Click = matches[i].Rect.Add(area.Min), matches[i].Click.Add(area.Min)
	}
	return matches
}
