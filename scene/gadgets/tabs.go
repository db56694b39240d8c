package gadgets

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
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
	isTab := o.of(kind)
	if kind == columnTab && isTab > 0.1 { // one that is filled looks like a button
		isTab += o.of(button)
	}
	return candidate{caption, isTab, max(o.chance(On), leastChance) / max(o.chance(Off), leastChance)}
}

// TabState says whether a caption is that of the tab in front, by how it differs from the other tabs of its row or column.
// row and column are the captions that are in line with it.
func (s *Screen) TabState(caption image.Rectangle, row, column []image.Rectangle) State {
	state := s.amongTabs(caption, row, column)
	// Tabs that are far apart do not look like tabs to the network.
	rivals := slices.DeleteFunc(slices.Clone(row), caption.Overlaps)
	if state == Unclear && len(rivals) > 0 && s.hasBar(caption) && !slices.ContainsFunc(rivals, s.hasBar) {
		return On
	}
	return state
}

// amongTabs compares a caption with those that the network takes for tabs.
func (s *Screen) amongTabs(caption image.Rectangle, row, column []image.Rectangle) State {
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
		return stateOf(front == caption)
	}
	if front, found := s.accented(tabs, kind); found {
		return stateOf(front == caption)
	}
	if tabs[0].isTab > 0.1 && !s.weighLooks(tabs, kind) {
		return Unclear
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
	front = slices.MaxFunc(tabs, func(a, b candidate) int { return cmp.Compare(a.odds, b.odds) }).rect
	return front, !slices.ContainsFunc(tabs, func(other candidate) bool {
		return other.rect != front && !isFainter(s.percent(other.rect), s.percent(front))
	})
}

func stateOf(on bool) State {
	if on {
		return On
	}
	return Off
}

// accented returns the only tab of a row that has a coloured bar along its top or its bottom.
func (s *Screen) accented(tabs []candidate, kind class) (front image.Rectangle, found bool) {
	// In a column, a bar lies between two tabs.
	if kind == columnTab {
		return front, false
	}
	barred := slices.DeleteFunc(slices.Clone(tabs), func(t candidate) bool { return !s.hasBar(t.rect) })
	if len(barred) != 1 {
		return front, false
	}
	// Some pages slide a bar under the pointer too, so the network must not be for another.
	return barred[0].rect, !slices.ContainsFunc(tabs, func(t candidate) bool { return t.odds > 10*max(barred[0].odds, 1) })
}

// hasBar reports whether a thin coloured line, as long as a caption and centred on it, runs near it. An underlined link's is too close.
func (s *Screen) hasBar(caption image.Rectangle) bool {
	h, ground := caption.Dy(), s.groundOf(caption)
	isColoured := func(y int) bool {
		return s.ground(image.Rect(caption.Min.X, y, caption.Max.X, y+1)).hueFrom(ground) >= 3*vivid/2
	}
	return s.hasEdge(caption.Inset(-2*h), caption.Dx(), func(e edge) bool {
		spans := e.left <= caption.Min.X && e.right >= caption.Max.X && geom.Abs((e.left+e.right)/2-geom.Centre(caption).X) <= 2*h && e.length() <= caption.Dx()+24*h
		apart := e.y > caption.Max.Y+h/3 || e.y < caption.Min.Y-h/3
		return spans && apart && (isColoured(e.y) || isColoured(e.y+1)) && !isColoured(e.y-2-h/8) && !isColoured(e.y+2+h/2)
	})
}
