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

// Sustained motion is filmed at two whole 1080p pictures a second. The changes of
// a user interface come in bursts, which may use several seconds' worth at once.
const (
	pixelRate    = 4 << 20
	burst        = 4 * time.Second
	shortestHold = 100 * time.Millisecond
)

// Camera is the kernel.Observer that records one node.
type Camera struct {
	writer *Writer
	node   string
	test   atomic.Int64
	// matched is when the script last found something, on a picture that must not be thinned away.
	matched atomic.Pointer[time.Time]
	// hands is used only by the strand.
	hands Hands

	mu       sync.Mutex
	detector motion.Detector
	// paidAt is when the pixels recorded so far will have been within the budget.
	paidAt time.Time
	// held is the latest frame that came over budget, or while the disk was behind.
	held   *frame.Frame
	mirror frame.Mirror
	alarm  *time.Timer
	// dark means that the last frame recorded had no signal, and suspect that it may have had none.
	dark, suspect bool
}

// Camera starts recording a node.
func (w *Writer) Camera(node string) *Camera { return &Camera{writer: w, node: node} }

// Begin says which test the node's events belong to from now on.
func (c *Camera) Begin(test int) { c.test.Store(int64(test)) }

// Event records what the kernel reports.
func (c *Camera) Event(e kernel.Event) {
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
	}
	c.writer.Add(e.Time, entry)
}

// Frame records what really changed, leaving out a grabber's noise.
func (c *Camera) Frame(f *frame.Frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := c.matched.Load(); at != nil && f.Captured.After(*at) && c.matched.CompareAndSwap(at, nil) && !c.writer.behind(stalledLimit) {
		c.release()
	}
	switch {
	case f.Signal && f.Picture == nil || !f.Signal && c.dark:
	case !f.Signal || c.held != nil && c.held.Size != f.Size:
		c.release()
		c.record(f)
	case c.held == nil && !time.Now().Before(c.paidAt) && !c.writer.behind(backlogLimit):
		c.record(f)
	default:
		c.hold(f)
	}
}

// hold keeps f, in place of any frame held before it, until the budget allows another.
func (c *Camera) hold(f *frame.Frame) {
	latest := *f
	if c.held == nil {
		latest.Changed = []image.Rectangle{f.Bounds()}
		c.alarm = time.AfterFunc(max(time.Until(c.paidAt), shortestHold), c.Flush)
	}
	c.held, c.dark = c.mirror.Apply(&latest), false
}

// Flush records the frame that is being held back, if there is one.
func (c *Camera) Flush() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.release()
}

func (c *Camera) release() {
	if c.held != nil {
		c.alarm.Stop()
		c.held.Changed = []image.Rectangle{c.held.Bounds()}
		c.record(c.held)
		c.held = nil
	}
}

func (c *Camera) record(f *frame.Frame) {
	c.detector.Update(f)
	patch := *f
	// Where much of a change is real, the rest is its faint parts, not noise.
	if moved := c.detector.Changed(); motion.Area(moved)*8 < motion.Area(f.Changed) || motion.Area(moved) > motion.Area(f.Changed) {
		patch.Changed = moved
	}
	if c.dark = !f.Signal; f.Signal && len(patch.Changed) == 0 && f.Suspect == c.suspect {
		return
	}
	c.suspect = f.Suspect
	if rested := time.Now().Add(-burst); c.paidAt.Before(rested) {
		c.paidAt = rested
	}
	c.paidAt = c.paidAt.Add(time.Duration(motion.Area(patch.Changed)) * time.Second / pixelRate)
	c.writer.append(recordFrame, appendPatch(nil, c.node, f.Captured.Sub(c.writer.started), &patch))
}
