package likeness

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/lootrig/lootrig/frame"
)

// tone is a colour, with its chroma counted from grey.
type tone struct{ y, cb, cr float64 }

func toneAt(picture *image.YCbCr, x, y int) tone {
	c := picture.COffset(x, y)
	return tone{float64(picture.Y[picture.YOffset(x, y)]), float64(picture.Cb[c]) - 128, float64(picture.Cr[c]) - 128}
}

func toneOf(c color.RGBA) tone {
	y, cb, cr := color.RGBToYCbCr(c.R, c.G, c.B)
	return tone{float64(y), float64(cb) - 128, float64(cr) - 128}
}

func level(v float64) uint8 { return uint8(min(max(v+0.5, 0), 255)) }

func (t tone) rgba() color.RGBA {
	r, g, b := color.YCbCrToRGB(level(t.y), level(t.cb+128), level(t.cr+128))
	return color.RGBA{r, g, b, 255}
}

func (t tone) chroma() float64 { return math.Sqrt(t.cb*t.cb + t.cr*t.cr) }

func (t tone) hueDistance(u tone) float64 { return tone{0, t.cb - u.cb, t.cr - u.cr}.chroma() }

func (t tone) distance(u tone) float64 { return max(math.Abs(t.y-u.y), t.hueDistance(u)) }

// stepFrom is the distance from a ground, with the sign of the brightness. Chroma counts half, as smoothing and compression leave fringes.
func (t tone) stepFrom(ground tone) float64 {
	return math.Copysign(max(math.Abs(t.y-ground.y), t.hueDistance(ground)/2), t.y-ground.y)
}

// onto is a pixel on another ground, if some share of the ground shows through it.
func (t tone) onto(from, to tone, share float64) tone {
	return tone{t.y + share*(to.y-from.y), t.cb + share*(to.cb-from.cb), t.cr + share*(to.cr-from.cr)}
}

func (t tone) dark() bool { return t.y < 128 }

// coloured is the chroma from which a colour is no grey, and may be a signal.
const coloured = 22

// sameHue is true of two greys, and of two colours that a person would give one name.
func sameHue(a, b tone) bool {
	const widestAngle = 20 * math.Pi / 180
	weak, strong := min(a.chroma(), b.chroma()), max(a.chroma(), b.chroma())
	if strong < coloured || a.hueDistance(b) < coloured/2 {
		return true
	}
	return weak > strong/2 && a.cb*b.cb+a.cr*b.cr > math.Cos(widestAngle)*weak*strong
}

func median(picture *image.YCbCr, areas ...image.Rectangle) tone {
	c := frame.Median(picture, areas...)
	return tone{float64(c.Y), float64(c.Cb) - 128, float64(c.Cr) - 128}
}

// groundOf is the colour just outside an area.
func groundOf(picture *image.YCbCr, area image.Rectangle) tone {
	const rim = 2
	out := area.Inset(-rim)
	return median(picture, image.Rect(out.Min.X, out.Min.Y, out.Max.X, area.Min.Y), image.Rect(out.Min.X, area.Max.Y, out.Max.X, out.Max.Y),
		image.Rect(out.Min.X, area.Min.Y, area.Min.X, area.Max.Y), image.Rect(area.Max.X, area.Min.Y, out.Max.X, area.Max.Y))
}

// groundOfWords is the colour between their strokes, since a highlight may be no larger than they are.
func groundOfWords(picture *image.YCbCr, words image.Rectangle) tone {
	return median(picture, withMargin(words))
}

// withMargin adds what belongs to a thing: its blur, a caret, and enough ground to outweigh bold ink.
func withMargin(thing image.Rectangle) image.Rectangle { return thing.Inset(-max(2, thing.Dy()/4)) }

// inkOf is the colour of the strokes in an area.
func inkOf(picture *image.YCbCr, area image.Rectangle, ground tone) tone {
	area = area.Inset(-1).Intersect(picture.Rect)
	var steps []float64
	var sum, weighted tone
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			t := toneAt(picture, x, y)
			step := tone{t.y - ground.y, t.cb - ground.cb, t.cr - ground.cr}
			steps, sum = append(steps, step.y), tone{sum.y + step.y, sum.cb + step.cb, sum.cr + step.cr}
			weighted = tone{weighted.y + step.y*step.y, weighted.cb + step.y*step.cb, weighted.cr + step.y*step.cr}
		}
	}
	if math.Abs(sum.y) < 1 {
		return ground
	}
	slices.Sort(steps)
	// Compression overshoots, so the strongest few are left out.
	peak := steps[len(steps)/50]
	if sum.y > 0 {
		peak = steps[len(steps)-1-len(steps)/50]
	}
	// A plain sum has all the chroma that compression spread, and in it the fringes of LCD smoothing cancel.
	// On a coloured ground, shading and shadows would swamp it.
	if ground.chroma() >= coloured {
		sum = weighted
	}
	return tone{ground.y + peak, ground.cb + sum.cb*peak/sum.y, ground.cr + sum.cr*peak/sum.y}
}

// A disabled thing has under leastContrast of an enabled one's. Above closeContrast, neither is more faded than the other.
const leastContrast, closeContrast = 0.66, 0.85

// contrast is a step in brightness, as a share of the most that its ground allows.
func contrast(step float64, ground tone) float64 {
	if step < 0 {
		return -step / max(ground.y, 1)
	}
	return step / max(255-ground.y, 1)
}

// contrasts is the lesser of two contrasts as a share of the greater.
func contrasts(stepA float64, groundA tone, stepB float64, groundB tone) float64 {
	a, b := contrast(stepA, groundA), contrast(stepB, groundB)
	return min(a, b) / max(a, b)
}
