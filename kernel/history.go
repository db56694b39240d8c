package kernel

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
)

const (
	// historyBytes bounds the changes that a history holds.
	historyBytes = 32 << 20
	// shortestHistory is how far back those must reach to be of use. On a noisy source or a film they do not.
	shortestHistory = 10 * time.Second
)

// history has the latest frames of one video mode, for a test that could ask about more patterns than are worth following.
// A pattern is searched for in them when it is first asked about. Its methods need the node locked.
type history struct {
	// named are the patterns that it stands in for.
	named []*patterns.Pattern
	// oldest is the first picture, or nil. Its Doubt reaches back over the frames that have been dropped.
	oldest  *frame.Frame
	patches []patch
	bytes   int
	// played and watcher are kept from one search of the history to the next.
	played  *frame.Frame
	watcher patterns.Watcher
}

// patch is what one frame changed.
type patch struct {
	at Instant
	// began is what an appearance in that frame would have had.
	began  time.Time
	areas  []image.Rectangle
	pixels []byte
}

func (p patch) size() int {
	const overhead = 32
	return len(p.pixels) + overhead*(len(p.areas)+4)
}

func (p patch) paint(f *frame.Frame) {
	frame.PastePixels(f.Picture, p.pixels, p.areas...)
	f.Captured, f.Doubt, f.Changed = p.at.Time, p.at.Doubt, p.areas
}

// remember adds the current frame to the history, if there is one.
func (s *Screen) remember() {
	h, f := s.history, s.current
	switch {
	case h == nil:
	case f.Picture == nil:
		*h = history{named: h.named}
	case h.oldest == nil || h.oldest.Size != f.Size || h.oldest.Picture.SubsampleRatio != f.Picture.SubsampleRatio:
		*h = history{named: h.named, oldest: f.Clone()}
	case len(f.Changed) > 0:
		latest := patch{Instant{f.Captured, f.Doubt}, f.Captured, slices.Clone(f.Changed), frame.AppendPixels(nil, f.Picture, f.Changed...)}
		h.patches, h.bytes = append(h.patches, latest), h.bytes+latest.size()
		for h.bytes > historyBytes {
			if f.Captured.Sub(h.patches[0].at.Time) < shortestHistory {
				s.abandonHistory()
				return
			}
			h.dropOldest()
		}
	}
}

// abandonHistory follows all the patterns after all, in this test and in later ones.
func (s *Screen) abandonHistory() {
	var added []*track
	for _, p := range s.history.named {
		known := s.tracks[locate.Picture(p)] != nil
		t := s.track(locate.Picture(p))
		t.followed = true
		if !known {
			added = append(added, t)
		}
	}
	s.replay(added...)
	s.history, s.tooBusy = nil, true
}

func (h *history) dropOldest() {
	next, start := h.patches[0], h.oldest.Captured.Add(-h.oldest.Doubt)
	next.paint(h.oldest)
	h.oldest.Doubt = max(next.at.Doubt, next.at.Time.Sub(start))
	h.patches[0] = patch{}
	h.patches, h.bytes = h.patches[1:], h.bytes-next.size()
}

// rewind returns a copy of the oldest frame, valid until the next call.
func (h *history) rewind() *frame.Frame {
	if h.played == nil {
		h.played = h.oldest.Clone()
	}
	from, to := h.oldest.Picture, h.played.Picture
	copy(to.Y, from.Y)
	copy(to.Cb, from.Cb)
	copy(to.Cr, from.Cr)
	h.played.Captured, h.played.Doubt, h.played.Changed = h.oldest.Captured, h.oldest.Doubt, []image.Rectangle{to.Rect}
	return h.played
}

// expectPress does for the frames so far what Screen.expectPress does for appearances.
func (h *history) expectPress(at time.Time) {
	for i := 0; h != nil && i < len(h.patches); i++ {
		h.patches[i].began = sooner(h.patches[i].began, at.Add(-time.Nanosecond))
	}
}

// catchUpWithHistory gives a new track of a picture what it would have seen. A handler needs that only if the picture is showing.
func (s *Screen) catchUpWithHistory(t *track, forHandler bool) {
	// This spares a loop that asks again and again.
	t.followed = WorthFollowing(len(s.tracks))
	h := s.history
	// Thousands of handlers would take seconds to arm. The later ones are dated as computed names are.
	if h.oldest == nil || forHandler && !t.followed {
		return
	}
	if forHandler {
		s.searchCurrent()
		if places, _ := s.watcher.Matches(t.picture); len(places) == 0 {
			return
		}
	}
	s.replay(t)
}

// replay shows new tracks of pictures every frame of the history.
func (s *Screen) replay(tracks ...*track) {
	h := s.history
	if h.watcher == nil {
		h.watcher = patterns.NewWatcher()
	}
	for _, t := range tracks {
		h.watcher.Watch(t.picture)
		defer h.watcher.Unwatch(t.picture)
	}
	f := h.rewind()
	// show takes f, which stayed on the screen until a moment.
	show := func(until time.Time, began func(*track, patterns.Match) time.Time) {
		h.watcher.Update(f)
		for _, t := range tracks {
			places, _ := h.watcher.Matches(t.picture)
			s.noteExact(t, places)
			recheck := t.observe(places, Instant{f.Captured, f.Doubt}, func(place patterns.Match) time.Time { return began(t, place) })
			// The history has no frame that changed nothing, though one of those may have shown that a place had gone.
			for !recheck.IsZero() && recheck.Before(until) {
				recheck = t.observe(places, Instant{Time: recheck}, nil)
			}
		}
	}
	began := func(t *track, place patterns.Match) time.Time { return s.dateNew(t.picture, place, false, f.Captured) }
	for _, p := range h.patches {
		show(p.at.Time, began)
		p.paint(f)
		began = func(*track, patterns.Match) time.Time { return p.began }
	}
	show(s.current.Captured, began)
}
