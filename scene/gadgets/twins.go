package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// twinWeight is how many times less likely a tab is to be in front if another looks the same.
const twinWeight = 50

// weighLooks lowers the odds of each tab that has a twin. If just one has none, it raises that one's.
// It reports false if all look alike, or if only the first stands out and the network takes that for one behind.
func (s *Screen) weighLooks(tabs []candidate, kind class) (tells bool) {
	var odd []int
	for i, t := range tabs {
		if slices.ContainsFunc(tabs, func(other candidate) bool { return other.rect != t.rect && s.areTwins(t.rect, other.rect, kind) }) {
			tabs[i].odds /= twinWeight
		} else if i == 0 || t.isTab > 0.5 {
			odd = append(odd, i)
		}
	}
	// A tab under the pointer may differ too, so the network must not be against it.
	if len(odd) == 1 && len(tabs) > 2 {
		if tabs[odd[0]].odds > 0.3 {
			tabs[odd[0]].odds *= twinWeight
		} else if odd[0] == 0 {
			return false
		}
	}
	return slices.ContainsFunc(tabs[1:], func(other candidate) bool { return !s.areTwins(tabs[0].rect, other.rect, kind) })
}

// areTwins reports whether two tabs' captions have the same ink, and the same ground out to both edges of their row or column.
func (s *Screen) areTwins(one, other image.Rectangle, kind class) bool {
	const differs = 2 * faintest
	_, strength := s.Strength(one)
	_, otherStrength := s.Strength(other)
	if 4*geom.Abs(strength-otherStrength) > strength || s.inkOf(one).hueFrom(s.inkOf(other)) >= vivid {
		return false
	}
	both, h := one.Union(other), max(one.Dy(), other.Dy())
	first, last, furthest := both.Min.Y, both.Max.Y, 2*h
	slice := func(r image.Rectangle, y int) colour { return s.ground(image.Rect(r.Min.X, y, r.Max.X, y+1)) }
	if kind == columnTab {
		first, last, furthest = both.Min.X, both.Max.X, tabReach*h
		slice = func(r image.Rectangle, x int) colour { return s.ground(image.Rect(x, r.Min.Y, x+1, r.Max.Y)) }
	}
	same := func(start, step int) bool {
		before := slice(one, start)
		for out, reach := 0, furthest; out < reach; out++ {
			own := slice(one, start+step*out)
			if own.from(slice(other, start+step*out)) >= differs {
				return false
			}
			// The page begins behind an edge that both have.
			if own.from(before) >= differs {
				reach = min(reach, out+1+h/6)
			}
			before = own
		}
		return true
	}
	return same(first-2, -1) && same(last+1, 1)
}
