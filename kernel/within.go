package kernel

import (
	"context"
	"time"
)

// limit is a Within that is under way.
type limit struct {
	allowed  time.Duration
	deadline time.Time
	// from is the moment before which no appearance counts, if there is one.
	from time.Time
	// reached is how far the body has got: its last deciding frame or other operation.
	reached Instant
	// handler is the one in which the Within stands; it does not bind the waits of others.
	handler *Handler
}

// Within runs body and fails unless it ends in time, counted from now, or from
// an Instant if one is given. Waits inside it end at its limit. Doubt fails.
func (n *Node) Within(ctx context.Context, allowed time.Duration, from *Instant, body func(context.Context) error) error {
	start := now()
	l := &limit{allowed: allowed, handler: n.running}
	if from != nil {
		start, l.from = *from, from.earliest()
	}
	l.deadline = start.earliest().Add(allowed)
	n.locked(func() { n.limits = append(n.limits, l) })
	err := body(ctx)
	n.locked(func() { n.limits = n.limits[:len(n.limits)-1] })
	if err != nil {
		return err
	}
	end := l.reached
	if end.Time.IsZero() {
		end = now()
	}
	if !end.latest().After(l.deadline) {
		return nil
	}
	took := end.Time.Sub(start.Time).Round(10 * time.Microsecond)
	if took <= allowed {
		return n.CannotTell("took %v, give or take %v, so it may have passed the limit of %v", took, start.Doubt+end.Doubt, allowed)
	}
	return n.Fail(nil, "took %v, over the limit of %v", took, allowed)
}

// reached records that an operation ended at a moment: for a wait, its deciding frame.
func (n *Node) reached(at Instant) {
	for _, l := range n.limits {
		if l.handler == n.running && at.latest().After(l.reached.latest()) {
			l.reached = at
		}
	}
}

func (n *Node) tightestLimit() *limit {
	var tightest *limit
	for _, l := range n.limits {
		if l.handler == n.running && (tightest == nil || l.deadline.Before(tightest.deadline)) {
			tightest = l
		}
	}
	return tightest
}

// countsFrom is the moment before which the enclosing Withins accept no appearance.
func (n *Node) countsFrom() time.Time {
	var from time.Time
	for _, l := range n.limits {
		if l.handler == n.running {
			from = later(from, l.from)
		}
	}
	return from
}
