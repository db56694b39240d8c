package kernel

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lootrig/lootrig/locate"
)

// When describes a handler.
type When struct {
	Trigger Trigger
	// Once stops the handler after its first run.
	Once bool
	// Replaces suspends the handlers of the same trigger that were armed
	// earlier, as the Events of a class do.
	Replaces bool
	// Standing marks a suite's guard: no later handler replaces it.
	Standing bool
	// OnlyInput means that all it does is send input, so it claims nothing about the screen.
	OnlyInput bool
	// Run is called on the strand.
	Run func(ctx context.Context, what Occurrence) error
}

// Occurrence is what set a handler off.
type Occurrence struct {
	// Match has the place for Appear, the last place for Disappear, the area
	// for Change and the pointer for Enter. At is always set.
	Match Match
	// On is the new state of the lamp for Led.
	On bool
	// Line is the line of the console for Prints.
	Line string
}

// Handler is an armed When.
type Handler struct {
	When
	node   *Node
	sensor sensor
	// pending is what it is queued for.
	pending Occurrence
	// spent means that it will not be queued again.
	spent bool
	// ran stays set until a Time.Await takes note.
	ran bool
	// muted means that its pattern went while it queued, so its input is dropped.
	muted bool
	// stretch is how well a screen handler has been able to watch.
	stretch *coverage
	// undecided, if set, is why it is queued: not to run, but to fail the test.
	undecided *Failure
	// overdue keeps it in the queue beyond its block, which ended inside another handler.
	overdue bool
}

// Arm arms a handler until Disarm or Drop. A pattern that is already there has
// been noticed by the time it returns.
func (n *Node) Arm(ctx context.Context, when When) (*Handler, error) {
	if err := when.Trigger.usable(n); err != nil {
		return nil, err
	}
	h := &Handler{When: when, node: n}
	n.locked(func() {
		if when.Replaces {
			n.queue = slices.DeleteFunc(n.queue, func(outer *Handler) bool { return outer.giveWay(h) })
		}
		n.handlers = append(n.handlers, h)
		if when.Trigger.onScreen {
			h.stretch = &coverage{region: when.Trigger.region, handler: h}
			if !when.Trigger.locator.IsZero() {
				h.stretch.target = n.Screen.hold(when.Trigger.locator, true)
			}
			n.Screen.watchdog.begin(h.stretch)
		}
		h.sensor = when.Trigger.arm(h)
		h.judge()
	})
	if h.sensor.ready == nil {
		return h, nil
	}
	// Video answers or breaks the rig, but a machine that is off never sets its lamps.
	patience := fixedClock(time.Second)
	if when.Trigger.onScreen {
		patience = fixedClock(slowestSearch)
	}
	ready, err := n.await(ctx, patience, h.sensor.ready)
	if err == nil && !ready && when.Trigger.onScreen {
		err = n.breakRig("video", errEndlessSearch)
	}
	if err != nil {
		n.Drop(h)
		return nil, err
	}
	return h, nil
}

// Drop disarms handlers at once, as after a failure. Dropping one twice is harmless.
func (n *Node) Drop(handlers ...*Handler) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, h := range handlers {
		if at := slices.Index(n.handlers, h); at >= 0 {
			n.handlers = slices.Delete(n.handlers, at, at+1)
			n.queue = slices.DeleteFunc(n.queue, func(queued *Handler) bool { return queued == h && !h.overdue })
			h.spent = true
			if h.sensor.stop != nil {
				h.sensor.stop()
			}
			if h.stretch != nil {
				n.Screen.watchdog.end(h.stretch)
			}
			if h.stretch != nil && h.stretch.target != nil {
				n.Screen.release(h.stretch.target)
			}
		}
	}
	n.changed()
}

func (h *Handler) judge() {
	if h.sensor.judge != nil && !h.spent {
		h.sensor.judge()
	}
	if h.stretch == nil || h.spent {
		return
	}
	h.stretch.judge(h.node.Screen)
	if h.stretch.lasting != nil && !h.OnlyInput {
		h.giveUp("", h.stretch.lasting)
	}
}

// giveUp queues the failure of a handler that cannot tell whether its event happened.
func (h *Handler) giveUp(cause string, places []locate.Place) {
	failure := explained(fmt.Sprintf("When %v cannot tell", h.Trigger), cause, places)
	failure.Undecided = true
	h.undecided, h.spent = &failure, true
	h.enqueue()
}

// replaced reports whether a later handler has taken h's place.
func (h *Handler) replaced() bool {
	inner := h.node.handlers[slices.Index(h.node.handlers, h)+1:]
	return !h.Standing && slices.ContainsFunc(inner, func(other *Handler) bool { return other.Replaces && other.Trigger.same(h.Trigger) })
}

// giveWay takes a queued h back if inner will see the same appearance in its place.
func (h *Handler) giveWay(inner *Handler) bool {
	if h.Standing || h.overdue || h.undecided != nil || !h.Trigger.same(inner.Trigger) || h.sensor.forget == nil {
		return false
	}
	h.spent = false
	h.sensor.forget()
	return true
}

// fire queues the handler. The node is locked.
func (h *Handler) fire(what Occurrence) {
	if h.spent || h.replaced() {
		return
	}
	h.pending, h.spent = what, h.Once
	h.enqueue()
}

func (h *Handler) enqueue() {
	if !slices.Contains(h.node.queue, h) {
		h.node.queue = append(h.node.queue, h)
	}
	h.node.rouse()
}

func anyHandler(*Handler) bool      { return true }
func screenHandler(h *Handler) bool { return h.Trigger.onScreen }

// interruptible reports whether a handler may start: not inside another, nor inside a pointer's move.
func (n *Node) interruptible() bool { return n.running == nil && !n.Mouse.busy }

// serve runs, in order of arrival, the chosen handlers that are queued now.
func (n *Node) serve(ctx context.Context, chosen func(*Handler) bool) error {
	waiting := 0
	n.locked(func() {
		if n.interruptible() {
			waiting = len(n.queue)
		}
	})
	for range waiting {
		if ran, err := n.runNext(ctx, chosen); err != nil {
			return &HandlerError{err}
		} else if !ran {
			break
		}
	}
	return nil
}

func (n *Node) runNext(ctx context.Context, chosen func(*Handler) bool) (ran bool, err error) {
	var h *Handler
	var what Occurrence
	var undecided *Failure
	n.locked(func() {
		at := slices.IndexFunc(n.queue, chosen)
		if at < 0 {
			return
		}
		h = n.queue[at]
		n.queue = slices.Delete(n.queue, at, at+1)
		what, undecided, h.muted, n.running = h.pending, h.undecided, false, h
		if seen := what.Match.seen; seen != nil {
			// A suite's guard leaves the appearance to the handlers that answer it.
			h.muted, seen.handled = seen.gone, seen.handled || !h.Standing || h.OnlyInput
		}
	})
	if h == nil {
		return false, nil
	}
	defer n.locked(func() { n.running, h.ran = nil, true })
	if undecided != nil {
		return true, n.fail(*undecided)
	}
	n.report(what.Match.event(EventHandler, h.Trigger.name))
	defer n.report(Event{Kind: EventHandled})
	return true, h.Run(ctx, what)
}
