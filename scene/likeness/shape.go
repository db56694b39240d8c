package likeness

import (
	"image"
	"math"
)

// shape is an icon that is searched for, whatever its size.
type shape struct {
	*drawing
	placing
	// shown is the part that the pattern has.
	shown image.Rectangle
	// known is 1 in the cells that are compared, and 0 in the others.
	known       grid
	sharp, soft grid
	// seen is the same for its thumbnail.
	seen thumbnail
	// paint is set for an icon that a theme would leave as it is.
	paint  *paint
	bitmap *bitmap
	// leeway is how much more than usual it may differ.
	leeway float64
	// lettering is set for words that are compared as a drawing.
	lettering bool
}

// newShape takes what shows of the icon at a place.
func newShape(picture *image.YCbCr, place image.Rectangle, ground tone, shown image.Rectangle) *shape {
	d := newDrawing(picture, place, ground)
	s := d.shape(shown)
	p, painted := newPaint(picture, d, shown)
	s.bitmap = newBitmap(p)
	if painted {
		s.paint = p
	}
	return s
}

// shape keeps the cells that were not cut off.
func (d *drawing) shape(shown image.Rectangle) *shape {
	pace := float64(side(d.rect)) / gridSide
	s := &shape{drawing: d, shown: shown, placing: placingOf(d.rect, pace, pace)}
	lost := make([]float64, area(d.rect))
	for i := range lost {
		if !d.rect.Min.Add(image.Pt(i%d.rect.Dx(), i/d.rect.Dx())).In(shown) {
			lost[i] = 1
		}
	}
	const rounding = 0.01
	losses := newSums(d.rect, lost)
	for i, share := range losses.sample(s.placing) {
		if share < rounding {
			s.known[i] = 1
		}
	}
	for i, pixels := range losses.thumbnail(d.rect) {
		if pixels < rounding {
			s.seen[i] = 1
		}
	}
	s.sharp = s.view(d.ink, s.placing, d.step)
	s.soft = s.sharp.blurred()
	return s
}

// view samples the cells that are known, as shares of a full level.
func (s *shape) view(of sums, at placing, full float64) grid {
	g, share := of.sample(at), 1/full
	for i := range g {
		g[i] *= s.known[i] * share
	}
	return g
}

// cosine is near 1 if another drawing has its ink in about the same parts, and so is worth aligning.
func (s *shape) cosine(other *drawing) float64 {
	var own, others, both float64
	for i, seen := range &s.seen {
		a, b := seen*s.thumbnail[i], seen*other.thumbnail[i]
		own, others, both = own+a*a, others+b*b, both+a*b
	}
	return math.Abs(both) / math.Sqrt(own*others+1e-9)
}

// stretch is how much wider in proportion than another a size is, or narrower: never under 1.
func stretch(a, b image.Point) float64 {
	// A pixel more or less says nothing of a thin stroke.
	ratio := func(size image.Point) float64 {
		thinnest := float64(max(size.X, size.Y)) / 4
		return max(float64(size.X), thinnest) / max(float64(size.Y), thinnest)
	}
	return max(ratio(a)/ratio(b), ratio(b)/ratio(a))
}

// widestStretch is that of a 4:3 mode on a 16:9 dongle, and a pixel.
const widestStretch = 1.45

func (s *shape) isThin() bool { return 4*min(s.rect.Dx(), s.rect.Dy()) <= side(s.rect) }

// first is the placing on another icon that its extent suggests. That undoes a stretch.
func (s *shape) first(other image.Rectangle) placing {
	pace := func(own, others int) float64 {
		// A thin stroke is as thick as the pixels allow, so it is not stretched.
		if 4*own <= side(s.rect) {
			return float64(side(other)) / gridSide
		}
		return s.paceX * float64(others) / float64(own)
	}
	return placingOf(other, pace(s.rect.Dx(), other.Dx()), pace(s.rect.Dy(), other.Dy()))
}

// align moves each edge of a placing until another icon fits best, since an extent is known only to a pixel.
func (s *shape) align(other *drawing) (at placing, soft grid, score float64) {
	try := func(next placing) bool {
		sharp := s.view(other.ink, next, other.step)
		nextSoft := sharp.blurred()
		nextScore := correlation(&s.soft, &nextSoft)
		better := nextScore > score
		if better {
			at, soft, score = next, nextSoft, nextScore
		}
		return better
	}
	try(s.first(other.rect))
	for _, round := range []struct{ cells, hopeless float64 }{{1, 0.7}, {0.5, 0.85}, {0.25, 0.89}} {
		for edge := 0; edge < 4 && score > round.hopeless; edge++ {
			if !try(at.moved(edge, round.cells)) {
				try(at.moved(edge, -round.cells))
			}
		}
	}
	return at, soft, score
}

// resembles reports whether a cluster is s, drawn otherwise, or all that shows of it. It returns the icon's place, and how close it is, up to 1.
func (s *shape) resembles(c cluster) (place image.Rectangle, score float64, alike bool) {
	const roughCosine = 0.8
	if place, found := s.bitmap.find(c, func() bool { return s.cosine(c.drawing()) >= roughCosine }); found {
		return place, 1, true
	}
	if s.paint == nil && !s.inProportion(c.rect) {
		return c.rect, 0, false
	}
	other := c.drawing()
	if s.lettering {
		score, alike = s.sameLetters(other)
		return c.rect, score, alike
	}
	if score, alike = s.asStrongly(other); alike || s.paint == nil {
		return c.rect, score, alike
	}
	if !s.paint.hasHueOf(other) {
		return c.rect, 0, false
	}
	// What has nearly the icon's own colours was not drawn anew for its theme, so all of it must fit.
	if place, worst, near := s.paint.find(c.picture, other); near {
		return place, 1 - worst/10, worst <= 1
	}
	if s.ground.dark() != other.ground.dark() && s.mark.hueDistance(s.ground) >= coloured {
		score, alike = s.inOtherPalette(c.picture, other)
	}
	return c.rect, score, alike
}

// inProportion allows a little more than the widest stretch, as extents are rough.
func (s *shape) inProportion(other image.Rectangle) bool {
	return stretch(s.rect.Size(), other.Size()) <= 1.1*widestStretch
}

// asStrongly is fits, for an icon that is no more faded than the other, and no less.
func (s *shape) asStrongly(other *drawing) (score float64, alike bool) {
	const leastCosine = 0.86
	if !s.inProportion(other.rect) || s.cosine(other) < leastCosine {
		return 0, false
	}
	if (s.ground.dark() != other.ground.dark() || s.step*other.step > 0) && !s.faded(other, other.step, leastContrast) {
		return s.fits(other)
	}
	return 0, false
}

// faded reports whether one of two icons has under some share of the other's contrast. step is the other's.
func (s *shape) faded(other *drawing, step, least float64) bool {
	// A theme leaves a lamp its colour, and so changes its contrast.
	flipped := s.ground.dark() != other.ground.dark()
	if flipped && s.isColoured {
		return false
	}
	// A dark theme does not mirror the pale grey of a minor icon closely.
	const pale, slack = 0.5, 0.8
	if flipped && max(contrast(s.step, s.ground), contrast(step, other.ground)) < pale {
		least *= slack
	}
	return contrasts(s.step, s.ground, step, other.ground) < least
}

// Two sizes of one icon leave less than mostUnexplained, and two signs in one ring leave more.
const mostUnexplained = 0.09

// sameShade is the share by which the amount of one colour may differ.
const sameShade = 0.17

// fits compares the ink and the colours.
func (s *shape) fits(other *drawing) (score float64, alike bool) {
	// A lamp has no details, and its few pixels give it another outline at each size.
	const leastCorrelation, ofALamp = 0.9, 0.22
	at, soft, score := s.align(other)
	if score < leastCorrelation || !s.isThin() && at.isStretched() {
		return 0, false
	}
	// Compression overshoots, so the strongest pixel of a greyed icon may pass. All of its ink is fainter than a thinner line makes it.
	const leastInk = 0.6
	if s.faded(other, other.step*s.soft.gain(&soft), leastInk) {
		return 0, false
	}
	own, others := s.soft, soft
	for range blurs(min(s.paceX, max(at.paceX, at.paceY))) {
		own, others = own.blurred(), others.blurred()
	}
	limit := mostUnexplained
	sharp := s.view(other.ink, at, other.step)
	level, rough := s.sharp.middle()
	otherLevel, otherRough := sharp.middle()
	// The fit would take faint lines for a paler filling, and a grey filling for a black one.
	const flat, drawnOn = 0.02, 0.09
	if min(level, otherLevel) > 0.3 && min(rough, otherRough) < flat {
		if max(rough, otherRough) > drawnOn || min(level, otherLevel) < leastContrast*max(level, otherLevel) {
			return 0, false
		}
	}
	// A plain patch of colour has nothing but its shade.
	const otherShade = 50
	if s.isColoured && max(rough, otherRough) < drawnOn && math.Abs(s.ground.y+level*s.step-other.ground.y-otherLevel*other.step) > otherShade {
		return 0, false
	}
	const largestLamp = 16 // pixels; a larger one keeps its outline
	if s.isColoured && min(side(s.rect), side(other.rect)) <= largestLamp && min(level, otherLevel) > 0.5 && max(rough, otherRough) < drawnOn {
		limit = ofALamp
	}
	return score, unexplained(&own, &others) <= limit+s.leeway && s.sameColours(other, at, sameShade)
}
