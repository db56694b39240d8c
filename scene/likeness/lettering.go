package likeness

import (
	"image"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// Lettering is words in a script that the reader lacks. They are compared as a drawing, so they are found in another theme,
// but not in another font. One other letter is too small to see in the whole, so each is compared by itself.

// isForeign reports whether some words are much wider than the characters that the reader knows of them.
func isForeign(words text.Line) bool {
	known := strings.ReplaceAll(words.String(), string(utf8.RuneError), "")
	return known != words.String() && words.Rect().Dx() > (1+utf8.RuneCountInString(known))*words.Rect().Dy()
}

// lettering notes the free space around some strokes, in which a further letter would make other words.
func (v vicinity) lettering(strokes image.Rectangle) patterns.Element {
	return patterns.Element{Rect: strokes, Lettering: true, Clear: min(v.clearance(blot{rect: strokes, peak: 4 * faintestEdge}), 2*strokes.Dy())}
}

// letteringAt gives the extent of the strokes at the place of some words.
func (s *Screen) letteringAt(words image.Rectangle) (strokes image.Rectangle) {
	for _, b := range findBlots(s.picture, words.Inset(-words.Dy())) {
		if b.rect.Overlaps(words) && b.rect.In(words.Inset(-words.Dy()/3)) {
			strokes = strokes.Union(b.rect)
		}
	}
	return strokes
}

// sameLetters compares a row of strokes with another, square by square.
func (s *shape) sameLetters(other *drawing) (score float64, alike bool) {
	const leastCosine, mostMisfit = 0.9, 0.06
	hopeless := [3]float64{0.6, 0.3, 0.15}
	if !s.inProportion(other.rect) || s.cosine(other) < leastCosine || s.faded(other, other.step, leastContrast) || !s.sameColours(other, s.first(other.rect), sameShade) {
		return 0, false
	}
	height, width := float64(s.rect.Dy()), float64(s.rect.Dx())
	pace, scaleX, scaleY := height/gridSide, float64(other.rect.Dx())/width, float64(other.rect.Dy())/height
	squares := math.Ceil(2 * width / height)
	score = 1
	for i := 0.5; i < squares; i++ {
		own, at := placingOf(s.rect, pace, pace), placingOf(other.rect, pace*scaleX, pace*scaleY)
		along := width * (i/squares - 0.5)
		own.x, at.x = own.x+along, at.x+along*scaleX
		if !image.Pt(int(own.x+math.Copysign(height*0.6, along)), int(own.y)).In(s.shown.Inset(-1)) && !s.rect.In(s.shown) {
			continue // it was cut off
		}
		soft := func(d *drawing, at placing) grid {
			g := d.ink.sample(at)
			for i := range g {
				g[i] /= d.step
			}
			for range 1 + blurs(pace*min(scaleY, 1)) {
				g = g.blurred()
			}
			return g
		}
		letter := soft(s.drawing, own)
		at, misfit := at.fitted(hopeless, func(next placing) float64 {
			others := soft(other, next)
			return 1 - correlation(&letter, &others)
		})
		others := soft(other, at)
		if misfit > mostMisfit || unexplained(&letter, &others) > mostUnexplained {
			return 0, false
		}
		score = min(score, 1-misfit)
	}
	return score, true
}
