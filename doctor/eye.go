package doctor

import (
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/internal/pause"
)

// glance is how often a wait looks at what an eye has seen. Times come from the frames.
const glance = 10 * time.Millisecond

// change is a real change of the picture.
type change struct {
	area image.Rectangle
	at   time.Time
}

// eye keeps a video's latest frame and its changes.
type eye struct {
	video frame.Source
	// life ends with the stream's error.
	life context.Context
	stop func()
	done chan struct{}

	mu       sync.Mutex
	mirror   frame.Mirror
	detector motion.Detector
	latest   *frame.Frame
	changes  []change
}

// watch returns once there is a frame.
func watch(ctx context.Context, video frame.Source) (*eye, error) {
	life, end := context.WithCancelCause(ctx)
	e := &eye{video: video, life: life, stop: func() { end(nil) }, done: make(chan struct{})}
	go func() {
		defer close(e.done)
		end(video.Stream(life, e.see))
	}()
	if _, err := e.fresh(); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *eye) close() {
	e.stop()
	<-e.done
}

func (e *eye) see(f *frame.Frame) {
	e.mu.Lock()
	defer e.mu.Unlock()
	first := e.latest == nil
	e.latest = e.mirror.Apply(f)
	for _, spot := range e.detector.Update(e.latest) {
		if !first {
			e.changes = append(e.changes, change{spot.Rect, f.Captured})
		}
	}
}

// fresh returns a copy of a frame captured no earlier than now.
func (e *eye) fresh() (latest *frame.Frame, err error) {
	const patience = 15 * time.Second
	asked := time.Now()
	e.video.Refresh()
	for latest == nil && err == nil {
		if err = pause.For(e.life, glance); time.Since(asked) > patience {
			err = errors.New("the grabber sends no frames")
		}
		e.mu.Lock()
		if e.latest != nil && !e.latest.Captured.Before(asked) {
			latest = e.latest.Clone()
		}
		e.mu.Unlock()
	}
	return latest, err
}

// since lists the changes captured after a moment.
func (e *eye) since(moment time.Time) (changes []change) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, c := range e.changes {
		if c.at.After(moment) {
			changes = append(changes, c)
		}
	}
	return changes
}

func (e *eye) size() image.Point {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.latest.Size
}
