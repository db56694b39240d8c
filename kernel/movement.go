package kernel

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
)

// change is a real change on the screen.
type change struct {
	motion.Spot
	at    Instant
	blink bool
}

// moves reports whether more than a caret changed in region; an empty region is everywhere.
func (s change) moves(region image.Rectangle) bool {
	return !s.blink && (region.Empty() || s.Rect.Overlaps(region))
}

// movement tells its listeners of real changes. It works only while it has any.
type movement struct {
	screen    *Screen
	detector  motion.Detector
	carets    motion.Carets
	listeners []*func(change)
	// caret is where a bar has been seen to blink. bar is one elsewhere that has
	// not blinked back yet, and may be a minus sign or an l.
	caret image.Rectangle
	bar   *change
}

// longestBlink is how long a caret stays on or off.
const longestBlink = 1200 * time.Millisecond

// listen calls hear for each change until stop. All three need the node locked.
func (m *movement) listen(hear func(change)) (stop func()) {
	if len(m.listeners) == 0 {
		m.detector, m.carets, m.bar = motion.Detector{}, motion.Carets{}, nil
		m.detector.Update(m.screen.current)
	}
	m.listeners = append(m.listeners, &hear)
	return func() {
		m.listeners = slices.DeleteFunc(m.listeners, func(other *func(change)) bool { return other == &hear })
		if len(m.listeners) == 0 {
			m.detector = motion.Detector{} // it holds a whole picture
		}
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
		c := change{Spot: spot, at: m.screen.stamp(), blink: m.carets.Blink(spot)}
		switch {
		case !c.blink || spot.Rect.In(m.caret.Inset(-1)):
		case m.bar != nil && spot.Rect.Overlaps(m.bar.Rect):
			m.caret, m.bar = spot.Rect.Union(m.bar.Rect), nil
		default:
			m.barStayed()
			m.bar = &c
			m.screen.prompts.need(c.at.Time.Add(longestBlink))
		}
		m.tell(c)
	}
	if m.bar != nil && f.Captured.Sub(m.bar.at.Time) >= longestBlink {
		m.barStayed()
	}
}

// barStayed tells of a bar again, now as a real change.
func (m *movement) barStayed() {
	if m.bar != nil {
		m.tell(change{Spot: m.bar.Spot, at: m.bar.at})
		m.bar = nil
	}
}

func (m *movement) tell(c change) {
	for _, hear := range m.listeners {
		(*hear)(c)
	}
}

// undecided reports whether a bar in a region, or anywhere if that is empty, may yet turn out to be no caret.
func (m *movement) undecided(region image.Rectangle) bool {
	return m.bar != nil && change{Spot: m.bar.Spot}.moves(region)
}

// listen is movement.listen for the strand, which does not hold the lock.
func (s *Screen) listen(hear func(change)) (stop func()) {
	var deafen func()
	s.node.locked(func() { deafen = s.movement.listen(hear) })
	return func() { s.node.locked(deafen) }
}
