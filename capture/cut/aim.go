package cut

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/shapes"
)

const (
	// widestAim keeps a pattern to the words around the point.
	widestAim = 260
	// anchorsTried is how many of the nearest lines may stand for a point.
	anchorsTried = 6
)

// A wide margin tells "Save" from the start of "Save As".
var wideMargin = image.Pt(14, 2)

// ErrNothingNear means that no pattern can stand for a place.
var ErrNothingNear = errors.New("there is nothing near enough to recognise that place by")

// Aim cuts a pattern that is in just one place, and whose click lands on a
// point. It takes the line there or, for an empty field, the caption that goes
// with it. It uses only the lines that usable, which may be nil, allows.
func (s *Screen) Aim(at image.Point, usable func(shapes.Line) bool) (Cut, error) {
	anchors := s.anchors(at, usable)
	for first := range anchors {
		// Each further line is tried as the one that tells the first from its likes.
		choices := [][]image.Rectangle{{Grow(anchors[first], Margin)}, {Grow(anchors[first], wideMargin)}}
		for _, other := range anchors[first+1:] {
			choices = append(choices, []image.Rectangle{Grow(anchors[first], Margin), Grow(other, Margin)})
		}
		for _, areas := range choices {
			if c, err := s.Areas(&at, areas...); err == nil && s.Count(c.Pattern) == 1 {
				return c, nil
			}
		}
	}
	for _, anchor := range anchors {
		if c, err := s.Areas(&at, Grow(anchor, Margin)); err == nil {
			if c.Nth = s.nth(c); c.Nth > 0 {
				return c, nil
			}
		}
	}
	return Cut{}, ErrNothingNear
}

// nth counts a cut's place among its likes, from 1.
func (s *Screen) nth(c Cut) int {
	return 1 + slices.IndexFunc(patterns.Find(c.Pattern, s.Frame), func(m patterns.Match) bool { return m.Rect == c.Rect })
}

// anchors lists the best lines for a point, all of its own window if that has any.
func (s *Screen) anchors(at image.Point, usable func(shapes.Line) bool) []image.Rectangle {
	var near []image.Rectangle
	for _, line := range s.Lines {
		masked := slices.ContainsFunc(s.Masks, func(mask image.Rectangle) bool { return 2*mask.Intersect(line.Rect).Dx() > line.Rect.Dx() })
		if !masked && !line.ShowsTime() && (usable == nil || usable(line)) {
			near = append(near, around(line, at))
		}
	}
	remoteness := func(r image.Rectangle) int {
		d := geom.Distance(at, Grow(r, image.Pt(0, 6)))
		if d.Y == 0 && r.Min.X <= at.X {
			return d.X / 8 // a caption is on the left of its field
		}
		return d.X + 2*d.Y
	}
	slices.SortStableFunc(near, func(a, b image.Rectangle) int { return cmp.Compare(remoteness(a), remoteness(b)) })
	near = near[:min(len(near), 4*anchorsTried)]

	window := s.Window(image.Rect(-4, -4, 4, 4).Add(at).Intersect(s.Bounds()))
	if len(near) > 0 && at.In(Grow(near[0], wideMargin)) {
		window = s.Window(near[0])
	}
	own := slices.DeleteFunc(slices.Clone(near), func(r image.Rectangle) bool { return s.Window(r) != window })
	if len(own) == 0 {
		own = slices.DeleteFunc(near, func(r image.Rectangle) bool { return !window.In(s.Window(r)) && !r.In(window) })
	}
	return own[:min(len(own), anchorsTried)]
}

// around is the part of a long line that is nearest to a point.
func around(l shapes.Line, at image.Point) (part image.Rectangle) {
	if l.Rect.Dx() <= widestAim {
		return l.Rect
	}
	left := min(max(at.X-widestAim/2, l.Rect.Min.X), l.Rect.Max.X-widestAim)
	for _, g := range l.Glyphs {
		if g.Rect.Max.X > left && g.Rect.Min.X < left+widestAim {
			part = part.Union(g.Rect)
		}
	}
	return part
}

// Grow adds a margin to the sides, and another above and below.
func Grow(r image.Rectangle, margin image.Point) image.Rectangle {
	return image.Rectangle{Min: r.Min.Sub(margin), Max: r.Max.Add(margin)}
}
