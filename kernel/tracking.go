package kernel

import (
	"slices"
	"time"

	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
)

// Follow searches every frame for patterns from now on, so that a later wait
// knows the very frame in which one appeared.
func (s *Screen) Follow(all ...*patterns.Pattern) {
	if s.watcher == nil {
		return
	}
	s.node.mu.Lock()
	defer s.node.mu.Unlock()
	for _, p := range all {
		s.track(locate.Picture(p)).followed = true
	}
	s.searchAgain()
}

// WorthFollowing reports whether so many patterns are worth searching for in every frame before anything asks about them.
func WorthFollowing(count int) bool { return count <= 500 }

// FollowOnly is Follow for a test that is about to start, in place of all that were followed before.
// Given more than are worth following, it keeps a history of the frames, and searches that for each pattern that is asked about.
func (s *Screen) FollowOnly(all ...*patterns.Pattern) {
	if s.watcher == nil {
		return
	}
	s.node.locked(func() {
		s.history = nil
		// A device that does the matching may send no pixels to keep.
		if !WorthFollowing(len(all)) && s.node.devices.Watcher == nil && !s.tooBusy {
			all, s.history = nil, &history{named: all}
			s.remember()
		}
		wanted := map[*patterns.Pattern]bool{}
		for _, p := range all {
			wanted[p] = true
		}
		for _, t := range s.tracks {
			t.followed = wanted[t.picture]
			s.dropIfUnused(t)
		}
	})
	s.Follow(all...)
}

// The rest of this file needs the node locked.

// observe brings every track up to the current frame.
func (s *Screen) observe() {
	if s.frames == 0 {
		return
	}
	for _, t := range s.tracks {
		if t.frame == s.frames || t.readings > 0 {
			continue
		}
		t.enterMode(s.modes, s.stamp())
		switch {
		case !s.current.Signal:
			t.judged, t.frame = s.stamp(), s.frames
		case t.picture == nil:
			s.reader.carryOver(t)
		default:
			if places, known := s.watcher.Matches(t.picture); known {
				s.noteExact(t, places)
				watched := t.sighted
				s.prompts.need(t.observe(places, s.stamp(), func(place patterns.Match) time.Time { return s.dateNew(t.picture, place, watched, s.current.Captured) }))
				t.frame = s.frames
				s.decisive = s.decisive || slices.ContainsFunc(t.seen, func(a *appearance) bool { return a.cameOrWent(s.stamp()) })
			}
		}
	}
}

func (s *Screen) noteExact(t *track, places []patterns.Match) {
	if t.hasLikeness && len(places) > 0 {
		s.exact[t.picture] = true
	}
}

// searchAgain searches the current frame for what was just added.
func (s *Screen) searchAgain() {
	if s.frames == 0 {
		return
	}
	s.searchCurrent()
	s.observe()
}

func (s *Screen) searchCurrent() {
	same := *s.current
	same.Changed, same.Skipped = nil, 0
	s.watcher.Update(&same)
}

func (s *Screen) track(l locate.Locator) *track {
	t := s.tracks[l]
	if t == nil {
		t = &track{locator: l, mode: s.modes}
		s.tracks[l] = t
		if l.NeedsScene() {
			s.reader.add(t)
		} else {
			t.picture, t.hasLikeness = l.Pattern(), l.Pattern().HasLikeness()
			s.watcher.Watch(t.picture)
		}
	}
	return t
}

func (s *Screen) dropIfUnused(t *track) {
	if t.users > 0 || t.followed {
		return
	}
	delete(s.tracks, t.locator)
	if t.picture == nil {
		s.reader.remove(t)
	} else {
		s.watcher.Unwatch(t.picture)
	}
}
