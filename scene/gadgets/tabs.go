package gadgets

import (
	"cmp"
	"image"
	"slices"
)

// tabReach is how many text heights to either side of a tab the network is shown.
const tabReach = 14

// TabOdds is the odds that a caption is a tab's.
func (s *Screen) TabOdds(caption image.Rectangle) float64 {
	const surest = 0.995
	o := s.judge(caption, caption.Dy(), tabReach)
	chance := min(o.of(tab, columnTab), surest)
	return chance / (1 - chance)
}

// candidate is a caption that may be that of the tab in front.
type candidate struct {
	rect image.Rectangle
	// isTab is a chance, and odds are those of its being in front.
	isTab, odds float64
}

// leastChance is the smallest that the network is trusted to give.
const leastChance = 0.005

func newCandidate(caption image.Rectangle, o opinion, kind class) candidate {
	return candidate{caption, o.of(kind), max(o.chance(On), leastChance) / max(o.chance(Off), leastChance)}
}

// TabState says whether a caption is that of the tab in front, by how it differs from the other tabs of its row or column.
// row and column are the captions that are in line with it.
func (s *Screen) TabState(caption image.Rectangle, row, column []image.Rectangle) State {
	const sure = 0.97
	opinion := s.judge(caption, caption.Dy(), tabReach)
	kind, others := tab, row
	if opinion.of(columnTab) > opinion.of(tab) {
		kind, others = columnTab, stacked(caption, column)
	}
	tabs := []candidate{newCandidate(caption, opinion, kind)}
	for _, other := range others {
		if other.Overlaps(caption) {
			continue
		}
		if o := s.glanceAt(other, caption.Dy(), tabReach); o.of(tab, kind) > 0.02 {
			tabs = append(tabs, newCandidate(other, o, kind))
		}
	}
	if len(tabs) == 1 { // with none to compare it with, it must be beyond doubt
		if tabs[0].isTab > 0.9 && opinion.chance(On) > sure {
			return On
		}
		return Unclear
	}
	if front, found := s.undimmed(tabs); found {
		if front == caption {
			return On
		}
		return Off
	}
	if tabs[0].isTab > 0.1 {
		s.weighLooks(tabs, kind)
	}
	// Just one tab is in front, so their odds share out that chance. It may also be out of sight, or in another row.
	own, possible, certain := tabs[0].odds, 4*leastChance, 0.0
	for _, other := range tabs[1:] {
		possible += other.odds
		if other.isTab > 0.5 {
			certain += other.odds
		}
	}
	switch {
	case own > 1 && own/(own+possible) > sure:
		return On
	case own < 1 && certain > 1 && certain/(own+certain) > sure:
		return Off
	case own < leastChance && tabs[0].isTab > 0.5 && opinion.chance(Off) > 0.9: // a twin alone says little, as all may look alike
		return Off
	}
	return Unclear
}

// stacked keeps the captions that follow each other closely, up and down from one.
func stacked(caption image.Rectangle, column []image.Rectangle) (near []image.Rectangle) {
	const widestGap = 7 // text heights; a large icon may stand above each caption
	all := caption
	for _, other := range nearestFirst(caption, column) {
		if other.Overlaps(all.Inset(-widestGap * caption.Dy())) {
			near, all = append(near, other), all.Union(other)
		}
	}
	return near
}

// undimmed returns the likeliest of some tabs if all the others are dimmed, as some themes do with the tabs behind.
func (s *Screen) undimmed(tabs []candidate) (front image.Rectangle, found bool) {
	const dimmed = 70 // percent
	front = slices.MaxFunc(tabs, func(a, b candidate) int { return cmp.Compare(a.odds, b.odds) }).rect
	_, strong := s.Strength(front)
	return front, !slices.ContainsFunc(tabs, func(other candidate) bool {
		_, percent := s.Strength(other.rect)
		return other.rect != front && 100*percent > dimmed*strong
	})
}
