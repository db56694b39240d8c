package kernel

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Time is a node's clock.
type Time struct{ node *Node }

// Now returns the present moment.
func (t *Time) Now() Instant { return now() }

// Sleep lets d pass, running handlers meanwhile.
func (t *Time) Sleep(ctx context.Context, d time.Duration) error {
	_, err := t.node.await(ctx, fixedClock(d), never)
	t.node.reached(now())
	return err
}

// Await waits until one of the armed handlers, other than a suite's guards, has run. Each run ends one Await.
func (t *Time) Await(ctx context.Context, timeout time.Duration) error {
	n := t.node
	var waited []*Handler
	ran := func() bool {
		waited = slices.DeleteFunc(append(waited[:0], n.handlers...), func(h *Handler) bool { return h.Standing })
		return slices.ContainsFunc(waited, func(h *Handler) bool { return h.ran })
	}
	clock := n.startClock(timeout)
	ok, err := n.await(ctx, clock, ran)
	if err != nil {
		return err
	}
	var targets []*target
	for _, h := range slices.Backward(waited) {
		if h.stretch != nil && h.stretch.target != nil {
			targets = append(targets, h.stretch.target)
		}
	}
	if !ok && len(targets) > 0 {
		// A stalled link must not pass for a machine that showed nothing.
		if err := n.Screen.catchUp(ctx, targets, func() bool { ok = ran(); return ok }); err != nil {
			return err
		}
	}
	if !ok {
		return n.fail(Failure{Message: "no handler ran " + clock.String()}, targets...)
	}
	t.ForgetRuns()
	n.reached(now())
	return nil
}

// ForgetRuns makes the next Await wait for a run that has not happened yet.
func (t *Time) ForgetRuns() {
	t.node.locked(func() {
		for _, h := range t.node.handlers {
			h.ran = false
		}
	})
}

// Timer is a countdown that any node may watch.
type Timer struct {
	number   int64
	duration time.Duration

	mu       sync.Mutex
	started  time.Time
	stopped  time.Time
	alarm    *time.Timer
	handlers []*Handler
}

var timersMade atomic.Int64

// Timer starts a countdown of d.
func (t *Time) Timer(d time.Duration) *Timer {
	timer := &Timer{number: timersMade.Add(1), duration: d, started: time.Now()}
	timer.locked(func() { timer.alarm = time.AfterFunc(d, timer.ring) })
	return timer
}

// Elapsed is how long the timer has run.
func (t *Timer) Elapsed() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.elapsed()
}

// Remaining is how long it has still to run.
func (t *Timer) Remaining() time.Duration { return max(t.duration-t.Elapsed(), 0) }

// Expired reports whether it has run out.
func (t *Timer) Expired() bool { return t.Remaining() == 0 }

// Restart begins the countdown again.
func (t *Timer) Restart() {
	t.locked(func() {
		t.started, t.stopped = time.Now(), time.Time{}
		t.alarm.Reset(t.duration)
	})
}

// Stop halts the timer where it is.
func (t *Timer) Stop() {
	t.locked(func() {
		t.stopped = sooner(t.stopped, time.Now())
		t.alarm.Stop()
	})
}

func (t *Timer) elapsed() time.Duration { return sooner(t.stopped, time.Now()).Sub(t.started) }

func (t *Timer) subscribe(h *Handler) (expired bool) {
	t.locked(func() {
		t.handlers = append(t.handlers, h)
		expired = t.elapsed() >= t.duration
	})
	return expired
}

func (t *Timer) ring() {
	var handlers []*Handler
	t.locked(func() { handlers = slices.Clone(t.handlers) })
	for _, h := range handlers {
		h.ring()
	}
}

func (t *Timer) locked(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}
