package trace

import (
	"image"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/motion"
	"github.com/lootrig/lootrig/kernel"
)

// Sustained motion is filmed at two whole 1080p pictures a second, or fewer if they come to more than lossyRate bytes.
// The changes of a user interface come in bursts, which may use several seconds' worth at once.
const (
	pixelRate    = 4 << 20
	lossyRate    = 160 << 10
	burst        = 4 * time.Second
	shortestHold = 100 * time.Millisecond
	// A screen that has not moved for restTime is at rest, and is recorded exactly.
	restTime = 300 * time.Millisecond
)

// Camera is the kernel.Observer that records one node.
type Camera struct {
	writer *Writer
	node   string
	test   atomic.Int64
	// matched is when the script last found something, on a picture that must not be thinned away.
	matched atomic.Pointer[time.Time]
	// looked means that the picture has answered some other question.
	looked atomic.Bool
	// overdrawn is the time that lossy records turned out to cost beyond what was paid for their pixels.
	overdrawn atomic.Int64
	// hands is used only by the strand.
	hands Hands

	mu       sync.Mutex
	detector motion.Detector
	state    filmState
	// paidAt is when what has been recorded so far will have been within the budget.
	paidAt time.Time
	// held is the latest frame, if it came over budget or while the disk was behind, or the film does not have it exactly.
	// waiting means that it has changes that were not recorded at all, and heldSince is when the first of those came.
	held      *frame.Frame
	waiting   bool
	heldSince time.Time
	mirror    frame.Mirror
	alarm     *time.Timer
	// dark means that the last frame recorded had no signal, and suspect that it may have had none.
	dark, suspect bool
}

// Camera starts recording a node.
func (w *Writer) Camera(node string) *Camera { return &Camera{writer: w, node: node} }

// Begin says which test the node's events belong to from now on.
func (c *Camera) Begin(test int) { c.test.Store(int64(test)) }

// Event records what the kernel reports.
func (c *Camera) Event(e kernel.Event) {
	if e.Kind == kernel.EventLook {
		c.looked.Store(true)
		return
	}
	entry := Entry{Kind: Kind(e.Kind), Node: c.node, Test: int(c.test.Load()), Text: e.Text, Point: e.Point, Rect: e.Match.Rect, Engine: e.Match.Engine}
	if e.Kind == kernel.EventReport {
		for _, act := range c.hands.Acts(e.Report) {
			entry.Kind, entry.Text, entry.Point = KindAct, act.Name, act.Position
			c.writer.Add(e.Time, entry)
		}
		return
	}
	if e.Kind == kernel.EventMatch || e.Kind == kernel.EventHandler {
		c.matched.Store(new(e.Time))
	}
	if e.Pattern != nil {
		entry.Pattern = e.Pattern.Name()
		c.writer.AddPattern(e.Pattern)
	}
	c.writer.Add(e.Time, entry)
}

// Frame records what really changed, leaving out a grabber's noise.
func (c *Camera) Frame(f *frame.Frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := c.matched.Load(); at != nil && f.Captured.After(*at) && c.matched.CompareAndSwap(at, nil) && !c.writer.behind(stalledLimit) {
		c.release(true)
	}
	// A script may look in a loop, and patterns may come and go in every frame of a scrolling log, so these have a limit.
	affordable := c.debt() < burst && !c.writer.behind(stalledLimit)
	if c.looked.Swap(false) && affordable && !c.state.exact() {
		c.release(true)
	}
	decisive := f.Decisive && affordable
	switch {
	case f.Signal && f.Picture == nil || !f.Signal && c.dark:
	case !f.Signal || c.held != nil && c.held.Size != f.Size:
		c.release(true)
		c.record(f, true)
	case !decisive && (c.waiting || c.debt() > 0 || c.writer.behind(backlogLimit)):
		c.hold(f)
	case c.held != nil:
		c.hold(f)
		c.release(decisive)
	default:
		c.record(f, decisive)
		if !c.state.exact() {
			c.copy(f)
			c.awaitRest()
		}
	}
}

// debt is how long it is until the budget allows another frame.
func (c *Camera) debt() time.Duration {
	c.paidAt = c.paidAt.Add(time.Duration(c.overdrawn.Swap(0)))
	return time.Until(c.paidAt)
}

// hold keeps f, in place of any frame held before it, until the budget allows another.
func (c *Camera) hold(f *frame.Frame) {
	c.copy(f)
	c.state.postpone(f)
	if !c.waiting && (len(f.Changed) > 0 || f.Suspect != c.suspect || c.state.exact()) {
		c.waiting, c.heldSince = true, time.Now()
		c.setAlarm(max(c.debt(), shortestHold))
	}
}

func (c *Camera) copy(f *frame.Frame) {
	latest := *f
	if c.held == nil {
		latest.Changed = []image.Rectangle{f.Bounds()}
	}
	c.held, c.dark = c.mirror.Apply(&latest), false
}

// awaitRest keeps the held frame, which has been recorded with loss, in case it is the last.
func (c *Camera) awaitRest() {
	c.waiting = false
	c.setAlarm(restTime)
}

func (c *Camera) setAlarm(after time.Duration) {
	if c.alarm == nil {
		c.alarm = time.AfterFunc(after, c.ring)
	}
	c.alarm.Reset(after)
}

func (c *Camera) ring() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if wait := c.debt(); c.waiting && wait > 0 {
		c.setAlarm(wait)
	} else {
		c.release(!c.waiting)
	}
}

// Flush records, exactly, the frame that is being held back, if there is one.
func (c *Camera) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.release(true)
}

func (c *Camera) release(exactly bool) {
	if c.held == nil {
		return
	}
	c.alarm.Stop()
	c.held.Changed = c.state.takePostponed()
	c.record(c.held, exactly)
	if !c.state.exact() {
		c.awaitRest()
	} else {
		c.held, c.waiting, c.mirror = nil, false, frame.Mirror{}
	}
}

func (c *Camera) record(f *frame.Frame, exactly bool) {
	c.detector.Update(f)
	patch, now := *f, time.Now()
	// Where much of a change is real, the rest is its faint parts, not noise.
	if moved := c.detector.Changed(); motion.Area(moved)*8 < motion.Area(f.Changed) || motion.Area(moved) > motion.Area(f.Changed) {
		patch.Changed = moved
	}
	since := now
	if c.waiting {
		since = c.heldSince
	}
	var moving []image.Rectangle
	patch.Changed, moving = c.state.split(&patch, since.Add(-restTime), exactly)
	if c.dark = !f.Signal; f.Signal && len(patch.Changed)+len(moving) == 0 && f.Suspect == c.suspect {
		return
	}
	c.suspect = f.Suspect
	if rested := now.Add(-burst); c.paidAt.Before(rested) {
		c.paidAt = rested
	}
	c.paidAt = c.paidAt.Add(timeFor(motion.Area(patch.Changed)+motion.Area(moving), pixelRate))
	data := appendPatch(nil, c.node, f.Captured.Sub(c.writer.started), &patch)
	if len(moving) == 0 {
		c.writer.append(recordFrame, data)
		return
	}
	rest := newLossy(f.Picture, moving)
	c.writer.appendLate(recordFrame, len(data)+3*len(rest.picture.Y), func() []byte {
		whole := rest.appendTo(data)
		c.overdrawn.Add(int64(max(timeFor(len(whole)-len(data), lossyRate)-timeFor(motion.Area(moving), pixelRate), 0)))
		return whole
	})
}

func timeFor(amount, rate int) time.Duration {
	return time.Duration(amount) * time.Second / time.Duration(rate)
}
