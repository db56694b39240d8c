package text

import (
	"bytes"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/internal/vector"
)

// layout is where a picture's lines are.
type layout struct {
	// seen has each block as it was when it last counted as changed, so that a slow fade adds up to a change.
	seen     *image.Gray
	segments []*segment
}

// stillNoise is how far a pixel may stray while nothing has changed.
const stillNoise = 6

// newLayout finds the lines of a picture. It keeps those of an earlier layout, which may be nil, that are unchanged or have only scrolled.
func newLayout(luma *image.Gray, before *layout) *layout {
	if before == nil || before.seen.Rect != luma.Rect {
		return &layout{luma, join(nil, detectIn(luma, drawnOn(luma)))}
	}
	changed, seen := compare(luma, before.seen)
	zone := geom.Union(changed.areas(halo))
	if zone.Empty() {
		return before
	}
	rows, scrolled := findScroll(luma, before.seen, zone)
	kept, unknown := carry(before.segments, changed, scrolled, rows)
	return &layout{seen, join(kept, detectIn(luma, unknown))}
}

// drawnOn gives the blocks that are not plain.
func drawnOn(luma *image.Gray) blocks {
	drawn := newBlocks(luma.Rect)
	differences := make([]vector.Difference, drawn.across)
	for y := range drawn.down() {
		differ(differences, luma, luma, drawn.band(y), 0)
		for x, d := range differences {
			drawn.has[y*drawn.across+x] = d.Contrast > stillNoise
		}
	}
	return drawn
}

// detectIn returns the pieces of lines that touch some blocks.
func detectIn(luma *image.Gray, some blocks) (pieces []geometry) {
	for _, r := range reductions {
		for _, area := range some.areas(halo.Mul(r.factor)) {
			pieces = append(pieces, slices.DeleteFunc(detect(luma, area, r.factor), func(g geometry) bool {
				return g.cap < r.leastCap || !g.around(0).Overlaps(area) || !some.touches(g.around(0))
			})...)
		}
	}
	return pieces
}

// carry returns the segments that still hold, and the blocks that these do not account for.
func carry(segments []*segment, changed, scrolled blocks, rows int) (kept []*segment, unknown blocks) {
	unknown = newBlocks(changed.picture)
	for i := range unknown.has {
		unknown.has[i] = changed.has[i] && !scrolled.has[i]
	}
	for _, s := range segments {
		area := s.dependsOn()
		if !changed.touches(area) {
			kept = append(kept, s.shifted(0))
		} else if !scrolled.covers(area) {
			unknown.add(s.around(0))
		}
	}
	for _, s := range segments {
		next := s.shifted(rows)
		switch area := next.dependsOn(); {
		case rows == 0 || !scrolled.touches(area):
		case !scrolled.covers(area) || area.Min.Y < changed.picture.Min.Y || area.Max.Y > changed.picture.Max.Y:
			if changed.touches(area) {
				unknown.add(next.around(0))
			}
		case !slices.ContainsFunc(kept, func(other *segment) bool { return other.continues(next.geometry) && other.holds(next.geometry) }):
			kept = append(kept, next)
		}
	}
	return kept, unknown
}

// compare returns the blocks that differ by more than noise, and what is then to count as seen.
func compare(now, before *image.Gray) (changed blocks, seen *image.Gray) {
	changed, seen = newBlocks(now.Rect), now
	differences := make([]vector.Difference, changed.across)
	for y := range changed.down() {
		differ(differences, now, before, changed.band(y), 0)
		for x, d := range differences {
			changed.has[y*changed.across+x] = d.Most > stillNoise
			if d.Most == 0 || d.Most > stillNoise {
				continue
			}
			if seen == now {
				seen = &image.Gray{Pix: bytes.Clone(now.Pix), Stride: now.Stride, Rect: now.Rect}
			}
			block := changed.pixels(image.Rect(x, y, x+1, y+1))
			for row := block.Min.Y; row < block.Max.Y; row++ {
				copy(rowOf(seen, block, row), rowOf(before, block, row))
			}
		}
	}
	return changed, seen
}

// differ compares each block of a band with what was so many rows higher before.
func differ(differences []vector.Difference, now, before *image.Gray, band image.Rectangle, rows int) {
	vector.Differ(differences, now.Pix[now.PixOffset(band.Min.X, band.Min.Y):], now.Stride,
		before.Pix[before.PixOffset(band.Min.X, band.Min.Y-rows):], before.Stride, band.Dx(), band.Dy())
}

func rowOf(luma *image.Gray, area image.Rectangle, y int) []byte {
	return luma.Pix[luma.PixOffset(area.Min.X, y):][:area.Dx()]
}
