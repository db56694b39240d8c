package gadgets

import (
	"image"
	"math"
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
func (s *Screen) Inked(area image.Rectangle) (inked image.Rectangle) {
	ground := s.ground(area)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if s.at(x, y).from(ground) >= ink {
				inked = inked.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if inked.Dy() < area.Dy()/3 {
		return area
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

// Strength is how far the ink of some words is from their ground: in levels, and in percent of the way to black or white.
// Coloured ink has full strength.
func (s *Screen) Strength(words image.Rectangle) (contrast, percent int) {
	if known, ok := s.strengths.Load(words); ok {
		return known.([2]int)[0], known.([2]int)[1]
	}
	defer func() { s.strengths.Store(words, [2]int{contrast, percent}) }()
	ground := s.groundOf(words).y
	var darker, lighter []int
	for y := words.Min.Y; y < words.Max.Y; y++ {
		for x := words.Min.X; x < words.Max.X; x++ {
			step := s.luma(x, y) - ground
			darker, lighter = append(darker, -step), append(lighter, step)
		}
	}
	// Compression overshoots, so the very strongest pixels are left out.
	contrast, room := quantile(darker, 96), ground
	if light := quantile(lighter, 96); light > contrast {
		contrast, room = light, 255-ground
	}
	if s.inkOf(words).hueFrom(colour{}) >= 2*vivid && contrast >= 2*ink {
		return contrast, 100
	}
	return contrast, 100 * contrast / max(room, 1)
}

// Faded reports whether a caption is much weaker than the usual ones around it, as a disabled gadget's is.
func (s *Screen) Faded(caption image.Rectangle, others []image.Rectangle) bool {
	const weakest, strong, share = 50, 62, 68
	contrast, percent := s.Strength(caption)
	ground := s.groundOf(caption)
	if contrast < weakest {
		return true
	}
	var usual []int
	for _, other := range others {
		otherContrast, otherPercent := s.Strength(other)
		usual = append(usual, otherPercent)
		// A coloured button fades as a whole, towards the page.
		if contrast < 4*ink && 10*otherContrast > 14*contrast && ground.isPaler(s.groundOf(other)) {
			return true
		}
	}
	return percent < strong && 100*percent < share*quantile(usual, 85)
}

// isPaler reports whether a colour is a much weaker shade of another, or a middle grey beside a dark one.
func (c colour) isPaler(than colour) bool {
	if max(c.hueFrom(grey), than.hueFrom(grey)) < vivid/2 {
		return geom.Abs(c.y-grey.y) < ink && than.y < c.y-ink
	}
	angle := func(c colour) float64 { return math.Atan2(float64(c.cb-grey.cb), float64(c.cr-grey.cr)) }
	return c.hueFrom(grey) >= vivid/2 && 4*c.hueFrom(grey) < 3*than.hueFrom(grey) && math.Cos(angle(c)-angle(than)) > 0.98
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
