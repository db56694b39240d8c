package jetkvm

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/h264"
)

const (
	// patience is how long the video may go without news before it is lost.
	patience = 12 * time.Second
	// longGap is the time between two frames from which those between them count as skipped.
	longGap = 300 * time.Millisecond
	// refineTime is how long the encoder takes to fill in the detail of a large change. docs/drivers/jetkvm.md has the figures.
	refineTime = 500 * time.Millisecond
	// redrawTime is how long it takes after a key frame.
	redrawTime = 40 * time.Millisecond
)

// screen is a frame.Source that lasts through all sessions.
type screen struct {
	name   string
	frames frame.Relay

	mu sync.Mutex
	// last is the news of the latest frame, and stale says that the picture has changed since.
	last    news
	stale   bool
	trouble error
	// sharp is when the last picture with all its detail was captured, and refined when the next will be.
	sharp, refined time.Time
	// keyed is when the last key frame was.
	keyed time.Time
}

// show passes on a picture, or no signal for nil, unless a later frame is out already.
func (s *screen) show(n news, picture *image.YCbCr, change h264.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stale = s.stale || change != h264.Same
	if change == h264.Large {
		s.refined = n.captured.Add(refineTime)
	}
	if h264.IsKey(n.unit) {
		s.keyed = n.captured
	}
	// A key frame draws a still screen coarsely again. It is left out, unless that would leave a long gap.
	redrawn := picture != nil && n.captured.Sub(s.keyed) < redrawTime
	if n.captured.Before(s.last.captured) || redrawn && change != h264.Large && n.arrived.Sub(s.last.arrived) < longGap/2 {
		return
	}
	f := &frame.Frame{Captured: n.captured}
	if picture != nil {
		f = frame.Of(picture, n.captured)
		if !s.stale {
			f.Changed = nil
		}
	}
	// A coarse picture may lack a pattern that the screen has, so it counts as no newer than the last sharp one.
	if picture != nil && (n.captured.Before(s.refined) || redrawn) {
		f.Doubt = min(n.captured.Sub(s.sharp), refineTime)
	} else {
		s.sharp = n.captured
	}
	if gap := n.arrived.Sub(s.last.arrived); !s.last.arrived.IsZero() && (gap > longGap || n.unseen) {
		f.Skipped = max(frame.Missed(gap), 1)
	}
	s.last, s.stale, s.trouble = n, picture == nil, nil
	s.frames.Publish(f)
}

// blame gives the cause for Stream's error, should no more frames come.
func (s *screen) blame(trouble error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trouble = trouble
}

// Stream implements frame.Source.
func (s *screen) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	lost := time.AfterFunc(patience, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		cancel(errors.Join(fmt.Errorf("%s: no picture for %v", s.name, patience), s.trouble))
	})
	defer lost.Stop()
	return s.frames.Follow(ctx, func(f *frame.Frame) {
		lost.Stop()
		deliver(f)
		lost.Reset(patience)
	})
}

// Refresh does nothing: the JetKVM sends frames unasked.
func (*screen) Refresh() {}

// Close does nothing, as all that runs belongs to a session.
func (*screen) Close() error { return nil }
