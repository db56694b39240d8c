package likeness

import (
	"image"
	"math"
)

// shape is an icon, whatever its size.
type shape struct {
	// ink is each cell's step from the ground, as a share of the strongest.
	ink, cb, cr grid
	// step is that strongest, and is negative for dark ink.
	step       float64
	isColoured bool
	// fill is the median colour of all of it.
	ground, fill tone
	// rect is the icon's place, without its blur.
	rect image.Rectangle
}

// measure finds the ink of an icon, and reports whether it has any.
func (s *shape) measure(picture *image.YCbCr, area image.Rectangle, ground tone) bool {
	area = area.Inset(-1).Intersect(picture.Rect)
	s.ground, s.step, s.rect = ground, 0, image.Rectangle{}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if step := s.stepOf(toneAt(picture, x, y)); math.Abs(step) > math.Abs(s.step) {
				s.step, s.isColoured = step, toneAt(picture, x, y).hueDistance(ground) >= 2*coloured
			}
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if math.Abs(s.stepOf(toneAt(picture, x, y))) > math.Abs(s.step)/3 {
				s.rect = s.rect.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return math.Abs(s.step) >= faintestEdge
}

// stepOf is a colour's distance from the ground, with the sign of its brightness.
func (s *shape) stepOf(t tone) float64 {
	// Half of the chroma's, so that the fringes of smoothing and compression do not count.
	return math.Copysign(max(math.Abs(t.y-s.ground.y), t.hueDistance(s.ground)/2), t.y-s.ground.y)
}

// sample fills the grid. The icon is scaled to the proportions of another, which undoes a stretch.
func (s *shape) sample(picture *image.YCbCr, proportions image.Point) {
	const sub = 2
	long := float64(max(proportions.X, proportions.Y))
	pace := func(size, proportion int) float64 {
		// A thin stroke is as thick as the pixels allow, so it is not stretched.
		if 4*proportion <= int(long) {
			return float64(side(s.rect)) / gridSide
		}
		return float64(size) / (gridSide * float64(proportion) / long)
	}
	paceX, paceY := pace(s.rect.Dx(), proportions.X), pace(s.rect.Dy(), proportions.Y)
	left, top := float64(s.rect.Min.X+s.rect.Max.X)/2-paceX*gridSize/2, float64(s.rect.Min.Y+s.rect.Max.Y)/2-paceY*gridSize/2
	within := s.rect.Inset(-1).Intersect(picture.Rect)
	subX, subY := max(sub, int(paceX+1)), max(sub, int(paceY+1))
	for i := range s.ink {
		var sum tone
		for j := range subX * subY {
			t := s.ground
			at := image.Pt(int(math.Floor(left+paceX*(float64(i%gridSize)+(float64(j%subX)+0.5)/float64(subX)))), int(math.Floor(top+paceY*(float64(i/gridSize)+(float64(j/subX)+0.5)/float64(subY)))))
			if at.In(within) {
				t = toneAt(picture, at.X, at.Y)
			}
			sum = tone{sum.y + s.stepOf(t), sum.cb + t.cb, sum.cr + t.cr}
		}
		n := float64(subX * subY)
		s.ink[i], s.cb[i], s.cr[i] = sum.y/n/s.step, sum.cb/n, sum.cr/n
	}
}

// sameColours compares the chroma of two shapes, patch by patch.
func sameColours(a, b *shape) bool {
	const patch, noise, share = 6, 11, 0.17
	for corner := range (gridSize / patch) * (gridSize / patch) {
		var one, other tone
		for i := range patch * patch {
			at := (corner/(gridSize/patch)*patch+i/patch)*gridSize + corner%(gridSize/patch)*patch + i%patch
			one.cb, one.cr = one.cb+(a.cb[at]-a.ground.cb)/patch/patch, one.cr+(a.cr[at]-a.ground.cr)/patch/patch
			other.cb, other.cr = other.cb+(b.cb[at]-b.ground.cb)/patch/patch, other.cr+(b.cr[at]-b.ground.cr)/patch/patch
		}
		if one.hueDistance(other) > noise+share*max(one.chroma(), other.chroma()) {
			return false
		}
	}
	return true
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

// resembles reports whether the icon in an area is s, drawn otherwise. It returns how closely, up to 1.
func (s *shape) resembles(picture *image.YCbCr, area image.Rectangle) (score float64, alike bool) {
	// Two sizes of one icon leave less than mostUnexplained, and two signs in one ring leave more.
	const leastCorrelation, mostUnexplained = 0.8, 0.22
	var other shape
	if !other.measure(picture, area, groundOf(picture, area.Inset(-1))) || stretch(s.rect.Size(), other.rect.Size()) > widestStretch {
		return 0, false
	}
	flipped := s.ground.dark() != other.ground.dark()
	// A theme leaves a lamp its colour, and so changes its contrast.
	if !flipped && s.step*other.step < 0 || (!flipped || !s.isColoured) && contrasts(s.step, s.ground, other.step, other.ground) < leastContrast {
		return 0, false
	}
	other.sample(picture, s.rect.Size())
	soft, otherSoft := s.ink.blurred(), other.ink.blurred()
	score = correlation(&soft, &otherSoft)
	return score, score >= leastCorrelation && unexplained(&soft, &otherSoft) <= mostUnexplained && sameColours(s, &other)
}
