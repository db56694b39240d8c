package correlate

import (
	"image"
	"math"
	"slices"
)

const (
	maxPairs = 24
	// levelStep spaces the levels of the sieve's bitmaps.
	levelStep  = 16
	levelCount = 256 / levelStep
)

// probes are the few pixels, all in one channel, by which a template is scanned for.
type probes struct {
	channel int
	envelope
	levels []levelProbe
	// steps are the bitmaps that the levels read.
	steps [2]int
	pairs []pair
	// midtoneVeto is set if a flat area of some middle level passes all the levels. It is a pair that such an area fails.
	midtoneVeto *pair
	// gauges are set for a template with no sharp edge.
	gauges []gauge
	// slides is set if they read the same a good way off, as on an even slope.
	slides bool
}

// levelProbe asks that a pixel be at least level, or if dark that it be less.
type levelProbe struct {
	at    image.Point
	level int
	dark  bool
}

// pair bounds the difference between two pixels.
type pair struct {
	bright, dark image.Point
	least, most  uint8
}

// Bitmaps is a key by which to order searches, so that those that read the same bitmaps are together.
func (t *Template) Bitmaps() int { return t.probes.steps[0]*levelCount + t.probes.steps[1] }

// ScansLuma is false for a template that is found by its colours, or on any ground.
func (t *Template) ScansLuma() bool { return t.probes.channel == luma && t.shape == nil }

// Least is the smallest luma difference between two of the template's pixels
// that any chain leaves. It is zero or less if the pair cannot be relied on.
func (t *Template) Least(bright, dark image.Point) int {
	if !t.ScansLuma() || t.anySmoothing {
		return 0
	}
	return t.probes.least(t.index(bright), t.index(dark))
}

// chooseProbes prefers luma, which no chain subsamples, unless colour has much more to offer.
func chooseProbes(t *Template, rim []int16) probes {
	const ampleContrast = 48
	channel := luma
	if t.contrast[luma] < ampleContrast {
		for _, c := range []int{blue, red} {
			if t.contrast[c] > max(t.contrast[channel], t.contrast[luma]*3/2) {
				channel = c
			}
		}
	}
	p := probes{channel: channel, envelope: newEnvelope(t, channel)}
	if channel != luma || t.anySmoothing {
		// Subsampling or another font renderer moves an edge by a further half pixel.
		p.widen()
	}
	p.choose(t, p.envelope)
	if len(p.pairs) < 3 {
		// Detail too fine to survive a shift can still be found where there is none.
		p.choose(t, envelope{p.pixels, p.pixels, p.pixels})
	}
	p.midtoneVeto = p.chooseVeto()
	p.gauges = chooseGauges(t, &p, rim)
	p.slides = p.gauges != nil && t.slides(p.pixels)
	return p
}

// chooseVeto finds a pair that cannot hold where its bright pixel passes for dark, and its dark pixel for bright.
func (p *probes) chooseVeto() *pair {
	dark, bright := p.levels[0], p.levels[1]
	overlap := dark.level - bright.level
	if !dark.dark || bright.dark || overlap <= 0 {
		return nil
	}
	if i := slices.IndexFunc(p.pairs, func(each pair) bool { return int(each.least) >= overlap }); i >= 0 {
		return &p.pairs[i]
	}
	return nil
}

func (p *probes) choose(t *Template, e envelope) {
	darks, brights := chooseSpots(t, e)
	p.pairs = p.pairs[:0]
	for i := range max(len(darks), len(brights)) {
		bright, dark := brights[i%len(brights)], darks[i%len(darks)]
		// Noise may undo any faint pair, so the fewer of those the better.
		const faint, faintPairs = 8, 8
		if least := e.least(bright, dark); least >= faint || least > 0 && len(p.pairs) < faintPairs {
			most := (int(e.high[bright])-int(e.low[dark]))*6/5 + 56
			p.pairs = append(p.pairs, pair{t.point(bright), t.point(dark), uint8(least), uint8(min(most, 255))})
		}
	}
	noise := min(16+t.contrast[p.channel]/5, 44)
	darkProbes := atOneLevel(t, darks, true, func(i int) int {
		return max(int(reach[e.high[i]].high)+noise/3, int(reach[e.pixels[i]].high)+noise)/levelStep + 1
	})
	brightProbes := atOneLevel(t, brights, false, func(i int) int {
		return min(int(reach[e.low[i]].low)-noise/3, int(reach[e.pixels[i]].low)-noise) / levelStep
	})
	p.levels = interleave(rowsApart(darkProbes), rowsApart(brightProbes))
	p.steps = [2]int{p.levels[0].level / levelStep, p.levels[1].level / levelStep}
}

// atOneLevel makes probes of the stricter half or more of the spots. They share
// a level, so that a template needs only two of the screen's bitmaps.
func atOneLevel(t *Template, spots []int, dark bool, step func(index int) int) (chosen []levelProbe) {
	if len(spots) == 0 {
		return nil
	}
	steps := make([]int, len(spots))
	for i, spot := range spots {
		steps[i] = step(spot)
	}
	shared := slices.Sorted(slices.Values(steps))[len(steps)/2]
	if shared <= 0 || shared >= levelCount {
		return nil
	}
	for i, spot := range spots {
		if steps[i] == shared || steps[i] < shared == dark {
			chosen = append(chosen, levelProbe{t.point(spot), shared * levelStep, dark})
		}
	}
	return chosen
}

// rowsApart orders probes for the sieve: the top one, the bottom one, and then always the furthest from those before it.
// Screens are mostly lines of text, and probes on distant rows pass together only where the template is level with a line.
func rowsApart(probes []levelProbe) []levelProbe {
	slices.SortStableFunc(probes, func(a, b levelProbe) int { return a.at.Y - b.at.Y })
	// gaps has each probe's least distances from those that are in place.
	gaps := slices.Repeat([]image.Point{{X: 6, Y: math.MaxInt16}}, len(probes))
	for next := 1; next < len(probes); next++ {
		furthest := next
		for i := next; i < len(probes); i++ {
			off := probes[i].at.Sub(probes[next-1].at)
			gaps[i] = image.Pt(min(gaps[i].X, max(off.X, -off.X)), min(gaps[i].Y, max(off.Y, -off.Y)))
			if gaps[i].X+3*gaps[i].Y > gaps[furthest].X+3*gaps[furthest].Y {
				furthest = i
			}
		}
		probes[next], probes[furthest] = probes[furthest], probes[next]
		gaps[next], gaps[furthest] = gaps[furthest], gaps[next]
	}
	return probes
}

// interleave takes dark and bright by turns, since either may be the rarer on a part of a screen. The sieve takes probes two at a time, and at least two.
func interleave(dark, bright []levelProbe) (order []levelProbe) {
	for len(dark)+len(bright) > 0 {
		if len(dark) == 0 || len(bright) > 0 && len(order)%2 == 1 {
			order, bright = append(order, bright[0]), bright[1:]
		} else {
			order, dark = append(order, dark[0]), dark[1:]
		}
	}
	if len(order) == 0 {
		order = append(order, levelProbe{})
	}
	if len(order)%2 == 1 {
		order = append(order, order[0])
	}
	return order
}
