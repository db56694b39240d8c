package correlate

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/lootrig/lootrig/internal/vector"
)

// The contrast in luma that an icon needs with its ground.
const (
	// ownContrast is for an icon in its own colour.
	ownContrast = 40
	// themedContrast is for a grey one that a theme has drawn in another grey. A disabled control has half the range at most.
	themedContrast = 140
)

// shape is what a Template of a one-colour icon knows beyond its picture, which is black and white.
type shape struct {
	// ink is the icon's colour, and opacity that of its most solid pixel, from 0 to 1.
	ink     [channels]float64
	opacity float64
	// light means that the ink is lighter than the ground.
	light bool
}

// CompileShape prepares an icon of one colour, to be found on any plain ground that is lighter than it or, with light, darker.
// coverage is 255 where the icon is most solid, and 0 on its ground.
func CompileShape(coverage *image.Alpha, ink color.NRGBA, light bool) (*Template, error) {
	drawn := image.NewNRGBA(coverage.Rect)
	for i, level := range coverage.Pix {
		if !light {
			level = ^level
		}
		copy(drawn.Pix[4*i:], []byte{level, level, level, 255})
	}
	t, err := compile(drawn, false)
	if err != nil {
		return nil, err
	}
	y, cb, cr := color.RGBToYCbCr(ink.R, ink.G, ink.B)
	t.shape = &shape{[channels]float64{float64(y), float64(cb), float64(cr)}, float64(ink.A) / 255, light}
	if t.probes.pairs = t.shapePairs(); len(t.probes.pairs) == 0 {
		return nil, fmt.Errorf("%w: its only marks are faint specks", ErrBland)
	}
	// No pixel has a level of its own.
	t.probes.levels, t.probes.steps, t.probes.gauges, t.probes.slides = interleave(nil, nil), [2]int{}, nil, false
	t.probes.midtoneVeto = nil
	for i := range t.limits.centre {
		t.limits.centre[i], t.limits.radius[i] = 255*(vector.Unit/2), 255*(vector.Unit/2)
	}
	return t, nil
}

// shapePairs scales the pairs down to the faintest contrast that the icon may have.
func (t *Template) shapePairs() (pairs []pair) {
	for _, p := range t.probes.pairs {
		if least := int(p.least) * ownContrast / 255; least > 0 {
			pairs = append(pairs, pair{p.bright, p.dark, uint8(least), 255})
		}
	}
	return pairs
}

// fitShape is fitLevels for an icon, whose ink and ground may have any levels.
func (c *chain) fitShape(expected, found, slope float64) {
	const heaviest = 1.1
	c.gain = clamp(slope, 0, heaviest)
	c.offset = found - c.gain*expected
}

// judgeShape is judge for an icon.
func (b *bench) judgeShape(t *Template, picture *image.YCbCr, at image.Point) (Hit, bool) {
	v := b.measureLuma(t)
	contrast := 255 * v.gain
	if contrast < ownContrast || v.worst > t.toleranceAt(contrast, &v) {
		return Hit{Error: float32(v.worst)}, false
	}
	distance := dot(t.body(b.residue), t.body(b.residue)) / (v.gain * v.gain * v.kernel.dot(&v.kernel))
	// dark and bright are the colours that stand for the template's black and white.
	dark, bright := [channels]float64{v.offset}, [channels]float64{v.offset + contrast}
	for channel := blue; channel <= red; channel++ {
		b.gather(t, picture, channel, at, 0, t.size.Y)
		dark[channel], bright[channel] = t.ends(b.patch)
	}
	ink, ground := dark, bright
	if t.shape.light {
		ink, ground = bright, dark
	}
	return Hit{At: at, Error: float32(v.worst), distance: float32(distance)}, t.shape.accepts(ink, ground)
}

// ends fits a line to one channel of a place against the template, and returns its levels at black and at white.
// It compares the means of blocks, which subsampling hardly changes.
func (t *Template) ends(patch []byte) (black, white float64) {
	const side = 3
	var m moments
	for top := 0; top+side <= t.size.Y; top++ {
		for left := 0; left+side <= t.size.X; left++ {
			var own, shown float64
			for i := range side * side {
				at := (top+i/side)*t.stride + left + i%side
				own, shown = own+float64(t.pixels[luma][t.margin+at]), shown+float64(patch[at])
			}
			m.add(own/(side*side), shown/(side*side))
		}
	}
	variance, _, covariance := m.spread()
	slope := covariance / variance
	black = (m.y - slope*m.x) / m.count
	return black, black + 255*slope
}

// accepts reports whether an icon that shows in some ink, on some ground, is this one in the same state.
func (s *shape) accepts(ink, ground [channels]float64) bool {
	// A chain moves black and white by up to 20 levels, and loses a share of the colour of thin strokes.
	const lumaLeeway, chromaLeeway, lostShare, greyness = 24, 10, 0.3, 12
	own, grey := true, math.Abs(ink[luma]-ground[luma]) >= themedContrast
	for channel := range channels {
		expected, leeway := ground[channel]+s.opacity*(s.ink[channel]-ground[channel]), float64(lumaLeeway)
		if channel != luma {
			leeway = chromaLeeway + lostShare*math.Abs(expected-ground[channel])
			grey = grey && math.Abs(s.ink[channel]-128) <= greyness && math.Abs(ink[channel]-128) <= leeway
		}
		own = own && math.Abs(ink[channel]-expected) <= leeway
	}
	return own || grey
}
