package studio

import (
	"context"
	"image"
	"sync"

	"github.com/lootrig/lootrig/capture/record"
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
	if thing := outline.At(at); thing != nil {
		return outline.Locator(thing)
	}
	return ""
}
