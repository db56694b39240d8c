package likeness

import (
	"image"
	"math"
	"slices"
)

// paint is an icon of several colours. A theme inverts an icon of one colour, but leaves this as it is. On the new
// ground other parts of it stand out, and its shadow and outline may vanish, so it is painted there before it is compared.
type paint struct {
	area, shown image.Rectangle
	ground      tone
	// tones are the pixels of the area, and through is how much of the ground shows through each.
	tones   []tone
	through []float64
	// guessed is 1 along the outline, where that is only a guess.
	guessed sums
	// colour is its mean chroma, and mark its most colourful pixel.
	colour, mark tone
	// shapes has it on each ground that was asked for.
	shapes map[tone][]*shape
}

// paintMargin is room for a shadow, in pixels.
const paintMargin = 3

// newPaint returns nil for an icon of greys that are all darker than the ground, or all lighter.
func newPaint(picture *image.YCbCr, d *drawing, shown image.Rectangle) *paint {
	p := &paint{area: d.rect.Inset(-paintMargin).Intersect(picture.Rect), shown: shown, ground: d.ground, mark: d.ground, shapes: map[tone][]*shape{}}
	tones, colourful, opposite := make([]tone, area(p.area)), 0, 0
	for i := range tones {
		tones[i] = toneAt(picture, p.area.Min.X+i%p.area.Dx(), p.area.Min.Y+i/p.area.Dx())
		if tones[i].hueDistance(d.ground) >= coloured/2 {
			colourful++
		}
		if tones[i].hueDistance(d.ground) > p.mark.hueDistance(d.ground) {
			p.mark = tones[i]
		}
		if step := tones[i].y - d.ground.y; step*d.step < 0 && math.Abs(step) >= faintestEdge/3 {
			opposite++
		}
	}
	if 50*max(colourful, opposite) < area(d.rect) {
		return nil
	}
	through, guessed := clearness(tones, p.area.Dx(), d.ground)
	p.tones, p.through, p.guessed, p.colour = tones, through, newSums(p.area, guessed), d.mean()
	return p
}

// clearness is 1 for the ground, less for shadows and the smoothed rim, and 0 within.
func clearness(tones []tone, width int, ground tone) (through, guessed []float64) {
	const noise, softStep, darkestShadow = 4, 22, 70
	bounds := image.Rect(0, 0, width, len(tones)/width)
	through, guessed = make([]float64, len(tones)), make([]float64, len(tones))
	around := func(i int, visit func(int)) {
		near := image.Rect(-1, -1, 2, 2).Add(image.Pt(i%width, i/width)).Intersect(bounds)
		for j := range area(near) {
			visit((near.Min.Y+j/near.Dx())*width + near.Min.X + j%near.Dx())
		}
	}
	var outside []int
	for i, t := range tones {
		// A hole shows the ground, but on white or black that is more likely paint.
		rim := !image.Pt(i%width, i/width).In(bounds.Inset(1))
		if t.distance(ground) <= noise && rim || t.distance(ground) <= 1 && ground.y > noise && ground.y < 255-noise {
			through[i], outside = 1, append(outside, i)
		}
	}
	for n := 0; n < len(outside); n++ {
		from := tones[outside[n]]
		around(outside[n], func(i int) {
			t := tones[i]
			isShadow := t.hueDistance(ground) <= 2*noise && t.y < from.y && t.y > from.y-softStep && t.y > ground.y-darkestShadow
			if through[i] == 0 && (isShadow || t.distance(ground) <= noise && from.distance(ground) <= noise) {
				through[i], outside = min((t.y+1)/(ground.y+1), 1), append(outside, i)
			}
		})
	}
	for _, from := range outside {
		around(from, func(i int) {
			if own, full := tones[i].distance(ground), 0.0; through[i] == 0 {
				around(i, func(j int) { full = max(full, tones[j].distance(ground)) })
				through[i], guessed[i] = 1-own/max(full, 1), 1
			}
		})
	}
	return through, guessed
}

// on returns the ways in which the icon could show on the ground of another.
func (p *paint) on(other *drawing) []*shape {
	const pace = 6
	if colour := other.mean(); colour.hueDistance(p.colour) > coloured/4+max(colour.chroma(), p.colour.chroma())/2 {
		return nil
	}
	round := func(level float64) float64 { return pace * math.Round(level/pace) }
	ground := tone{round(other.ground.y), round(other.ground.cb), round(other.ground.cr)}
	if _, known := p.shapes[ground]; !known {
		shapes := []*shape{p.moved(ground)}
		if ground.dark() != p.ground.dark() && p.mark.hueDistance(p.ground) >= coloured {
			shapes = append(shapes, p.inverted(ground))
		}
		p.shapes[ground] = slices.DeleteFunc(shapes, func(s *shape) bool { return s == nil })
	}
	return p.shapes[ground]
}

// moved is the icon as it is, on another ground.
func (p *paint) moved(ground tone) *shape {
	// A guess may be wrong by this share of the change of ground. More leeway than mostLeeway would hide another outline.
	const mostError, mostLeeway = 0.4, 0.1
	// What vanishes on the new ground may be all that tells the icon from another.
	const mostLost = 0.08
	var opaque, lost float64
	for i, t := range p.tones {
		if p.through[i] == 0 {
			opaque++
			if t.distance(ground) < faintestEdge {
				lost++
			}
		}
	}
	if lost > mostLost*opaque {
		return nil
	}
	s := p.shapeOn(ground, func(i int) tone {
		t, through := p.tones[i], p.through[i]
		return tone{t.y + through*(ground.y-p.ground.y), t.cb + through*(ground.cb-p.ground.cb), t.cr + through*(ground.cr-p.ground.cr)}
	})
	if s == nil {
		return nil
	}
	s.leeway = s.view(p.guessed, s.placing, math.Abs(s.step)/ground.distance(p.ground)/mostError)
	for range 3 {
		s.leeway = s.leeway.blurred()
	}
	for i, leeway := range s.leeway {
		s.leeway[i] = min(leeway, mostLeeway)
	}
	return s
}

// inverted is the icon with its greys inverted and its mark kept, as a dark theme draws a red sign on a black outline.
func (p *paint) inverted(ground tone) *shape {
	gain := (255 - ground.y) / p.ground.y
	if p.ground.dark() {
		gain = ground.y / (255 - p.ground.y)
	}
	return p.shapeOn(ground, func(i int) tone {
		t := p.tones[i]
		marked := t.hueDistance(p.ground) / p.mark.hueDistance(p.ground)
		// Video smears chroma, so at the edge of a mark its brightness says more.
		if share := (t.y - p.ground.y) / (p.mark.y - p.ground.y); marked > 0.2 && share > -0.2 && share < 1.2 {
			marked = share
		}
		grey := t.y - p.ground.y - marked*(p.mark.y-p.ground.y)
		return tone{ground.y + marked*(p.mark.y-ground.y) - gain*grey, t.cb + (1-marked)*(ground.cb-p.ground.cb), t.cr + (1-marked)*(ground.cr-p.ground.cr)}
	})
}

// shapeOn draws the area anew. It returns nil if little of the icon shows.
func (p *paint) shapeOn(ground tone, pixel func(int) tone) *shape {
	picture := image.NewYCbCr(p.area, image.YCbCrSubsampleRatio444)
	for i := range p.tones {
		t := pixel(i)
		picture.Y[i], picture.Cb[i], picture.Cr[i] = level(t.y), level(128+t.cb), level(128+t.cr)
	}
	var place image.Rectangle
	for _, b := range findBlots(picture, p.area) {
		if b.notable() {
			place = place.Union(b.rect)
		}
	}
	if place.Empty() || 2*area(place) < area(p.area.Inset(paintMargin)) {
		return nil
	}
	return newDrawing(picture, place, ground).shape(p.shown)
}
