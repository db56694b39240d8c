package studio

import (
	"cmp"
	"context"
	"image"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/capture/record"
	"github.com/lootrig/lootrig/internal/geom"
)

// pointing remembers the screen that was last pointed at, and lets one be read at a time.
type pointing struct {
	sync.Mutex
	outline *record.Outline
}

// Locator is a LOOT expression that finds the thing nearest to a point of a screen, and nothing else. It is empty if there is none.
func (s *Studio) Locator(ctx context.Context, screen *image.YCbCr, at image.Point) string {
	s.pointing.Lock()
	defer s.pointing.Unlock()
	outline := record.ReadOutline(ctx, s.pointing.outline, screen)
	s.pointing.outline = outline
	away := func(t *record.Thing) image.Point { return geom.Distance(at, t.Rect) }
	// A drawn pointer can hide the words that it is on, so one beside them counts too.
	const reach = 3
	near := slices.DeleteFunc(slices.Clone(outline.Things), func(t *record.Thing) bool {
		return t.Role == record.WindowRole || away(t).X > reach*t.Rect.Dy() || away(t).Y > t.Rect.Dy()/2
	})
	if len(near) == 0 {
		return ""
	}
	return outline.Locator(slices.MinFunc(near, func(a, b *record.Thing) int {
		return cmp.Or(away(a).Y-away(b).Y, away(a).X-away(b).X, a.Rect.Dx()-b.Rect.Dx())
	}))
}
