package kernel

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
)

// DefaultQuiet is how long a screen must not change to be still: a little over
// a second, so that a countdown is not.
const DefaultQuiet = 1200 * time.Millisecond

// stir is a real change on the screen.
type stir struct {
	motion.Spot
	at    Instant
	blink bool
}

// moves reports whether more than a caret changed in region; an empty region is everywhere.
func (s stir) moves(region image.Rectangle) bool {
	return !s.blink && (region.Empty() || s.Rect.Overlaps(region))
}

// movement tells its listeners of real changes. It works only while it has any.
type movement struct {
	screen    *Screen
	detector  motion.Detector
	carets    motion.Carets
	listeners []*func(stir)
}

// listen calls hear for each change until stop. All three need the node locked.
func (m *movement) listen(hear func(stir)) (stop func()) {
	if len(m.listeners) == 0 {
		m.detector, m.carets = motion.Detector{}, motion.Carets{}
		m.detector.Update(m.screen.current)
	}
	m.listeners = append(m.listeners, &hear)
	return func() {
		m.listeners = slices.DeleteFunc(m.listeners, func(other *func(stir)) bool { return other == &hear })
	}
}

// resume takes the first pixels after a spell of match events, with nothing to compare them to.
func (m *movement) resume(f *frame.Frame) {
	said := *f
	said.Picture = nil
	m.update(&said)
	m.detector.Update(m.screen.current)
}

func (m *movement) update(f *frame.Frame) {
	if len(m.listeners) == 0 {
		return
	}
	spots := m.detector.Update(f)
	if m.screen.frames == 1 {
		return
	}
	for _, spot := range spots {
		change := stir{Spot: spot, at: m.screen.stamp(), blink: m.carets.Blink(spot)}
		for _, hear := range m.listeners {
			(*hear)(change)
		}
	}
}

// listen is movement.listen for the strand, which does not hold the lock.
func (s *Screen) listen(hear func(stir)) (stop func()) {
	var deafen func()
	s.node.locked(func() { deafen = s.movement.listen(hear) })
	return func() { s.node.locked(deafen) }
}

// WaitStill waits until region, or the whole screen if it is empty, has shown
// no change but a caret's for quiet. It returns the frame of the last change.
func (s *Screen) WaitStill(ctx context.Context, region image.Rectangle, quiet, timeout time.Duration) (Instant, error) {
	if err := s.node.begin(ctx, s.node.devices.Video != nil, "video"); err != nil {
		return Instant{}, err
	}
	if quiet == Default {
		quiet = DefaultQuiet
	}
	c := s.node.startClock(timeout)
	last, ok, err := s.still(ctx, c, region, quiet)
	if err == nil && !ok {
		err = s.node.Fail([]image.Rectangle{last.Rect}, "the screen was not still for %v %v%s", quiet, c, s.signalNote())
	}
	s.node.reached(last.at)
	return last.at, err
}

func (s *Screen) still(ctx context.Context, c *clock, region image.Rectangle, quiet time.Duration) (stir, bool, error) {
	latest := stir{at: now()}
	defer s.listen(func(spot stir) {
		if spot.moves(region) {
			latest = spot
		}
	})()
	var last stir
	ok, err := s.look(ctx, c, nil, func(r rule) bool {
		last = latest
		due := later(r.settled, later(last.at.latest(), s.pictureSince).Add(quiet))
		s.prompts.need(due)
		return !s.judged().Before(due) && !s.suspect()
	})
	return last, ok, err
}

// settle gives the screen a moment to finish reacting to input, but goes on if it never rests.
func (s *Screen) settle(ctx context.Context) error {
	const quiet, longest = 150 * time.Millisecond, time.Second
	_, _, err := s.still(ctx, fixedClock(s.node.lag()+longest), image.Rectangle{}, quiet)
	return err
}
