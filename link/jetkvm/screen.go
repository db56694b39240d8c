package jetkvm

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
)

const (
	// patience is how long the video may go without news before it is lost.
	patience = 12 * time.Second
	// longGap is the time between two frames from which those between them count as skipped.
	longGap = 300 * time.Millisecond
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
}

// show passes on a picture, or no signal for nil, unless a later frame is out already.
func (s *screen) show(n news, picture *image.YCbCr, changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stale = s.stale || changed
	if n.captured.Before(s.last.captured) {
		return
	}
	f := &frame.Frame{Captured: n.captured}
	if picture != nil {
		f = frame.Of(picture, n.captured)
		if !s.stale {
			f.Changed = nil
		}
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
