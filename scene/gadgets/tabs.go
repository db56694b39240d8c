package gadgets

import (
	"image"
	"slices"
)

// tabReach is how many text heights to either side a tab is compared with.
const tabReach = 16

// TabState says whether a caption is that of the tab in front, by how it differs from the other captions of its row.
func (s *Screen) TabState(caption image.Rectangle, row []image.Rectangle) State {
	const sure, least = 0.97, 0.005
	oddsOf := func(o opinion) float64 { return max(o.chance(On), least) / max(o.chance(Off), least) }
	// Just one tab is in front, so their odds share out that chance. It may also be out of sight.
	tabs, odds := []image.Rectangle{caption}, []float64{oddsOf(s.judge(caption, caption.Dy(), tabReach))}
	own, possible, certain := odds[0], 4*least, 0.0
	for _, other := range row {
		if other.Overlaps(caption) {
			continue
		}
		o := s.judge(other, other.Dy(), tabReach)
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
	case own > 1 && own/(own+possible) > sure, alone && likeliest == 0:
		return On
	case own < 1 && certain > 1 && certain/(own+certain) > sure, alone:
		return Off
	}
	return Unclear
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
