package correlate

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/vector"
)

// Confirm judges one place, which must be on the picture, without scanning for it.
func (t *Template) Confirm(picture *image.YCbCr, at image.Point) (Hit, bool) {
	var b bench
	b.prepare(t)
	if b.stray(t, picture, at) >= 0 {
		return Hit{}, false
	}
	return b.confirm(t, picture, at)
}

// Difference says how one place departs from a template.
type Difference struct {
	// Wrong marks the pixels at which the luma or the colour is past its tolerance.
	Wrong *image.Alpha
	// Shape bounds the pixels whose luma is wrong, and Colour those whose colour is.
	Shape, Colour image.Rectangle
	// Within Shape: how well the luma correlates, by what its contrast is
	// multiplied, and by how many levels its mean has risen.
	Likeness, Contrast, Lift float64
	// Saturation is what the strength of the whole place's colour is multiplied by.
	Saturation float64
}

// Inspect compares the template with one place, which must be on the picture.
func (t *Template) Inspect(picture *image.YCbCr, at image.Point) Difference {
	d := Difference{Wrong: image.NewAlpha(image.Rectangle{Max: t.size})}
	var b bench
	b.prepare(t)
	b.gather(t, picture, luma, at, 0, t.size.Y)
	v := b.measureLuma(t)
	d.Shape = t.mark(d.Wrong, t.body(b.expected), t.body(t.hidden), t.tolerance(&v))

	// A filter fitted to a wrong place means little, so the template is taken as it is, and both are softened.
	var m moments
	t.soften(&b, b.patch)
	found := slices.Clone(b.samples)
	t.soften(&b, t.pixels[luma][t.margin:])
	around := d.Shape.Inset(-2)
	for i, hidden := range t.fitter.hidden {
		if hidden == 0 && t.point(t.margin+i).In(around) {
			m.add(float64(b.samples[i])/vector.Unit, float64(found[i])/vector.Unit)
		}
	}
	variance, _, covariance := m.spread()
	d.Likeness, d.Contrast, d.Lift = m.correlation(), covariance/variance, (m.y-m.x)/max(m.count, 1)

	var colours moments
	cast := false
	for channel := blue; channel <= red; channel++ {
		b.gather(t, picture, channel, at, 0, t.size.Y)
		cast = b.measureChroma(t, channel, &v.chain, averaged) > t.colourTolerance(v.noise) || cast
		d.Colour = d.Colour.Union(t.mark(d.Wrong, t.body(b.residue), t.limits.colour, t.colourTolerance(v.noise)))
		for i, hidden := range t.fitter.hidden {
			if hidden == 0 {
				colours.add(float64(t.pixels[channel][t.margin+i])-128, float64(b.patch[i])-128)
			}
		}
	}
	if d.Colour.Empty() && cast {
		d.Colour = d.Wrong.Rect
	}
	d.Saturation = math.Sqrt((colours.yy + colours.count) / (colours.xx + colours.count))
	return d
}

// mark paints the errors that pass their allowance by more than tolerance, and bounds them.
func (t *Template) mark(wrong *image.Alpha, errors, allowance []int16, tolerance float64) (bounds image.Rectangle) {
	for i, off := range errors {
		if at := t.point(t.margin + i); float64(max(off, -off)-allowance[i]) > tolerance*vector.Unit {
			wrong.Pix[wrong.PixOffset(at.X, at.Y)] = 255
			bounds = bounds.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
		}
	}
	return bounds
}

// Glimpse is a place at which a template may lie partly under something.
type Glimpse struct {
	At image.Point
	// Spoilt bounds the pixels, in the template's coordinates, that are plainly something else.
	Spoilt image.Rectangle
	passed int
}

// Glimpses lists, best first, the few places that overlap covered and at which
// every pair that lies clear of it holds, and a fair share of the rest.
func (t *Template) Glimpses(picture *image.YCbCr, covered image.Rectangle) (found []Glimpse) {
	const most = 6
	positions := image.Rectangle{Min: covered.Min.Sub(t.size).Add(image.Pt(1, 1)), Max: covered.Max}
	positions = positions.Intersect(image.Rectangle{Max: picture.Rect.Max.Sub(t.size).Add(image.Pt(1, 1))})
	if positions.Empty() || covered.Empty() {
		return nil
	}
	seen := image.Rectangle{Min: positions.Min, Max: positions.Max.Add(t.size).Sub(image.Pt(1, 1))}
	stride := seen.Dx()
	pixels := make([]byte, stride*seen.Dy())
	for y := range seen.Dy() {
		copyRow(pixels[y*stride:][:stride], picture, t.probes.channel, seen.Min.Add(image.Pt(0, y)))
	}
	probes := make([]vector.ByteProbe, len(t.probes.pairs))
	for i, p := range t.probes.pairs {
		probes[i] = p.inPlane(stride)
	}
	for y := range positions.Dy() {
		for x := range positions.Dx() {
			at := positions.Min.Add(image.Pt(x, y))
			if passed := t.passedAround(probes, pixels, y*stride+x, covered.Sub(at)); passed > 0 {
				found = append(found, Glimpse{At: at, passed: passed})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Glimpse) int { return cmp.Compare(b.passed, a.passed) })
	found = found[:min(len(found), most)]
	for i := range found {
		found[i].Spoilt = t.spoilt(picture, found[i].At)
	}
	return found
}

// passedAround counts the pairs that hold, or returns zero if too few do or one fails in the clear.
func (t *Template) passedAround(probes []vector.ByteProbe, pixels []byte, offset int, covered image.Rectangle) int {
	passed := len(probes)
	for i, probe := range probes {
		if !probe.Passes(pixels, offset) {
			p := &t.probes.pairs[i]
			if passed--; passed <= len(probes)/6 || !p.bright.In(covered) && !p.dark.In(covered) {
				return 0
			}
		}
	}
	return passed
}

func (t *Template) spoilt(picture *image.YCbCr, at image.Point) image.Rectangle {
	const plainly = 40
	var b bench
	b.prepare(t)
	b.gather(t, picture, t.probes.channel, at, 0, t.size.Y)
	hidden := t.body(t.hidden)
	vector.Widen(b.samples, b.patch, hidden)
	vector.Excess(b.radius, b.samples, t.body(t.samples[t.probes.channel]), hidden, hidden)
	return t.mark(image.NewAlpha(image.Rectangle{Max: t.size}), b.radius, hidden, min(plainly, float64(t.contrast[t.probes.channel])/2))
}
