package likeness

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/patterns"
)

// setting is what a thing stands on, and what is beyond that: above and below it, and for an icon also to its sides.
type setting struct{ ground, around, beside tone }

func settingOf(e *patterns.Element) setting {
	return setting{toneOf(e.Ground), toneOf(e.Around), toneOf(cmp.Or(e.Beside, e.Ground))}
}

func (was setting) noteIn(e *patterns.Element) {
	e.Ground, e.Around = was.ground.rgba(), was.around.rgba()
	if was.beside != was.ground {
		e.Beside = was.beside.rgba()
	}
}

// setting gives the colours under and around some words, or an icon.
func (s *Screen) setting(thing image.Rectangle, isWords bool) setting {
	ground, h := groundOf(s.picture, thing.Inset(-1)), max(thing.Dy(), s.unit())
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
		if !union(one).Overlaps(s.picture.Rect) || !union(other).Overlaps(s.picture.Rect) {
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
	is := setting{ground, sides(rows(thing.Min.Y-to*h, thing.Min.Y-from*h), rows(thing.Max.Y+from*h, thing.Max.Y+to*h)), ground}
	if !isWords {
		is.beside = sides(columns(thing.Min.X-toSide*h, thing.Min.X-h/2), columns(thing.Max.X+h/2, thing.Max.X+toSide*h))
	}
	return is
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
		return before < standsOut && now < standsOut ||
			min(before, now) >= standsOut/2 && (flipped && themeMoved > 3*groundNoise && now < moved/2 || min(before, now) > max(before, now)/3 && themeMoved > moved/2)
	}
	// A pale selection is told by its tint.
	tint, newTint := was.ground.hueDistance(was.around), is.ground.hueDistance(is.around)
	if min(tint, newTint) < standsOut/2 && was.ground.hueDistance(is.ground) >= coloured/2 && max(tint, newTint) >= coloured/2 {
		return false
	}
	return sameHue(was.ground, is.ground) && (was.ground.chroma() >= coloured && moved <= 3*groundNoise || follows(was.around, is.around) && follows(was.beside, is.beside))
}
