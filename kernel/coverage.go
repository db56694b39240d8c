package kernel

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/locate"
)

const (
	// heartbeat is how often a source that sends only changes must show that it is alive.
	heartbeat = 250 * time.Millisecond
	// longestLapse is how much of a stretch may go unjudged at a time.
	longestLapse = time.Second
	// longestDoubt lets a word be half drawn, or fade in.
	longestDoubt = 500 * time.Millisecond
)

var (
	errSkipped = errors.New("a second of frames was skipped while the screen was being watched; the host is overloaded, or the link stalled")
	errUnread  = errors.New("a second of pictures went unread while the screen was being watched for words; the host is overloaded, or the link is too slow")
)

// coverage is how well a stretch of time was watched. A handler, a Has with a timeout and
// a WaitStill each make a claim about one. All of this file needs the node locked.
type coverage struct {
	// target, or else region, is what is watched.
	target *target
	region image.Rectangle
	// handler is the one that makes the claim, if one does.
	handler *Handler
	// moot, if set, reports that doubt would change nothing at present.
	moot func(view) bool

	// since is the start. No picture older than from counts, since the machine may have been off by then.
	since, from time.Time
	// power is the last power operation before it.
	power time.Time
	// blind says why no picture has been judged yet.
	blind string
	// lapse is why some of the stretch went unjudged, last at lapsedAt.
	lapse    error
	lapsedAt time.Time
	// doubtSince is when the present doubt began. lasting has the places of one that lasted.
	doubtSince time.Time
	lasting    []locate.Place
}

// watchdog keeps the coverages up to date.
type watchdog struct {
	screen    *Screen
	coverages []*coverage
	// beat is the moment for which a frame was last asked, and patience how far apart two frames may be.
	beat     time.Time
	patience time.Duration
	// skipped is how much of the latest unbroken run of skipping went unseen.
	skipped time.Duration
	// outageEnded is the last frame that came after a lapse, whether or not any claim was spoilt.
	outageEnded time.Time
}

func (w *watchdog) begin(c *coverage) {
	n := w.screen.node
	c.since, c.power, c.blind = time.Now(), n.lastPower, "no picture came"
	if !n.powerDone.IsZero() {
		c.from = n.powerDone.Add(n.lag())
	}
	if c.target != nil && c.target.alike != nil && c.handler != nil {
		c.target.alike.notBefore = time.Time{} // what shows meanwhile may not last
	}
	w.coverages = append(w.coverages, c)
	w.prompt()
	c.judge(w.screen)
}

func (w *watchdog) end(c *coverage) {
	w.coverages = slices.DeleteFunc(w.coverages, func(other *coverage) bool { return other == c })
}

func (w *watchdog) prompt() {
	s := w.screen
	w.patience = longestLapse + heartbeat + s.node.lag()
	if !w.beat.After(s.stamp().earliest()) {
		w.beat = time.Now().Add(heartbeat)
		s.prompts.need(w.beat)
	}
}

// reading reports whether a claim rests on scenes.
func (w *watchdog) reading() bool {
	return slices.ContainsFunc(w.coverages, func(c *coverage) bool { return c.reads(w.screen) })
}

// guarding reports whether a claim rests on something's being absent.
func (w *watchdog) guarding() bool {
	return slices.ContainsFunc(w.coverages, func(c *coverage) bool { return c.target != nil && (c.handler == nil || !c.handler.OnlyInput) })
}

func (c *coverage) reads(s *Screen) bool {
	return c.target != nil && s.answering(c.target).picture == nil
}

func (c *coverage) live() bool { return c.handler == nil || !c.handler.spent }

// arrived judges the time between the current frame and the one before it.
func (w *watchdog) arrived(previous time.Time) {
	// A source that sends only changes may have been idle for most of the gap.
	const longestFrame = 200 * time.Millisecond
	s := w.screen
	count := time.Duration(s.current.Skipped)
	if previous.Before(s.node.stillUntil) {
		previous, count = s.node.stillUntil, 0
	}
	s.node.counts.SkippedFrames += int(count)
	unseen := count * min(s.current.Captured.Sub(previous)/(count+1), longestFrame)
	if power := s.node.lastPower; s.frames == 1 && !power.IsZero() {
		unseen = s.current.Captured.Sub(power) // a whole restart may have passed
	}
	if unseen >= longestLapse {
		w.outageEnded = s.current.Captured
	}
	first := slices.IndexFunc(w.coverages, (*coverage).live)
	w.skipped += unseen
	if count == 0 || first < 0 {
		w.skipped = 0
	}
	if first < 0 {
		return
	}
	if w.skipped >= longestLapse {
		w.lapse(errSkipped, false)
	}
	for _, c := range w.coverages[first:] {
		gap := s.current.Captured.Sub(later(previous, c.since))
		if gap <= w.patience || s.frames == 1 {
			break // the later ones began later
		}
		c.lapsed(s, fmt.Errorf("no frame came for %v while the screen was being watched; the link stalled, or the host is overloaded", gap.Round(100*time.Millisecond)))
	}
	w.prompt()
}

// lapse spoils every stretch, or only those that claim something of scenes.
func (w *watchdog) lapse(cause error, ofScenes bool) {
	for _, c := range w.coverages {
		if !ofScenes || c.reads(w.screen) && (c.handler == nil || !c.handler.OnlyInput) {
			c.lapsed(w.screen, cause)
		}
	}
}

func (c *coverage) lapsed(s *Screen, cause error) {
	c.lapse, c.lapsedAt = cause, s.current.Captured
	if c.handler != nil && c.live() {
		_ = s.node.breakRig("video", cause) // the strand finds it there
	}
}

// judge is called whenever the node's state has changed.
func (c *coverage) judge(s *Screen) {
	// What seems left over from before a power operation may have gone and come back while the video was interrupted.
	interrupted := c.target != nil && !c.power.IsZero() && s.watchdog.outageEnded.After(c.power)
	if c.blind == "" && !c.reads(s) && !interrupted || !c.live() {
		return
	}
	v, judged := view{unseen: s.blindness(c.region)}, s.judged()
	if c.target != nil {
		v, judged = s.view(c.target), s.judged(c.target)
	}
	for _, a := range v.seen {
		if interrupted && a.showing() && a.began.Before(c.power) {
			v.perhaps = append(slices.Clip(v.perhaps), locate.Place{Match: a.Match, Verdict: locate.Perhaps, Cause: "perhaps left over from before the power operation"})
		}
	}
	if c.blind != "" && !judged.Before(c.from) {
		c.blind = v.unseen
	}
	switch {
	case len(v.perhaps) == 0 || c.moot != nil && c.moot(v):
		c.doubtSince = time.Time{}
	case c.doubtSince.IsZero():
		c.doubtSince = later(judged, c.since)
	case judged.Sub(c.doubtSince) >= longestDoubt && c.lasting == nil:
		c.lasting = v.perhaps
	}
}
