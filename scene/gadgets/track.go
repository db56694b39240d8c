package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// contrasts are tried in turn, since an outline may be faint, and compression blurs a strong one.
var contrasts = [...]int{5, 9, 16, 28, 50}

// Track returns the slider or the progress bar that a caption labels: the one that follows it, or else the one just below.
func (s *Screen) Track(caption image.Rectangle) (track image.Rectangle, found bool) {
	h, y, ground := caption.Dy(), geom.Centre(caption).Y, s.groundOf(caption)
	end, reach := s.picture.Rect.Max.X, s.clearAfter(caption)
	var beside image.Rectangle
	for e := range s.edges(image.Rect(caption.Max.X, y-h, reach+2*h, y+3*h/2), 2*h) {
		if e.left <= caption.Max.X {
			continue
		}
		area := image.Rect(caption.Max.X+h/2, y-2*h, end, y+5*h/2)
		if track, found = s.trackAt(e, area, ground, h); found && isLevel(geom.Centre(track).Y-y, h) {
			return track, true
		}
		if beside.Empty() && e.length() >= 5*h {
			beside = image.Rect(e.left, e.y, e.right, e.y+1)
		}
	}
	for e := range s.edges(image.Rect(caption.Min.X, caption.Max.Y+1, caption.Min.X+6*h, caption.Max.Y+3*h), 2*h) {
		// What is below belongs to the next row, if the caption has a track beside it that could not be traced.
		track, found = s.trackAt(e, image.Rect(caption.Min.X-2*h, caption.Max.Y+1, end, e.y+3*h), ground, h)
		return track, found && beside.In(track.Inset(-h/2))
	}
	return image.Rectangle{}, false
}

// isLevel lets a track lie somewhat lower than its caption, as a bar does under its percentage.
func isLevel(down, h int) bool { return down >= -h*2/3 && down <= h*5/4 }

// trackAt takes the longest outline, since the empty part of a track is faint, at the contrast at which it is sharpest.
func (s *Screen) trackAt(e edge, area image.Rectangle, ground colour, h int) (track image.Rectangle, found bool) {
	x := (e.left + e.right) / 2
	for _, contrast := range contrasts {
		for y, above := e.y-1, false; y <= e.y+h/2; y++ {
			inked := image.Pt(x, y).In(area.Intersect(s.picture.Rect)) && s.at(x, y).from(ground) >= contrast
			fresh := inked && !above // or else it is the blot of the row above
			if above = inked; !fresh {
				continue
			}
			if r := s.island(image.Pt(x, y), area, ground, contrast); r.Dx() >= max(5*h, 3*r.Dy(), track.Dx()-h/2) && r.Dy() > 2 {
				track = r
				break
			}
		}
	}
	return track, !track.Empty()
}

// groundAround is the colour just outside an area.
func (s *Screen) groundAround(r image.Rectangle) colour {
	return s.ground(image.Rect(r.Min.X, r.Min.Y-2, r.Max.X, r.Min.Y-1))
}

// Knob returns the one stretch of a slider that is thicker than its track.
func (s *Screen) Knob(track image.Rectangle) (area image.Rectangle, found bool) {
	if s.goesOn(track) {
		return area, false
	}
	ground := s.groundAround(track)
	for _, contrast := range slices.Backward(contrasts[:3]) {
		all := blot{rect: track}
		for y := track.Min.Y; y < track.Max.Y; y++ {
			for x := track.Min.X; x < track.Max.X; x++ {
				if geom.Abs(s.luma(x, y)-ground.y) >= contrast {
					all.pixels = append(all.pixels, image.Pt(x, y))
				}
			}
		}
		heights := all.heights()
		usual, tallest := quantile(slices.Clone(heights), 75), slices.Max(heights)
		thick := func(height int) bool { return 3*height > 2*usual+tallest }
		left := slices.IndexFunc(heights, thick)
		slices.Reverse(heights)
		area = image.Rect(track.Min.X+left, track.Min.Y, track.Max.X-slices.IndexFunc(heights, thick), track.Max.Y)
		if 2*tallest >= 3*usual && 4*tallest >= 3*track.Dy() && 4*area.Dx() >= area.Dy() && area.Dx() <= 2*area.Dy() {
			return area, true
		}
	}
	return s.learntPart(track, knob)
}

// Filled returns the part of a progress bar that is in a strong colour, or else the one that the network sees.
func (s *Screen) Filled(track image.Rectangle) (filled image.Rectangle, sure bool) {
	const smear = 3 // pixels, over which compression spreads a colour
	if s.goesOn(track) {
		return filled, false
	}
	ground, rim := s.groundAround(track.Inset(-smear)), track.Dy()/4
	end, coloured := track.Min.X, 0
	column := func(x int) colour { return s.ground(image.Rect(x, track.Min.Y+rim, x+1, track.Max.Y-rim)) }
	// The empty part may be white on a coloured page, or a pale tint of the filled part.
	var hues, shades []int
	for x := track.Min.X; x < track.Max.X; x++ {
		c := column(x)
		hues, shades = append(hues, min(c.hueFrom(ground), c.hueFrom(grey))), append(shades, c.y)
	}
	strongest := slices.Max(hues)
	for i, hue := range hues {
		if hue >= max(vivid, strongest/2) {
			end, coloured = track.Min.X+i+1, coloured+1
		}
	}
	if strongest < 2*vivid && end > track.Max.X-track.Dy() && coloured > 0 {
		return filled, false
	}
	if coloured == 0 {
		low, high := quantile(shades, 4), quantile(shades, 96)
		if high-low < ink/2 {
			return filled, geom.Abs(low-ground.y) < 2*ink
		}
		return s.learntFilled(track)
	}
	// A bar that is busy with no known end has its colour anywhere.
	return image.Rect(track.Min.X, track.Min.Y, end, track.Max.Y), 3*coloured >= 2*(end-track.Min.X-2*rim)
}
