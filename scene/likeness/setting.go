package likeness

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// setting is what a thing stands on, and what is beyond that: above and below it, and for an icon also to its sides.
type setting struct {
	ground, around, beside tone
	// onBar is set for an icon that has one colour above it and another below, as in a tool bar. A highlight has the same on both sides.
	onBar bool
	// ofButton is set for a button's caption.
	ofButton bool
	relief   float64
}

func settingOf(e *patterns.Element) setting {
	return setting{ground: toneOf(e.Ground), around: toneOf(e.Around), beside: toneOf(cmp.Or(e.Beside, e.Ground)), ofButton: slices.Index(e.Roles, string(gadgets.Button)) == 0, relief: float64(e.Relief)}
}

func (was setting) noteIn(e *patterns.Element) {
	e.Ground, e.Around = was.ground.rgba(), was.around.rgba()
	if settingOf(e).ofButton {
		e.Relief = int(was.relief)
	}
	if was.beside != was.ground {
		e.Beside = was.beside.rgba()
	}
}

// setting gives the colours under and around some words, or an icon.
func (s *Screen) setting(thing image.Rectangle, isWords bool) setting {
	ground, h := groundOf(s.picture, thing.Inset(-1)), min(max(thing.Dy(), s.unit()), 2*s.unit()) // a large icon's highlight has no wider a margin
	if isWords {
		ground, h = groundOfWords(s.picture, thing), thing.Dy()
	}
	// A highlight or a button differs from both of its sides. The edge of a bar or a window differs from one.
	beyond := func(a, b tone) tone {
		switch {
		case (a.y-ground.y)*(b.y-ground.y) < 0 && min(math.Abs(a.y-ground.y), math.Abs(b.y-ground.y)) >= standsOut:
			return ground
		case a.distance(ground) < b.distance(ground):
			return a
		}
		return b
	}
	// The edge of the screen leaves only the other side to go by.
	sides := func(one, other []image.Rectangle) tone {
		if !geom.Union(one).Overlaps(s.picture.Rect) || !geom.Union(other).Overlaps(s.picture.Rect) {
			return median(s.picture, slices.Concat(one, other, []image.Rectangle{thing})...)
		}
		return beyond(median(s.picture, one...), median(s.picture, other...))
	}
	const from, to, toSide = 1, 5, 3
	rows := func(top, bottom int) []image.Rectangle {
		return []image.Rectangle{image.Rect(thing.Min.X, top, thing.Max.X, bottom)}
	}
	// These pass just above and below the next icons of a tool bar.
	columns := func(left, right int) []image.Rectangle {
		return []image.Rectangle{image.Rect(left, thing.Min.Y-3, right, thing.Min.Y-1), image.Rect(left, thing.Max.Y+1, right, thing.Max.Y+3)}
	}
	above, below := rows(thing.Min.Y-to*h, thing.Min.Y-from*h), rows(thing.Max.Y+from*h, thing.Max.Y+to*h)
	is := setting{ground: ground, around: sides(above, below), beside: ground}
	if isWords {
		is.relief = s.relief(thing)
		// A row is selected beside the other rows, however short their list is.
		if others, listed := s.listGround(s.lineOf(thing)); listed {
			is.around = others
		}
	} else {
		if is.around.distance(ground) < standsOut {
			is.around = s.aroundButton(thing, is.ground, is.around)
		}
		is.onBar = !geom.Union(above).In(s.picture.Rect) || median(s.picture, above...).distance(median(s.picture, below...)) >= standsOut
		is.beside = sides(columns(thing.Min.X-toSide*h, thing.Min.X-h/2), columns(thing.Max.X+h/2, thing.Max.X+toSide*h))
	}
	return is
}

// aroundButton is the colour just above and below the button that an icon is on. What lies further off may have the button's own colour by chance.
func (s *Screen) aroundButton(icon image.Rectangle, ground, further tone) tone {
	const edge = 3 // pixels
	past := func(from, by int) tone {
		row := func(y int) tone { return median(s.picture, image.Rect(icon.Min.X, y, icon.Max.X, y+1)) }
		for y := from; geom.Abs(y-from) < side(icon) && image.Pt(icon.Min.X, y+edge*by).In(s.picture.Rect); y += by {
			if row(y).distance(ground) >= standsOut {
				return row(y + edge*by)
			}
		}
		return ground
	}
	if above, below := past(icon.Min.Y-2, -1), past(icon.Max.Y+1, 1); above.distance(below) < standsOut/2 && above.distance(ground) >= standsOut {
		return above
	}
	return further
}

// groundNoise is how far a video chain or a hover moves a ground's colour. From standsOut on, it differs from another by design.
const groundNoise, standsOut = 7, 9

// sameState reports whether a ground that has changed has done so only with the theme.
// A selection or a pressed button changes the ground alone.
func (was setting) sameState(is setting) bool {
	moved := was.ground.distance(is.ground)
	flipped := was.ground.dark() != is.ground.dark() && moved > 100
	follows := func(wasBeyond, isBeyond tone) bool {
		before, now, themeMoved := was.ground.distance(wasBeyond), is.ground.distance(isBeyond), wasBeyond.distance(isBeyond)
		// A list or a field stands out more in one theme than in another. A button that does so is held down.
		asMuch := min(before, now) > max(before, now)/3
		return before < standsOut && now < standsOut ||
			min(before, now) >= standsOut/2 && (flipped && themeMoved > 3*groundNoise && now < moved/2 && (asMuch || !was.ofButton) || asMuch && themeMoved > moved/2)
	}
	// A pale selection is told by its tint.
	tint, newTint := was.ground.hueDistance(was.around), is.ground.hueDistance(is.around)
	if min(tint, newTint) < standsOut/2 && was.ground.hueDistance(is.ground) >= coloured/2 && max(tint, newTint) >= coloured/2 {
		return false
	}
	// One theme sets a bar off from the page, and another does not.
	isBar := flipped && is.onBar && max(was.ground.chroma(), is.ground.chroma()) < coloured
	followsAll := (isBar || follows(was.around, is.around)) && follows(was.beside, is.beside)
	return sameHue(was.ground, is.ground) && (was.ground.chroma() >= coloured && moved <= 3*groundNoise || followsAll)
}
