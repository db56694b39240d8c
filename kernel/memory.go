package kernel

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
)

// still is a remembered picture.
type still struct {
	*frame.Frame
	made *scene.Scene
	// edges says how much a witness shows.
	edges int
}

// scene needs the node locked. like is that of a similar picture.
func (s *still) scene(like *scene.Scene) *scene.Scene {
	if s.made == nil {
		s.made = scene.OfCopy(s.Picture, like)
	}
	return s.made
}

// memory keeps the picture as it was at one moment. Nothing is copied until a
// later frame is about to change it, which keeps the copy off the path of a key.
type memory struct {
	at time.Time
	// before is nil while the current frame still is the one to keep.
	before *still
	mirror frame.Mirror
	// stale covers what has changed since the mirror was last brought up to date.
	stale [1]image.Rectangle
	// wanted counts the waits that need scenes dated by it.
	wanted int
	// witnesses, if there are any, show what went after that moment, even if it has come back.
	witnesses *witnesses
}

func (m *memory) mark(at time.Time) { m.at, m.before = at, nil }

// keep is called before next replaces current.
func (m *memory) keep(current, next *frame.Frame) {
	if m.at.IsZero() || m.before != nil || next.Captured.Before(m.at) || next.Signal && len(next.Changed) == 0 {
		return
	}
	kept := *current
	kept.Changed = m.stale[:]
	m.before, m.stale[0] = &still{Frame: m.mirror.Apply(&kept)}, image.Rectangle{}
	if m.witnesses != nil {
		m.witnesses.before = m.before.Picture
	}
}

// note is called with each new frame.
func (m *memory) note(current *frame.Frame) {
	for _, area := range current.Changed {
		m.stale[0] = m.stale[0].Union(area)
	}
}

// dates reports whether the memory could show that something began later than known.
func (m *memory) dates(known time.Time) bool {
	return m.before != nil && m.before.Picture != nil && m.at.After(known)
}

// stills are the pictures that could show that something in a frame captured at now is newer than the memory's moment.
func (m *memory) stills(now time.Time) []*still {
	if now.Before(m.at) {
		return nil
	}
	return slices.DeleteFunc(append(m.witnesses.list(), m.before), func(s *still) bool { return s.Captured.After(now) })
}

// expectPress notes that a press will arrive no earlier than at. What has been
// seen already is not its result, whatever a coarse or foreign clock says.
func (s *Screen) expectPress(at time.Time) {
	s.beforePress.mark(at)
	s.history.expectPress(at)
	for _, t := range s.tracks {
		for _, a := range t.seen {
			if !a.began.Before(at) {
				a.began = at.Add(-time.Nanosecond)
			}
		}
	}
}

// dateNew returns a moment that a place of p, newly found in the frame captured at now, does not predate.
// watched says that p was searched for in the previous frame too.
func (s *Screen) dateNew(p *patterns.Pattern, place patterns.Match, watched bool, now time.Time) time.Time {
	uncovered := locate.SamePlace(place.Rect, s.revealed.pattern) && !s.revealed.pattern.Empty()
	if watched && !uncovered {
		return now
	}
	if uncovered {
		s.revealed.pattern = image.Rectangle{}
	}
	lacks := func(picture *still) bool {
		return len(patterns.Find(p, picture.Frame)) == 0 && (!uncovered || len(patterns.FindIgnoring(p, picture.Frame, s.revealed.pointer)) == 0)
	}
	began := s.pictureSince
	for _, m := range []*memory{&s.beforePower, &s.beforePress} {
		if m.dates(began) && slices.ContainsFunc(m.stills(now), lacks) {
			began = m.at
		}
	}
	return began
}
