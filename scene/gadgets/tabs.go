package gadgets

import (
	"image"
	"math"
	"slices"
)

// tabReach is how many text heights to either side a tab is compared with.
const tabReach = 16

// TabState says whether a caption is that of the tab in front, by how it differs from the other captions of its row.
// Tabs may stand on their page or hang under it.
func (s *Screen) TabState(caption image.Rectangle, row []image.Rectangle) State {
	// Most tabs stand, so hanging must fit better by so much, in the logarithm of the odds.
	const perhaps, clearly = 0, 2.5
	standing, standingFit := s.tabState(caption, row, false)
	hanging, hangingFit := s.tabState(caption, row, true)
	switch lead := hangingFit - standingFit; {
	case lead > clearly, s.hangs(caption, row) && lead > -clearly:
		return hanging
	case lead > perhaps && hanging != standing:
		return Unclear
	}
	return standing
}

// tabState also gives the logarithm of the odds that the caption and its neighbours are tabs, as a mean.
func (s *Screen) tabState(caption image.Rectangle, row []image.Rectangle, hangs bool) (state State, fit float64) {
	const sure, least = 0.97, 0.005
	oddsOf := func(o opinion) float64 { return max(o.chance(On), least) / max(o.chance(Off), least) }
	// Just one tab is in front, so their odds share out that chance. It may also be out of sight.
	tabs, odds := []image.Rectangle{caption}, []float64{oddsOf(s.judgeTab(caption, hangs))}
	fitOf := func(o opinion) float64 { return math.Log(max(o.of(tab), least) / max(1-o.of(tab), least)) }
	fit, near := fitOf(s.judgeTab(caption, hangs)), 1.0
	own, possible, certain := odds[0], 4*least, 0.0
	for _, other := range row {
		if other.Overlaps(caption) {
			continue
		}
		o := s.judgeTab(other, hangs)
		if other.Overlaps(caption.Inset(-tabReach * caption.Dy())) {
			fit, near = fit+fitOf(o), near+1
		}
		if o.of(tab) > 0.02 {
			tabs, odds, possible = append(tabs, other), append(odds, oddsOf(o)), possible+oddsOf(o)
		}
		if o.of(tab) > 0.5 {
			certain += oddsOf(o)
		}
	}
	likeliest := slices.Index(odds, slices.Max(odds))
	alone := s.outshines(tabs, likeliest)
	switch {
	case hangs && len(tabs) == 1: // in a column of tabs, the line above is another's
	case own > 1 && own/(own+possible) > sure, alone && likeliest == 0:
		return On, fit / near
	case own < 1 && certain > 1 && certain/(own+certain) > sure, alone:
		return Off, fit / near
	}
	return Unclear, fit / near
}

// judgeTab turns tabs that hang under their page upside down, since the network knows only those above one.
func (s *Screen) judgeTab(caption image.Rectangle, hangs bool) opinion {
	h := caption.Dy()
	b := newBand(caption.Min.X-tabReach*h, caption.Max.X+tabReach*h, middleOf(caption), float64(h))
	b.flipped = hangs
	return s.inViews(b, caption)
}

// outshines reports whether all of a row's captions but one are dimmed, as some themes do with the tabs behind.
func (s *Screen) outshines(row []image.Rectangle, one int) bool {
	const dimmed = 70 // percent
	_, strong := s.Strength(row[one])
	return len(row) > 1 && !slices.ContainsFunc(row, func(other image.Rectangle) bool {
		_, percent := s.Strength(other)
		return other != row[one] && 100*percent > dimmed*strong
	})
}

// hangs reports whether a tab's row is under its page. The page's edge goes on beyond the last tab, and the tabs' own tops or bottoms do not.
func (s *Screen) hangs(caption image.Rectangle, row []image.Rectangle) bool {
	const widestGap = 8
	h, end := caption.Dy(), caption.Max.X
	for _, other := range slices.SortedFunc(slices.Values(row), func(a, b image.Rectangle) int { return a.Min.X - b.Min.X }) {
		if other.Min.X <= end+widestGap*h {
			end = max(end, other.Max.X)
		}
	}
	goesOn := func(top, bottom int) bool {
		return s.hasEdge(image.Rect(end+4*h, top, end+4*h+1, bottom), 2*h, func(e edge) bool { return e.left < end+3*h })
	}
	closed := func(top, bottom int) bool {
		return s.hasEdge(image.Rect(end-h, top, end, bottom), h, func(e edge) bool { return e.left < end-h && e.right >= end && e.right < end+4*h })
	}
	above, below := caption.Min.Y-3*h/2, caption.Max.Y+3*h/2
	return goesOn(above, caption.Min.Y) && closed(caption.Max.Y, below) && !closed(above, caption.Min.Y)
}
