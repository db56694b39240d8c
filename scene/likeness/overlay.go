package likeness

import (
	"image"
	"math"
)

// overlay is an icon of several colours, laid on some ground. It is compared colour for colour,
// so a part that hardly stands out there counts as much as any other.
type overlay struct {
	// outline is what shows of it on that ground, and own is its place on the ground that it was cut from.
	outline *shape
	own     image.Rectangle
	placing
	known grid
	// The ground may show through its rim and its shadow. clearest and fullest are the two extremes.
	clearest, fullest layers
}

func newOverlay(p *paint, outline *shape, clearest, fullest planes) *overlay {
	extent := p.own.Union(outline.rect)
	pace := float64(side(extent)) / gridSide
	o := &overlay{outline: outline, own: p.own, placing: placingOf(extent, pace, pace)}
	compared := extent.Inset(-2).Intersect(p.shown)
	for i := range o.known {
		x, y := o.x+pace*(float64(i%gridSize-gridSize/2)+0.5), o.y+pace*(float64(i/gridSize-gridSize/2)+0.5)
		if image.Pt(int(x), int(y)).In(compared) {
			o.known[i] = 1
		}
	}
	o.clearest, o.fullest = clearest.view(o.placing, &o.known), fullest.view(o.placing, &o.known)
	return o
}

// excess is how far a level lies outside the range between two others.
func excess(level, a, b float64) float64 { return max(level-max(a, b), min(a, b)-level, 0) }

// misfit is the mean square of all that some cells differ by.
func (o *overlay) misfit(l *layers) (sum float64) {
	// The middle of a range is the likelier.
	const pull = 0.05
	for k := range l {
		for i, level := range &l[k] {
			a, b := o.clearest[k][i], o.fullest[k][i]
			out, off := excess(level, a, b), level-(a+b)/2
			sum += out*out + pull*off*off
		}
	}
	return sum / float64(len(o.known))
}

// find returns the icon's place, if a drawing on the screen is about what shows of it. worst is above 1 if it differs in a detail.
func (o *overlay) find(picture *image.YCbCr, other *drawing) (place image.Rectangle, worst float64, near bool) {
	const leastCosine = 0.75
	if !o.outline.inProportion(other.rect) || o.outline.cosine(other) < leastCosine {
		return place, 0, false
	}
	seen := o.outline.placing
	at := o.outline.first(other.rect)
	scaleX, scaleY := at.paceX/seen.paceX, at.paceY/seen.paceY
	at = placing{at.x + (o.x-seen.x)*scaleX, at.y + (o.y-seen.y)*scaleY, o.paceX * scaleX, o.paceY * scaleY}
	pixels := planesOf(picture, o.project(at, o.own.Union(o.outline.rect)).Inset(-2-side(other.rect)/4), other.ground)
	hopeless, blank := [3]float64{0.25, 0.12, 0.08}, o.misfit(&layers{})
	at, misfit := at.fitted(hopeless, func(next placing) float64 {
		cells := pixels.view(next, &o.known)
		return o.misfit(&cells) / blank
	})
	if misfit > hopeless[2] || at.isStretched() {
		return place, 0, false
	}
	return o.project(at, o.own), o.worst(pixels.view(at, &o.known), at), true
}

// project gives the place on the screen of a part of the icon.
func (o *overlay) project(at placing, r image.Rectangle) image.Rectangle {
	point := func(p image.Point) image.Point {
		return image.Pt(int(math.Round(at.x+(float64(p.X)-o.x)*at.paceX/o.paceX)), int(math.Round(at.y+(float64(p.Y)-o.y)*at.paceY/o.paceY)))
	}
	return image.Rectangle{point(r.Min), point(r.Max)}
}

// worst is the largest difference of any cell, as a share of what another scale and a video chain can explain.
func (o *overlay) worst(cells layers, at placing) (worst float64) {
	// Video keeps chroma at half the resolution.
	brightness, chroma := tolerance{1, 6, 0.2}, tolerance{3, 6, 0.25}
	pace := min(o.paceX, max(at.paceX, at.paceY))
	for k, allowed := range [...]tolerance{brightness, chroma, chroma} {
		seen, clearest, fullest := cells[k], o.clearest[k], o.fullest[k]
		for range blurs(pace / allowed.pixels) {
			seen, clearest, fullest = seen.blurred(), clearest.blurred(), fullest.blurred()
		}
		for i, level := range &seen {
			slope := min(seen.slope(i), max(clearest.slope(i), fullest.slope(i)))
			worst = max(worst, excess(level, clearest[i], fullest[i])/(allowed.noise+allowed.shift*slope))
		}
	}
	return worst
}

// tolerance is the size of a layer's samples, its noise in levels, and the share of a cell by which an edge may have moved.
type tolerance struct{ pixels, noise, shift float64 }
