package likeness

import (
	"image"
	"math"
	"slices"
)

// paint is an icon of several colours. A theme inverts an icon of one colour, but leaves this as it is. On the new
// ground other parts of it stand out, and its shadow and outline may vanish, so it is painted there before it is compared.
type paint struct {
	// area is its own place with a margin, and shown is what the pattern has of that.
	own, area, shown image.Rectangle
	ground           tone
	// tones are the pixels of the area.
	tones []tone
	// through is how much of the ground shows through each. What has the ground's colour within the icon
	// is either paint or a hole, so there may be two such lists.
	through [][]clearness
	// colour is its mean chroma.
	colour tone
	// planes has the pixels of its own place.
	planes planes
	// overlays has it on each ground that was asked for.
	overlays map[tone][]*overlay
}

// paintMargin is room for a shadow, in pixels.
const paintMargin = 3

// newPaint also reports whether the icon has several colours. A theme may change one of a single grey.
func newPaint(picture *image.YCbCr, d *drawing, shown image.Rectangle) (p *paint, painted bool) {
	p = &paint{own: d.rect, area: d.rect.Inset(-paintMargin).Intersect(picture.Rect), shown: shown, ground: d.ground, overlays: map[tone][]*overlay{}}
	tones, colourful, opposite := make([]tone, area(p.area)), 0, 0
	for i := range tones {
		tones[i] = toneAt(picture, p.area.Min.X+i%p.area.Dx(), p.area.Min.Y+i/p.area.Dx())
		if tones[i].hueDistance(d.ground) >= coloured/2 {
			colourful++
		}
		if step := tones[i].y - d.ground.y; step*d.step < 0 && math.Abs(step) >= faintestEdge/3 {
			opposite++
		}
	}
	p.tones, p.colour = tones, d.mean()
	p.through = slices.CompactFunc([][]clearness{p.clearness(false), p.clearness(true)}, slices.Equal)
	if 50*max(colourful, opposite) < area(d.rect) && !p.isShaded() {
		return p, false
	}
	p.planes = planesOf(picture, d.rect.Inset(-1), d.ground)
	return p, true
}

// isShaded reports whether the icon has several greys within its rim.
func (p *paint) isShaded() bool {
	var greys []float64
	for i, t := range p.tones {
		if p.through[len(p.through)-1][i].most == 0 {
			greys = append(greys, t.y)
		}
	}
	slices.Sort(greys)
	return 6*len(greys) > area(p.own) && greys[len(greys)*9/10]-greys[len(greys)/10] >= faintestEdge
}

// clearness is how much of the ground shows through a pixel, from 0 to 1: most likely, at least and at most.
type clearness struct{ likely, least, most float64 }

// clearness is 1 for the ground, less for shadows and the smoothed rim, and 0 within.
func (p *paint) clearness(hasHoles bool) []clearness {
	const noise, softStep, darkestShadow = 4, 22, 70
	tones, width, ground := p.tones, p.area.Dx(), p.ground
	bounds := image.Rect(0, 0, width, len(tones)/width)
	through, reached := make([]clearness, len(tones)), make([]bool, len(tones))
	around := func(i int, visit func(int)) {
		near := image.Rect(-1, -1, 2, 2).Add(image.Pt(i%width, i/width)).Intersect(bounds)
		for j := range area(near) {
			visit((near.Min.Y+j/near.Dx())*width + near.Min.X + j%near.Dx())
		}
	}
	var outside []int
	reach := func(i int, c clearness) { through[i], reached[i], outside = c, true, append(outside, i) }
	for i, t := range tones {
		rim := !image.Pt(i%width, i/width).In(bounds.Inset(1))
		if t.distance(ground) <= noise && rim || t.distance(ground) <= 1 && hasHoles {
			reach(i, clearness{1, 1, 1})
		}
	}
	for n := 0; n < len(outside); n++ {
		from := tones[outside[n]]
		around(outside[n], func(i int) {
			switch t := tones[i]; {
			case reached[i]:
			case t.distance(ground) <= noise && from.distance(ground) <= noise:
				reach(i, clearness{1, 1, 1})
			case t.hueDistance(ground) <= 2*noise && t.y < from.y && t.y > from.y-softStep && t.y > ground.y-darkestShadow:
				// A shadow, or else pale paint.
				shade := min((t.y+1)/(ground.y+1), 1)
				reach(i, clearness{shade, 0, shade})
			}
		})
	}
	for _, from := range outside {
		around(from, func(i int) {
			if reached[i] {
				return
			}
			const doubt = 0.35 // of how much of a pixel on the rim is covered
			full := 1.0
			around(i, func(j int) { full = max(full, tones[j].distance(ground)) })
			likely := 1 - tones[i].distance(ground)/full
			through[i], reached[i] = clearness{likely, max(likely-2*doubt, 0), min(likely+doubt, 1)}, true
			// Pale paint leaves little trace where it covers half a pixel.
			if tones[i].distance(ground) < softStep {
				through[from].least = min(through[from].least, 0.5)
			}
		})
	}
	return through
}

// hasHueOf is false of a drawing whose mean colour is far from the icon's.
func (p *paint) hasHueOf(other *drawing) bool {
	colour := other.mean()
	return colour.hueDistance(p.colour) <= coloured/4+max(colour.chroma(), p.colour.chroma())/2
}

// find is overlay.find, for the way of showing on a drawing's ground that fits best.
func (p *paint) find(picture *image.YCbCr, other *drawing) (place image.Rectangle, worst float64, near bool) {
	for _, o := range p.on(other.ground) {
		if at, differs, fits := o.find(picture, other); fits && (!near || differs < worst) {
			place, worst, near = at, differs, true
		}
	}
	return place, worst, near
}

// on lists the ways in which the icon could show on a ground.
func (p *paint) on(ground tone) []*overlay {
	const pace = 4
	round := func(level float64) float64 { return pace * math.Round(level/pace) }
	ground = tone{round(ground.y), round(ground.cb), round(ground.cr)}
	overlays, known := p.overlays[ground]
	if !known {
		for _, through := range p.through {
			if o := p.moved(ground, through); o != nil {
				overlays = append(overlays, o)
			}
		}
		p.overlays[ground] = overlays
	}
	return overlays
}

// moved is the icon as it is, on another ground.
func (p *paint) moved(ground tone, through []clearness) *overlay {
	pixel := func(i int, share float64) tone { return p.tones[i].onto(p.ground, ground, share) }
	// What vanishes on the new ground may be all that tells the icon from another.
	const mostLost = 0.15
	var drawn, lost float64
	for i, t := range p.tones {
		if c := through[i]; t.distance(p.ground) >= faintestEdge && c.likely < 0.5 {
			drawn++
			if t.hueDistance(ground) < faintestEdge/2 && excess(ground.y, pixel(i, c.least).y, pixel(i, c.most).y) < faintestEdge/2 {
				lost++
			}
		}
	}
	if lost > mostLost*drawn {
		return nil
	}
	outline := p.shapeOn(ground, func(i int) tone { return pixel(i, through[i].likely) })
	if outline == nil {
		return nil
	}
	return newOverlay(p, outline,
		newPlanes(p.area, ground, func(i int) tone { return pixel(i, through[i].most) }),
		newPlanes(p.area, ground, func(i int) tone { return pixel(i, through[i].least) }))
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
