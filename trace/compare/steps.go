package compare

import (
	"slices"
	"time"

	"github.com/lootrig/lootrig/trace"
)

// restTime is how long after input a screen has surely caught up with it.
const restTime = 500 * time.Millisecond

// step is an operation of a script's own flow. Those of handlers come at chance moments, and are left out.
type step struct {
	trace.Entry
	took  time.Duration
	ended bool
	// seen is the last moment before the script's next input: when the step's result had most time to show.
	seen time.Duration
	// settled means that by then the script had found what it waited for, or the screen had had time to rest.
	settled bool
}

// stepKinds are the entries that steps are made from.
var stepKinds = append([]trace.Kind{trace.KindHandler, trace.KindHandled, trace.KindStep, trace.KindDone, trace.KindUndone, trace.KindMatch}, trace.Acts...)

func stepsOf(test *trace.Test, entries []trace.Entry, node string) []step {
	var steps []step
	var handlerBegan, lastAct time.Duration
	unseen, inHandler, matched := 0, false, false
	see := func(at time.Duration, upTo int) {
		for ; unseen < upTo; unseen++ {
			steps[unseen].seen, steps[unseen].settled = at, matched || at-lastAct > restTime
		}
	}
	for _, entry := range entries {
		last := len(steps) - 1
		switch {
		case entry.Node != node:
		case entry.Kind == trace.KindHandler:
			inHandler, handlerBegan = true, entry.At
		case entry.Kind == trace.KindHandled:
			if inHandler = false; last >= 0 && !steps[last].ended {
				steps[last].took -= entry.At - handlerBegan
			}
		case inHandler:
		case entry.Kind == trace.KindStep:
			steps = append(steps, step{Entry: entry})
		case (entry.Kind == trace.KindDone || entry.Kind == trace.KindUndone) && last >= 0:
			steps[last].took, steps[last].ended = max(steps[last].took+entry.At-steps[last].At, 0), true
		case entry.Kind == trace.KindMatch:
			matched = true
		case slices.Contains(trace.Acts, entry.Kind):
			see(entry.At-1, last)
			lastAct, matched = entry.At, false
		}
	}
	see(test.End, len(steps))
	return steps
}
