package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// Caret returns the caret in a box, which shows that it takes what is typed. That is a
// strong upright bar that starts above the text beside it, and ends below its base line.
func (s *Screen) Caret(box image.Rectangle) (image.Rectangle, bool) {
	// A box of many lines says little about the height of one.
	const shortest, enough = 9, 14
	inside := box.Inset(2)
	if s.isOpen(box) {
		inside.Min.X = box.Min.X - 1
	}
	ground := s.ground(inside)
	strong := max(ground.y, 255-ground.y) / 2
	for x := inside.Min.X; x < inside.Max.X-1; x++ {
		for y := inside.Min.Y; y < inside.Max.Y; y++ {
			bar := s.barFrom(x, y, inside.Max.Y, ground, strong)
			y = bar.Max.Y
			// A divider runs from border to border.
			divides := bar.Dy() == inside.Dy() && min(geom.Abs(s.luma(x, bar.Min.Y-1)-ground.y), geom.Abs(s.luma(x, bar.Max.Y)-ground.y)) >= strong
			if bar.Dy() >= max(shortest, min(box.Dy()/3, enough)) && !divides && s.isFree(bar, inside, ground) && s.outgrows(bar, inside, ground) {
				return bar, true
			}
		}
	}
	return image.Rectangle{}, false
}

// barFrom follows strong ink down a column. Qt inverts a letter that its caret touches, so a bar may be weak between two strong ends.
func (s *Screen) barFrom(x, top, bottom int, ground colour, strong int) image.Rectangle {
	const end = 3 // rows
	contrast := func(x, y int) int { return geom.Abs(s.luma(x, y) - ground.y) }
	bar, run := image.Rect(x, top, x+1, top), 0
	for y := top; y < bottom; y++ {
		run = count(contrast(x, y) >= strong) * (run + 1)
		if run == y+1-top || run >= end {
			bar.Max.Y = y + 1
		} else if run == 0 && (bar.Dy() < end || contrast(x-1, y)+contrast(x, y)+contrast(x+1, y) < 3*ink) {
			break
		}
	}
	return bar
}

// isOpen reports whether a box has no top, and so is only an underline. Its text may then start at its very end.
func (s *Screen) isOpen(box image.Rectangle) bool {
	top := image.Rect(box.Min.X, box.Min.Y-box.Dy()/5, box.Max.X, box.Min.Y+box.Dy()/4)
	return !s.hasEdge(top, box.Dx()/2, func(edge) bool { return true })
}

// isFree reports whether a bar has an end that does not turn into a frame.
func (s *Screen) isFree(bar, box image.Rectangle, ground colour) bool {
	inwards := 1
	if bar.Min.X > geom.Centre(box).X {
		inwards = -1
	}
	plain := func(y int) bool {
		return geom.Abs(s.luma(bar.Min.X+inwards, y)-ground.y) < 2*ink && geom.Abs(s.luma(bar.Min.X+3*inwards, y)-ground.y) < 2*ink
	}
	// A thick border goes on where the box was cut.
	atSide := bar.Min.X <= box.Min.X || bar.Max.X >= box.Max.X-1
	ends := func(y int) bool { return plain(y) && (!atSide || geom.Abs(s.luma(bar.Min.X, y)-ground.y) < 2*ink) }
	return ends(bar.Min.Y-1) || ends(bar.Max.Y)
}

// outgrows reports whether a bar starts above the letters on both sides of it, and ends below most of them.
func (s *Screen) outgrows(bar, box image.Rectangle, ground colour) bool {
	h := bar.Dy()
	var letters, asHigh, asLow int
	for x := max(bar.Min.X-3*h, box.Min.X); x < min(bar.Max.X+3*h, box.Max.X); x++ {
		inked := func(y int) bool { return geom.Abs(s.luma(x, y)-ground.y) >= 2*ink }
		// A round corner reaches in about so far, but not at half height.
		if x < min(box.Min.X+min(box.Dy()/5, h/2), bar.Min.X) && !inked(geom.Centre(bar).Y) {
			continue
		}
		rows := 0
		for y := bar.Min.Y; y < bar.Max.Y; y++ {
			rows += count(inked(y))
		}
		// A column that is inked from end to end is more of the bar, or a border.
		if rows == 0 || rows == h && (geom.Abs(x-bar.Min.X) <= h/8 || inked(bar.Min.Y-2) && inked(bar.Max.Y+1)) {
			continue
		}
		letters, asHigh, asLow = letters+1, asHigh+count(inked(bar.Min.Y)), asLow+count(inked(bar.Max.Y-1))
	}
	return 10*asHigh <= letters && 4*asLow <= letters
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
