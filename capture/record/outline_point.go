package record

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// At is the thing that someone means who points at a place, or nil. A drawn pointer can hide the words that it is on, so those beside it count too.
func (o *Outline) At(point image.Point) *Thing {
	const reach = 3 // text heights
	away := func(t *Thing) image.Point { return geom.Distance(point, t.line) }
	near := keep(o.Things, func(t *Thing) bool {
		return t.Role != WindowRole && point.In(t.Rect) || away(t).X <= reach*t.line.Dy() && away(t).Y <= t.line.Dy()/2
	})
	if len(near) == 0 {
		return nil
	}
	return slices.MinFunc(near, func(a, b *Thing) int { return cmp.Or(away(a).Y/a.line.Dy()-away(b).Y/b.line.Dy(), away(a).X-away(b).X) })
}
