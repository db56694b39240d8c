package kernel

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/internal/pause"
)

// witnesses keeps the pictures that had lost most of what an earlier one showed, such as the cleared screen of a reboot.
type witnesses struct {
	// fetched means that the frames have no pixels, so that fetchWitnesses calls update and the video's goroutine does not.
	fetched bool
	// Only update uses these. lost has each tile that was not plain in before, and whether it differs now.
	before *image.YCbCr
	lost   map[image.Point]bool
	// count is of the tiles that differ now, and most of those that did in the last witness.
	count, most int

	mu   sync.Mutex
	kept []*still
}

// expectPower starts to remember the picture for a power operation, and returns the moment at which that begins.
func (s *Screen) expectPower(ctx context.Context) (at time.Time, err error) {
	n, w := s.node, new(witnesses)
	var before *frame.Frame
	n.locked(func() { w.fetched = s.current.Signal && s.current.Picture == nil })
	if w.fetched {
		if before, err = s.pixels(ctx); err != nil {
			return at, err
		}
	}
	at = time.Now()
	n.locked(func() {
		s.beforePower.mark(at)
		s.beforePower.witnesses = w
		if before != nil {
			s.beforePower.before, w.before = &still{Frame: before}, before.Picture
			n.workers.Go(func() { s.fetchWitnesses(w) })
		}
	})
	return at, nil
}

// fetchWitnesses asks for each new picture after a power operation, until the signal drops or the machine must have cleared its screen.
func (s *Screen) fetchWitnesses(w *witnesses) {
	const every, longest = 200 * time.Millisecond, 30 * time.Second
	n := s.node
	defer n.recoverAs("video")
	ctx, cancel := context.WithTimeout(n.life, longest)
	defer cancel()
	for taken, wanted := 0, true; wanted && pause.For(ctx, every) == nil; {
		var changes int
		n.locked(func() { changes, wanted = s.reader.changes, s.beforePower.witnesses == w })
		if !wanted || changes == taken {
			continue
		}
		taken = changes
		if picture, _ := s.pixels(ctx); picture != nil { // a link that broke has ended the node
			picture.Changed = []image.Rectangle{picture.Bounds()}
			w.update(picture)
		}
	}
}

func (w *witnesses) update(f *frame.Frame) {
	const mostWitnesses = 3
	if w.before == nil || f.Picture == nil || f.Picture.Rect != w.before.Rect || f.Picture.SubsampleRatio != w.before.SubsampleRatio {
		return
	}
	if w.lost == nil {
		w.lost = map[image.Point]bool{}
		for tile := range motion.Tiles(w.before.Rect) {
			if countEdges(w.before, tile) > 0 {
				w.lost[tile.Min] = false
			}
		}
	}
	for _, area := range f.Changed {
		for tile := range motion.Tiles(area) {
			if was, drawn := w.lost[tile.Min]; drawn && was != motion.Differs(w.before, f.Picture, tile) {
				w.lost[tile.Min] = !was
				if was {
					w.count--
				} else {
					w.count++
				}
			}
		}
	}
	// Each must have lost a quarter more than the last, or a quarter of what that still had. This bounds the copying.
	if w.count <= w.most+min(w.most, len(w.lost)-w.most)/4 {
		return
	}
	w.most = w.count
	witness := &still{Frame: f.Clone(), edges: countEdges(f.Picture, f.Bounds())}
	w.mu.Lock()
	defer w.mu.Unlock()
	// The plainest pictures lack the most.
	w.kept = append(w.kept, witness)
	slices.SortFunc(w.kept, func(a, b *still) int { return a.edges - b.edges })
	w.kept = slices.Delete(w.kept, min(len(w.kept), mostWitnesses), len(w.kept))
}

// countEdges counts the steps in brightness along every other row of an area.
func countEdges(picture *image.YCbCr, area image.Rectangle) (count int) {
	const sharp = 32
	area = area.Intersect(picture.Rect)
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		row := picture.Y[picture.YOffset(area.Min.X, y):][:area.Dx()]
		for x := 1; x < len(row); x++ {
			if max(row[x], row[x-1])-min(row[x], row[x-1]) >= sharp {
				count++
			}
		}
	}
	return count
}

func (w *witnesses) list() []*still {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.kept)
}
