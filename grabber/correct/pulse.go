package correct

import (
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
)

// pulse proves a plain picture to be the machine's. A grabber's own is one fixed
// picture, so it never goes from rest to rest with a part changed and some detail kept.
// The zero value starts afresh.
type pulse struct {
	// frames compares each frame with the last, and rests each picture that has come to rest.
	frames, rests motion.Detector
	// touched has the cells that have changed since the last rest, the latest of them at moved.
	touched      [cellsAcross * cellsDown]bool
	moved        time.Time
	kept, proven bool
}

// proves takes the next frame of a plain picture.
func (p *pulse) proves(f *frame.Frame) bool {
	switch spots := p.frames.Update(f); {
	case len(spots) > 0:
		p.moved, p.kept = f.Captured, false
		for i := range p.touched {
			cell := cellOf(f.Picture, i)
			p.touched[i] = p.touched[i] || slices.ContainsFunc(spots, func(s motion.Spot) bool { return s.Rect.Overlaps(cell) })
			p.kept = p.kept || !p.touched[i] && hasDetail(f.Picture, cell)
		}
		p.proven = p.proven && p.kept
	case !p.moved.IsZero() && f.Captured.Sub(p.moved) >= lockTime:
		// A spoilt frame comes and goes, and leaves the picture as it was.
		differs := len(p.rests.Update(frame.Of(f.Picture, f.Captured))) > 0
		p.proven, p.moved = p.proven || differs && p.kept, time.Time{}
		clear(p.touched[:])
	}
	return p.proven
}
