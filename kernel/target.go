package kernel

import (
	"cmp"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/locate"
)

// All of this file needs the node locked.

// target is a locator with the tracks that answer it.
type target struct {
	locate.Locator
	// own has its places, or the places that it narrows.
	own *track
	// narrows means that own has the places of a picture, which it chooses among.
	narrows bool
	// alike, if set, answers in place of own while a picture has not matched exactly.
	alike *track
	// tracks are own, those of all its pictures, which the pointer must not hide, and alike.
	tracks []*track
	since  time.Time
}

// hold tracks a locator until release. A handler has no use for what came and went before it was armed.
func (s *Screen) hold(l locate.Locator, forHandler bool) *target {
	tracked := len(s.tracks)
	t := &target{Locator: l, since: time.Now()}
	for picture := range l.Pictures {
		known := s.tracks[picture] != nil
		each := s.track(picture)
		if !known && s.history != nil {
			s.catchUpWithHistory(each, forHandler)
		}
		t.tracks = append(t.tracks, each)
	}
	for _, each := range t.tracks {
		each.users++
	}
	if len(s.tracks) > tracked {
		s.searchAgain()
	}
	if l.NeedsScene() {
		t.tracks = slices.Insert(t.tracks, 0, s.track(l.OrAlike(s.mayBeAlike)))
		t.tracks[0].users++
		s.observe()
	} else {
		t.narrows = l.Unnarrowed() != l
		s.holdAlike(t)
	}
	t.own = t.tracks[0]
	s.schedulePeek(s.current.Bounds())
	return t
}

func (s *Screen) release(held *target) {
	for _, t := range held.tracks {
		t.users--
		s.dropIfUnused(t)
	}
}

// view is what is known of a target.
type view struct {
	// seen are its sure places, with those that are missing but have not yet gone.
	seen []*appearance
	// perhaps and refused are its other places.
	perhaps, refused []locate.Place
	// unseen says why the picture cannot show that it is not there.
	unseen string
}

func (s *Screen) view(t *target) view {
	v := s.answering(t).view
	if t.narrows && s.answering(t) == t.own {
		answer := t.Narrow(s.lastSize, func(picture locate.Locator) (places []locate.Place) {
			for _, a := range s.tracks[picture].seen {
				places = append(places, locate.Place{Match: a.Match})
			}
			return places
		})
		v.unseen, v.seen = answer.Unseen, slices.DeleteFunc(slices.Clone(v.seen), func(a *appearance) bool {
			return !slices.ContainsFunc(answer.Places, func(p locate.Place) bool { return p.Rect == a.Rect })
		})
	}
	if s.suspect() || slices.ContainsFunc(s.deciding(t), func(t *track) bool { return !t.sighted }) {
		v.unseen = cmp.Or(s.blindness(image.Rectangle{}), "the picture has not been searched yet")
	}
	return v
}

// deciding are the tracks that a target's answer comes from.
func (s *Screen) deciding(t *target) []*track {
	last := len(t.tracks) - 1
	switch {
	case t.own.picture == nil:
		return t.tracks[:1]
	case t.alike == nil:
		return t.tracks
	case s.answering(t) == t.alike:
		return t.tracks[last:]
	}
	return t.tracks[:last]
}

// gone reports whether the thing is proved to be nowhere, in any state.
func (v view) gone() bool { return len(v.seen)+len(v.perhaps)+len(v.refused) == 0 && v.unseen == "" }

// judged is a moment that the frames searched for all of targets do not predate.
func (s *Screen) judged(targets ...*target) time.Time {
	oldest := s.stamp().earliest()
	for _, target := range targets {
		for _, t := range s.deciding(target) {
			if at := t.judged.earliest(); at.Before(oldest) {
				oldest = at
			}
		}
	}
	return oldest
}

// looked reports whether any frame has been searched for targets, and asks for one if not.
func (s *Screen) looked(targets ...*target) bool {
	if s.frames == 0 {
		s.prompts.need(time.Now())
	}
	return !s.judged(targets...).IsZero()
}

// emptied is the frame in which a target was last seen to go, or else the current one.
func (s *Screen) emptied(t *target) Instant {
	if at := s.answering(t).emptied; !t.narrows && !at.Time.IsZero() {
		return at
	}
	return s.stamp()
}
