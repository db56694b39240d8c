package patterns

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns/internal/correlate"
)

// Miss says why a pattern is not on a screen.
type Miss struct {
	// Nearest is the place most like the pattern; empty if there is none.
	Nearest image.Rectangle
	// Cause is a phrase such as "dimmed to 45% of its contrast" or "drawn at 125%".
	Cause string
	// Found and Difference are nil when Nearest is empty.
	Expected, Found, Difference image.Image
}

// How alike two shapes are when they are: unrelated, related, and the same.
const (
	faintLikeness = 0.7
	closeLikeness = 0.88
	sameLikeness  = 0.96
)

// scales are the ratios between the usual display scaling settings.
var scales = []float64{1.25, 1.5, 2, 1.75, 0.8, 0.75, 2.0 / 3, 0.5}

// suspect is a place that may be the part of a look that failed.
type suspect struct {
	correlate.Resemblance
	part     part
	template *correlate.Template
	scale    float64
	inverted bool
}

// Explain describes the place that comes nearest to p, or to one of its
// variants. It is too slow for the frame path.
func Explain(p *Pattern, f *frame.Frame) Miss {
	if f.Picture == nil {
		return Miss{Cause: "no picture", Expected: p.Image()}
	}
	if places := Find(p, f); len(places) > 0 {
		return Miss{Nearest: places[0].Rect, Cause: "it is on the screen", Expected: p.looks()[places[0].Variant].picture}.showing(f, nil)
	}
	var nearest suspect
	var of *look
	for _, l := range p.looks() {
		missing, ok := l.missingPart(f)
		if !ok {
			return l.explainLayout(f)
		}
		s := suspect{Resemblance: missing.template.Nearest(f.Picture, false), part: missing, template: missing.template, scale: 1}
		if of == nil || s.Likeness > nearest.Likeness {
			nearest, of = s, l
		}
	}
	if nearest.Likeness < sameLikeness {
		nearest = nearest.orDisguised(f.Picture)
	}
	return nearest.explain(of, f)
}

// alone makes a pattern of one part.
func (p part) alone() *Pattern {
	return ready("", []*look{{picture: p.masked, parts: []part{{Area: Area{Rect: p.Rect}, template: p.template}}}})
}

func (l *look) missingPart(f *frame.Frame) (part, bool) {
	for _, p := range l.parts {
		if len(Find(p.alone(), f)) == 0 {
			return p, true
		}
	}
	return part{}, false
}

func (l *look) explainLayout(f *frame.Frame) Miss {
	first := Find(l.parts[0].alone(), f)[0].Rect.Min.Sub(l.parts[0].Rect.Min)
	return Miss{Nearest: l.picture.Rect.Add(first), Cause: "its areas are all on the screen, but further from their places than their slack", Expected: l.picture}.showing(f, nil)
}

// orDisguised looks for the part's negative and for other sizes of it, and takes one that is clearly more alike.
func (s suspect) orDisguised(picture *image.YCbCr) suspect {
	best := s
	consider := func(other suspect) {
		other.Resemblance = other.template.Nearest(picture, other.inverted)
		// A shrunken picture has little detail, and finds its like by chance.
		doubt := (1 - other.Likeness) / min(1, other.scale*other.scale)
		if doubt < 1-closeLikeness && doubt < 0.7*(1-s.Likeness) && other.Likeness > best.Likeness {
			best = other
		}
	}
	consider(suspect{part: s.part, template: s.template, scale: 1, inverted: true})
	for _, scale := range scales {
		size := image.Rectangle{Max: scaled(s.part.Rect.Size(), scale)}
		if best.Likeness > sameLikeness || !size.In(picture.Rect) {
			continue
		}
		resized := image.NewNRGBA(size)
		draw.BiLinear.Scale(resized, size, s.part.masked, s.part.masked.Rect, draw.Src, nil)
		if template, err := correlate.Compile(resized, false); err == nil {
			consider(suspect{part: s.part, template: template, scale: scale})
		}
	}
	return best
}

func scaled(p image.Point, scale float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*scale)), int(math.Round(float64(p.Y)*scale)))
}

func (s suspect) explain(l *look, f *frame.Frame) Miss {
	if s.Likeness < faintLikeness {
		miss := Miss{Cause: "nothing like it is on the screen", Expected: l.picture}
		if size := l.parts[0].Rect.Size(); size.X > f.Size.X || size.Y > f.Size.Y {
			miss.Cause = fmt.Sprintf("at %dx%d it is larger than the %dx%d screen", size.X, size.Y, f.Size.X, f.Size.Y)
		}
		return miss
	}
	miss := Miss{Nearest: image.Rectangle{Max: s.template.Size()}.Add(s.At), Expected: frame.ToNRGBA(s.part.masked)}
	difference := s.template.Inspect(f.Picture, s.At)
	switch {
	case s.scale != 1:
		miss.Cause = fmt.Sprintf("drawn at %.0f%%", 100*s.scale)
	case s.inverted:
		miss.Cause = "light and dark are swapped, as when selected or in another theme"
	default:
		miss.Cause = s.cause(difference, f.Picture)
	}
	if len(l.parts) > 1 {
		miss.Cause += fmt.Sprintf(" (its area at %d,%d)", s.part.Rect.Min.X, s.part.Rect.Min.Y)
	}
	return miss.showing(f, difference.Wrong)
}

func (s suspect) cause(d correlate.Difference, picture *image.YCbCr) string {
	const weaker, stronger = 0.82, 1.2
	sameShape := d.Shape.Empty() || d.Likeness > sameLikeness
	switch {
	case sameShape && !d.Colour.Empty() && d.Saturation > weaker, d.Shape.Empty() && !d.Colour.Empty():
		return "other colour"
	case d.Shape.Empty():
		return "too blurred or noisy to be sure of"
	case sameShape && d.Contrast < weaker:
		return fmt.Sprintf("dimmed to %.0f%% of its contrast", 100*d.Contrast)
	case sameShape && !d.Colour.Empty():
		return "other colour"
	case sameShape && d.Contrast > stronger:
		return "bolder than the pattern, which may have been taken while dimmed"
	case s.smoothingExplains(picture):
		return "text drawn with other smoothing; `smoothing: any` in the side file accepts it"
	case sameShape && d.Lift > 10:
		return "lighter"
	case sameShape && d.Lift < -10:
		return "darker"
	case s.Likeness < closeLikeness:
		return "only a rough likeness: other text, another font or something over it"
	}
	where := d.Shape.Add(s.At)
	return fmt.Sprintf("other text or detail here, in %dx%d pixels at %d,%d", where.Dx(), where.Dy(), where.Min.X, where.Min.Y)
}

func (s suspect) smoothingExplains(picture *image.YCbCr) bool {
	loose, err := correlate.Compile(s.part.masked, true)
	if err != nil {
		return false
	}
	_, ok := loose.Confirm(picture, s.At)
	return ok
}

// showing adds the pictures of the nearest place: as it is, and faded with what is wrong in red.
func (m Miss) showing(f *frame.Frame, wrong *image.Alpha) Miss {
	found := frame.ToNRGBA(frame.ToRGBA(f.Picture, m.Nearest))
	difference := frame.ToNRGBA(found)
	draw.Draw(difference, difference.Rect, image.NewUniform(color.NRGBA{255, 255, 255, 150}), image.Point{}, draw.Over)
	if wrong != nil {
		draw.DrawMask(difference, difference.Rect, image.NewUniform(color.NRGBA{230, 0, 0, 200}), image.Point{}, wrong, image.Point{}, draw.Over)
	}
	m.Found, m.Difference = found, difference
	return m
}

// Save writes a PNG of Expected, Found and Difference, one below the other.
func (m Miss) Save(path string) error {
	const gap = 4
	var places []image.Rectangle
	var bounds image.Rectangle
	pictures := []image.Image{m.Expected}
	if m.Found != nil {
		pictures = append(pictures, m.Found, m.Difference)
	}
	for _, picture := range pictures {
		place := image.Rectangle{Max: picture.Bounds().Size()}.Add(image.Pt(gap, max(bounds.Max.Y, gap)))
		places, bounds = append(places, place), bounds.Union(place.Inset(-gap))
	}
	sheet := image.NewRGBA(bounds)
	draw.Draw(sheet, bounds, image.NewUniform(color.Gray{128}), image.Point{}, draw.Src)
	for i, picture := range pictures {
		draw.Draw(sheet, places[i], picture, picture.Bounds().Min, draw.Over)
	}
	return writePNG(path, sheet)
}
