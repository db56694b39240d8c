package likeness

import (
	"image"
	"math"
)

// drawing is the pixels of an icon, ready to be sampled at any size.
type drawing struct {
	rect   image.Rectangle
	ground tone
	// step is the strongest pixel's distance from the ground, and is negative for dark ink.
	step       float64
	isColoured bool
	// ink is each pixel's step, and cb and cr are its chroma's.
	ink, cb, cr sums
	thumbnail   thumbnail
}

func newDrawing(picture *image.YCbCr, rect image.Rectangle, ground tone) *drawing {
	area := rect.Inset(-1).Intersect(picture.Rect)
	d := &drawing{rect: rect, ground: ground}
	size := area.Dx() * area.Dy()
	ink, cb, cr := make([]float64, 0, size), make([]float64, 0, size), make([]float64, 0, size)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			t := toneAt(picture, x, y)
			step := t.stepFrom(ground)
			if math.Abs(step) > math.Abs(d.step) {
				d.step, d.isColoured = step, t.hueDistance(ground) >= 2*coloured
			}
			ink, cb, cr = append(ink, step), append(cb, t.cb-ground.cb), append(cr, t.cr-ground.cr)
		}
	}
	d.ink, d.cb, d.cr = newSums(area, ink), newSums(area, cb), newSums(area, cr)
	d.thumbnail = d.ink.thumbnail(rect)
	return d
}

// shape is an icon that is searched for, whatever its size.
type shape struct {
	*drawing
	placing
	// known is 1 in the cells that are compared, and 0 in the others.
	known       grid
	sharp, soft grid
	// seen is the same for its thumbnail.
	seen thumbnail
	// paint is set for an icon that a theme would leave as it is. It compares only what lies inside the outline.
	paint *shape
}

// newShape takes what shows of the icon at a place.
func newShape(picture *image.YCbCr, place image.Rectangle, ground tone, shown image.Rectangle) *shape {
	d := newDrawing(picture, place, ground)
	s := d.shape(func(at image.Point) bool { return at.In(shown) || !at.In(place) })
	s.paint = d.paint(picture, shown)
	return s
}

// shape keeps the cells whose pixels all count.
func (d *drawing) shape(counts func(image.Point) bool) *shape {
	pace := float64(side(d.rect)) / gridSide
	s := &shape{drawing: d, placing: placingOf(d.rect, pace, pace)}
	all := d.rect.Inset(-side(d.rect) * 3 / 4)
	lost := make([]float64, area(all))
	for i := range lost {
		if !counts(all.Min.Add(image.Pt(i%all.Dx(), i/all.Dx()))) {
			lost[i] = 1
		}
	}
	const rounding = 0.01
	losses := newSums(all, lost)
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

// roughly reports whether another drawing has its ink in about the same parts, and so is worth aligning.
func (s *shape) roughly(other *drawing) bool {
	const leastCosine = 0.86
	var own, others, both float64
	for i, seen := range &s.seen {
		a, b := seen*s.thumbnail[i], seen*other.thumbnail[i]
		own, others, both = own+a*a, others+b*b, both+a*b
	}
	return both*both >= leastCosine*leastCosine*own*others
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
func (s *shape) align(other *drawing, full float64) (at placing, soft grid, score float64) {
	try := func(next placing) bool {
		sharp := s.view(other.ink, next, full)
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

// sameColours compares the chroma with another icon's: its amount patch by patch, and the hue of each small mark.
func (s *shape) sameColours(other *drawing, at placing) bool {
	const patch, noise, share = 6, 11, 0.17
	cb, cr, otherCb, otherCr := s.view(s.cb, s.placing, 1), s.view(s.cr, s.placing, 1), s.view(other.cb, at, 1), s.view(other.cr, at, 1)
	means := func(left, top, size int) (one, two tone) {
		each := 1 / float64(size*size)
		for i := range size * size {
			cell := (top+i/size)*gridSize + left + i%size
			one.cb, one.cr, two.cb, two.cr = one.cb+each*cb[cell], one.cr+each*cr[cell], two.cb+each*otherCb[cell], two.cr+each*otherCr[cell]
		}
		return one, two
	}
	const patches = gridSize / patch
	for i := range patches * patches {
		if one, two := means(i%patches*patch, i/patches*patch, patch); one.hueDistance(two) > noise+share*max(one.chroma(), two.chroma()) {
			return false
		}
	}
	// Where two colours meet, a slight shift changes their blend. So only the most colourful mark is judged.
	const mark, marks, leastChroma, leastCosine = 3, gridSize - 2, 8, 0.9
	var own, others tone
	for i := range marks * marks {
		if one, two := means(i%marks, i/marks, mark); one.chroma()+two.chroma() > own.chroma()+others.chroma() {
			own, others = one, two
		}
	}
	weak, strong := min(own.chroma(), others.chroma()), max(own.chroma(), others.chroma())
	return s.ground.chroma() >= coloured || strong < 3*leastChroma && weak < leastChroma || weak > strong/4 && own.cb*others.cb+own.cr*others.cr > leastCosine*weak*strong
}

// resembles reports whether a cluster is s, drawn otherwise. It returns how closely, up to 1.
func (s *shape) resembles(c cluster) (score float64, alike bool) {
	// Extents are rough, and the stretch is known better after aligning.
	if stretch(s.rect.Size(), c.rect.Size()) > 1.1*widestStretch {
		return 0, false
	}
	other := c.drawing()
	flipped := s.ground.dark() != other.ground.dark()
	// A theme leaves a lamp its colour, and so changes its contrast.
	if s.roughly(other) && (flipped || s.step*other.step > 0) && (flipped && s.isColoured || contrasts(s.step, s.ground, other.step, other.ground) >= leastContrast) {
		score, alike = s.fits(other, other.step)
	}
	if !alike && s.paint != nil && s.ground.distance(other.ground) >= standsOut {
		return s.paint.samePaint(c)
	}
	return score, alike
}

// fits compares the ink and the colours. full is the other's step that stands for the strongest of s.
func (s *shape) fits(other *drawing, full float64) (score float64, alike bool) {
	// Two sizes of one icon leave less than mostUnexplained, and two signs in one ring leave more.
	// A lamp has no details, and its few pixels give it another outline at each size.
	const leastCorrelation, mostUnexplained, ofALamp = 0.9, 0.09, 0.22
	at, soft, score := s.align(other, full)
	if score < leastCorrelation || !s.isThin() && max(at.paceX/at.paceY, at.paceY/at.paceX) > widestStretch {
		return 0, false
	}
	// Blurred by about a pixel, a stroke that has moved by a fraction of one leaves little, and one that is missing still shows.
	const blur = 0.65
	own, others, cells := s.soft.blurred(), soft.blurred(), blur/min(s.paceX, max(at.paceX, at.paceY))
	for range int(2*cells*cells) - 2 {
		own, others = own.blurred(), others.blurred()
	}
	limit := mostUnexplained
	sharp := s.view(other.ink, at, full)
	level, rough := s.sharp.middle()
	otherLevel, otherRough := sharp.middle()
	// The fit would take faint lines for a paler filling, and a grey filling for a black one.
	const flat, drawnOn = 0.02, 0.09
	if min(level, otherLevel) > 0.3 && min(rough, otherRough) < flat {
		if max(rough, otherRough) > drawnOn || min(level, otherLevel) < leastContrast*max(level, otherLevel) {
			return 0, false
		}
	}
	if s.isColoured && min(level, otherLevel) > 0.5 && max(rough, otherRough) < drawnOn {
		limit = ofALamp
	}
	return score, unexplained(&own, &others) <= limit && s.sameColours(other, at)
}
