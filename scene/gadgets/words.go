package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// nearestFirst sorts captions by how far above or below another they are.
func nearestFirst(caption image.Rectangle, others []image.Rectangle) []image.Rectangle {
	return slices.SortedStableFunc(slices.Values(others), func(a, b image.Rectangle) int {
		return geom.Abs(a.Min.Y-caption.Min.Y) - geom.Abs(b.Min.Y-caption.Min.Y)
	})
}

// Inked is an area without its margin of ground.
func (s *Screen) Inked(area image.Rectangle) image.Rectangle {
	if inked := s.inkIn(area, s.ground(area), ink); inked.Dy() >= area.Dy()/3 {
		return inked
	}
	return area
}

// inkIn is the bounds of what has some contrast with a ground.
func (s *Screen) inkIn(area image.Rectangle, ground colour, contrast int) (inked image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if s.at(x, y).from(ground) >= contrast {
				inked = inked.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return inked
}

// Differs reports whether an area shows something else than it does on another screen, beyond a change of shade.
func (s *Screen) Differs(other *Screen, area image.Rectangle) bool {
	own, others, changed := s.ground(area).y, other.ground(area).y, 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			a, b := geom.Abs(s.luma(x, y)-own), geom.Abs(other.luma(x, y)-others)
			if max(a, b) >= 2*ink && min(a, b) < ink/2 {
				changed++
			}
		}
	}
	return 20*changed >= area.Dx()*area.Dy()
}

// SameStyle reports whether two stretches of a line have one colour, and are both underlined or both not.
func (s *Screen) SameStyle(one, other image.Rectangle) bool {
	return s.inkOf(one).hueFrom(s.inkOf(other)) < vivid && s.isUnderlined(one) == s.isUnderlined(other)
}

// inkOf is how far the hue of some words is from their ground's. The fringes of LCD smoothing cancel in the sum.
func (s *Screen) inkOf(words image.Rectangle) (hue colour) {
	const usualContrast = 160
	ground, covered := s.groundOf(words), 1
	for y := words.Min.Y; y < words.Max.Y; y++ {
		for x := words.Min.X; x < words.Max.X; x++ {
			c := s.at(x, y)
			hue.cb, hue.cr, covered = hue.cb+c.cb-ground.cb, hue.cr+c.cr-ground.cr, covered+geom.Abs(c.y-ground.y)
		}
	}
	return colour{0, usualContrast * hue.cb / covered, usualContrast * hue.cr / covered}
}

func (s *Screen) isUnderlined(words image.Rectangle) bool {
	ground, h := s.groundOf(words), words.Dy()
	for y := words.Max.Y - h/4; y <= words.Max.Y+h/3; y++ {
		inked := 0
		for x := words.Min.X; x < words.Max.X; x++ {
			if geom.Abs(s.luma(x, y)-ground.y) >= ink && geom.Abs(s.luma(x, y+max(2, h/5))-ground.y) < ink {
				inked++
			}
		}
		if 100*inked >= 85*words.Dx() {
			return true
		}
	}
	return false
}

// Rules returns the upright lines on both sides of a table's heading, within the room up to the next headings.
func (s *Screen) Rules(heading, room image.Rectangle) (left, right int, found bool) {
	nearest := func(x, step int) (int, bool) {
		for ; x >= room.Min.X && x < room.Max.X; x += step {
			if s.isRule(x, heading) {
				return x, true
			}
		}
		return x, false
	}
	left, hasLeft := nearest(heading.Min.X, -1)
	right, hasRight := nearest(heading.Max.X, 1)
	return left, right, hasLeft && hasRight
}

// isRule reports whether an upright edge passes some words, and is taller than any letter.
func (s *Screen) isRule(x int, words image.Rectangle) bool {
	beyond := max(2, words.Dy()/5)
	for y := words.Min.Y - beyond; y <= words.Max.Y; y++ {
		if geom.Abs(s.upright(x, y)) < 2*faintest {
			return false
		}
	}
	return true
}
