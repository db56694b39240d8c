package kernel

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/scene"
)

const (
	// Reading keeps to its share of a core only once it has used up readingBurst.
	readingBurst = time.Second
	// A picture that showed for shortestShowing is kept until it has been read, if fewer than mostKept are waiting.
	shortestShowing, mostKept = 25 * time.Millisecond, 2
)

// reader decides which pictures are read for the locators that need a scene.
// They are all answered together, beside the frame path. Its methods need the node locked.
type reader struct {
	screen *Screen
	tracks []*track
	kick   chan struct{}
	deafen func()
	// kept are pictures that have left the screen, in order.
	kept []*reading
	// latest is the last scene made, and current says that no pixel has changed since.
	latest  *scene.Scene
	current bool
	// changes counts the frames that changed a pixel.
	changes int

	// spots are the changes of the frame that is arriving.
	spots []image.Rectangle
	// movedAt is the last change that was not a caret's.
	movedAt time.Time
	// unread covers the changes that no reading has taken, of which the last was at changedAt.
	// lostSince is when the first of them showed that was drawn over.
	unread               image.Rectangle
	changedAt, lostSince time.Time
	// restless is what the last reading was for. While nothing else changes, the next waits until restUntil.
	restless  image.Rectangle
	restUntil time.Time
}

func (r *reader) add(t *track) {
	if len(r.tracks) == 0 {
		r.deafen = r.screen.movement.listen(func(c change) {
			r.spots = append(r.spots, c.Rect)
			if !c.blink {
				r.movedAt = later(r.movedAt, c.at.Time)
			}
		})
	}
	t.stale, t.reach = true, t.locator.Reach()
	r.tracks, r.restless = append(r.tracks, t), image.Rectangle{}
}

func (r *reader) remove(t *track) {
	r.tracks = slices.DeleteFunc(r.tracks, func(other *track) bool { return other == t })
	if len(r.tracks) == 0 {
		r.deafen()
		r.unread, r.lostSince = image.Rectangle{}, time.Time{}
	}
}

// keep is called before next replaces the current frame, and saves that if it would go unread.
func (r *reader) keep(next *frame.Frame) {
	s := r.screen
	if r.unread.Empty() || s.current.Picture == nil || !s.watchdog.reading() {
		return
	}
	// The last picture of a mode may be the one that says why the machine restarted.
	last := next.Size != s.current.Size && len(r.kept) < 2*mostKept
	brief := len(r.kept) < mostKept && r.due() && next.Captured.Sub(r.changedAt) >= shortestShowing && slices.ContainsFunc(next.Changed, r.unread.Overlaps)
	if last || brief {
		r.kept = append(r.kept, r.take())
		r.wake()
	}
}

// arrived notes what the current frame has changed. A caret counts, since it may be a minus sign.
func (r *reader) arrived() {
	s, spots := r.screen, r.spots
	defer func() { r.spots = spots[:0] }()
	if !s.current.Signal || len(s.current.Changed) > 0 {
		r.current, r.changes = false, r.changes+1
	}
	if motion.Sparse(s.current) || len(r.tracks) == 0 {
		spots = append(spots, s.current.Changed...) // no noise, however faint
	}
	s.noteUnderPointer(spots)
	earlier, previous := r.unread, r.changedAt
	for _, spot := range spots {
		if slices.ContainsFunc(r.tracks, func(t *track) bool { return t.dependsOn(spot) && !s.dormant(t) }) {
			r.unread, r.changedAt = r.unread.Union(spot), s.current.Captured
			if spot.Overlaps(earlier) && r.lostSince.IsZero() {
				r.lostSince = previous
			}
		}
	}
	for _, t := range r.tracks {
		if !t.stale && slices.ContainsFunc(spots, t.dependsOn) {
			t.stale, t.staleSince = true, s.current.Captured
		}
	}
	if !r.lostSince.IsZero() && r.changedAt.Sub(r.lostSince) >= longestLapse {
		s.watchdog.lapse(errUnread, true)
	}
}

// carryOver applies a track's last answer to an unchanged picture, or has the picture read.
func (r *reader) carryOver(t *track) {
	s := r.screen
	t.stale = t.stale || !t.sighted
	switch {
	case !t.stale:
		t.frame = s.frames
		s.prompts.need(t.observe(t.sure, s.stamp(), nil))
	case s.dormant(t):
		s.prompts.need(t.notBefore)
	case r.due():
		r.wake()
	default:
		s.prompts.need(r.restUntil)
	}
}

// due is false while the reader rests from a film or a scrolling log. News elsewhere, or input, ends a rest.
func (r *reader) due() bool {
	const reach = 2 * frame.Tile
	now := time.Now()
	return !now.Before(r.restUntil) || r.restless.Empty() || !r.unread.In(r.restless.Inset(-reach)) || now.Sub(r.screen.node.lastInput) < readingBurst
}

// spent accounts for the time that a reading took.
func (r *reader) spent(d time.Duration) {
	now := time.Now()
	r.restUntil = sooner(later(r.restUntil, now.Add(-scene.RestShare*readingBurst)).Add(scene.RestShare*d), now.Add(scene.LongestRest))
}

func (r *reader) wake() {
	select {
	case r.kick <- struct{}{}:
	default:
	}
}

// next returns what to read now, or nil.
func (r *reader) next() (job *reading) {
	if len(r.kept) > 0 {
		job, r.kept = r.kept[0], slices.Clone(r.kept[1:])
	} else if r.screen.current.Signal && r.due() && slices.ContainsFunc(r.tracks, r.wants) {
		job = r.take()
	}
	return job
}

func (r *reader) wants(t *track) bool {
	return (t.stale || t.mode != r.screen.modes) && !r.screen.dormant(t)
}

// take makes a reading of the current frame, for the tracks that it may have changed.
func (r *reader) take() *reading {
	s, started := r.screen, time.Now()
	job := &reading{on: r.scene(), at: s.stamp(), mode: s.modes, modeSince: s.pictureSince}
	job.copying = time.Since(started)
	for _, t := range r.tracks {
		if r.wants(t) {
			job.tracks, job.began = append(job.tracks, t), append(job.began, later(s.pictureSince, t.staleSince))
			t.stale = false
			t.readings++
		}
	}
	r.restless, r.unread, r.lostSince = r.unread, image.Rectangle{}, time.Time{}
	return job
}

// scene is that of the current frame, or nil if the frame has no pixels.
func (r *reader) scene() *scene.Scene {
	picture := r.screen.current.Picture
	if picture == nil {
		return nil
	}
	if !r.current {
		r.latest, r.current = scene.OfCopy(picture, r.latest), true
	}
	return r.latest
}
