package likeness

import (
	"image"
	"math"
)

// relief is how much lighter the upper edge of the frame around some words is than the lower one, in levels.
// Every theme lights its gadgets from above, so it is positive for a button that stands out, and negative for one that is held down.
func (s *Screen) relief(words image.Rectangle) float64 {
	h := words.Dy()
	reach := words.Inset(-h)
	if frame, framed := s.Gadgets().Around(words); framed {
		reach = frame.Inset(-2 - h/8)
	}
	ground := groundOfWords(s.picture, words).y
	extremes := func(top, bottom int) float64 {
		darkest, lightest := ground, ground
		for y := max(top, s.picture.Rect.Min.Y); y < min(bottom, s.picture.Rect.Max.Y); y++ {
			row := median(s.picture, image.Rect(words.Min.X, y, words.Max.X, y+1)).y
			darkest, lightest = math.Min(darkest, row), math.Max(lightest, row)
		}
		return darkest + lightest
	}
	return extremes(reach.Min.Y, words.Min.Y) - extremes(words.Max.Y, reach.Max.Y)
}

// A relief from leastRelief on was drawn by design. From bevelled on it is a frame, whether or not that was traced.
const leastRelief, bevelled = 8, 40

// isPressedOtherwise reports whether one of two buttons is held down and the other is not, where their grounds do not show that.
func isPressedOtherwise(was, is setting) bool {
	raised, other := was, is
	if is.relief > was.relief {
		raised, other = is, was
	}
	// Many themes only take the light from a button, and darken it a little.
	const darker = 5
	sameTheme := was.around.distance(is.around) < darker
	unlit := sameTheme && other.relief < leastRelief/2 && (other.ground.y <= raised.ground.y-darker || raised.relief >= bevelled)
	// The edges of a coloured button are lost against its surroundings.
	return was.ground.chroma() < coloured && raised.relief >= leastRelief && (other.relief <= -leastRelief*3/4 || unlit)
}
