package kernel

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/power"
)

// Prints fires for each time that a phrase comes on the console, starting with the output that no wait has read.
// Waits do not take output away from it. Losing the console, even for a moment, breaks the rig, as the handler could no longer tell.
func Prints(phrase Phrase) Trigger {
	name := "Console.Appear(" + phrase.name + ")"
	check := func(n *Node) error {
		if n.devices.Console == nil {
			return lacking("a serial console")
		}
		return nil
	}
	return Trigger{name: name, onConsole: true, check: check, arm: func(h *Handler) sensor {
		c := h.node.Console
		search := &consoleSearch{phrases: []Phrase{phrase}, from: max(c.unread, c.handled[name])}
		c.searches[search] = true
		// A line that is down already counts as a gap too.
		gaps, down := c.gaps, c.lost
		judge := func() {
			for _, groups := c.next(search); groups != nil; _, groups = c.next(search) {
				search.from, c.handled[name] = max(groups[1], groups[0]+1), groups[1]
				h.fire(Occurrence{Match: Match{At: Instant{Time: c.heard}}, Line: c.lineAround(groups[0], groups[1])})
			}
			// The last words before a loss are answered first.
			if (down != nil || c.gaps > gaps) && !h.spent && !slices.Contains(h.node.queue, h) {
				_ = h.node.breakRig("console", cmp.Or(c.gap, down, power.ErrReconnecting))
			}
		}
		return sensor{judge: judge, stop: func() { delete(c.searches, search) }}
	}}
}

// lineAround returns the line of a match, as far as it has come. The node is locked.
func (c *Console) lineAround(from, to int) string {
	before := max(from-echoContext, c.text.Start())
	from = before + strings.LastIndexAny(c.text.Slice(before, from), "\r\n") + 1
	rest := c.text.Slice(to-1, to+echoContext)
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		rest = rest[:end]
	}
	return c.masked(from, to-1+len(rest), true)
}

// conclude lets guards hear the output that is still on its way when their block ends.
func (c *Console) conclude(ctx context.Context, handlers []*Handler) error {
	// A machine that prints without a pause is given no longer.
	const longest = time.Second
	n := c.node
	for deadline := time.Now().Add(longest); ; {
		var quietAt time.Time
		n.locked(func() {
			n.changed()
			if slices.ContainsFunc(handlers, func(h *Handler) bool { return h.Trigger.onConsole && !h.OnlyInput && !h.spent }) {
				quietAt = slices.MaxFunc([]time.Time{c.heard, c.written, n.lastInput}, time.Time.Compare).Add(consoleQuiet)
			}
		})
		remaining := min(time.Until(quietAt), time.Until(deadline))
		if remaining <= 0 {
			return n.Err()
		}
		if _, err := n.await(ctx, fixedClock(remaining), never); err != nil {
			return err
		}
	}
}
