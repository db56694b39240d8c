package likeness

import (
	"image"
	"math"
)

// The dark version of a coloured icon is the same drawing with another palette: greys are inverted, marks keep their
// colour, and an outline and its filling may swap their shades. Smoothing mixes inks linearly. So the brightness of
// either version is a weighted sum of the other's three layers, and whatever is not is a difference in the drawing.

// inOtherPalette reports whether a drawing on the screen is a shape with other shades of its own hues.
func (s *shape) inOtherPalette(picture *image.YCbCr, other *drawing) (score float64, alike bool) {
	const otherShade = 0.6 // a filling may have so much less of its colour
	hopeless := [3]float64{0.3, 0.15, 0.1}
	if !s.inProportion(other.rect) || s.mark.distance(other.mark) > coloured {
		return 0, false
	}
	at := s.first(other.rect)
	if !s.sameColours(other, at, otherShade) {
		return 0, false
	}
	own, pixels := s.paint.planes.view(s.placing, &s.known), planesOf(picture, other.rect.Inset(-1), other.ground)
	at, misfit := at.fitted(hopeless, func(next placing) float64 {
		others := pixels.view(next, &s.known)
		return max(own.missed(&others[0]), others.missed(&own[0]))
	})
	if misfit > hopeless[2] || at.isStretched() || !s.sameColours(other, at, otherShade) {
		return 0, false
	}
	others := pixels.view(at, &s.known)
	for range blurs(min(s.paceX, max(at.paceX, at.paceY))) {
		own, others = own.blurred(), others.blurred()
	}
	worst := max(own.unexplained(others[0], other.step), others.unexplained(own[0], s.step))
	return 1 - misfit, worst <= mostUnexplained+s.leeway
}

// rest is what is left of a grid by the best weighted sum of some layers.
func (l layers) rest(g grid) grid {
	// A layer that has only noise must not be blown up to fit.
	const noise = 2 * 2 * gridSize * gridSize
	g.removeAll(l[:], noise)
	return g
}

// missed is that rest's share of the grid's squares.
func (l *layers) missed(g *grid) float64 {
	rest := l.rest(*g)
	gain := g.gain(&rest)
	return gain * gain
}

// unexplained is the largest difference of a grid from the best weighted sum of some layers, as a share of a full step.
func (l *layers) unexplained(g grid, step float64) float64 {
	sum := l.rest(g)
	for i := range g {
		g[i], sum[i] = g[i]/math.Abs(step), (g[i]-sum[i])/math.Abs(step)
	}
	return unexplained(&g, &sum)
}
