package studio

import (
	"context"
	"image"
	"sync"

	"github.com/lootrig/lootrig/capture/record"
)

// pointing remembers a node's screen as it was last pointed at, so that only what has changed is read again.
type pointing struct {
	sync.Mutex
	outline *record.Outline
}

// Locator is a LOOT expression that finds the thing nearest to a point of a screen, and nothing else. It is empty if there is none.
func (s *Studio) Locator(lease context.Context, node string, screen *image.YCbCr, at image.Point) string {
	entry, known := s.pointed.LoadOrStore(node, new(pointing))
	if !known {
		context.AfterFunc(lease, func() { s.pointed.Delete(node) })
	}
	p := entry.(*pointing)
	p.Lock()
	defer p.Unlock()
	p.outline = record.ReadOutline(lease, p.outline, screen)
	if thing := p.outline.At(at); thing != nil {
		return p.outline.Locator(thing)
	}
	return ""
}
