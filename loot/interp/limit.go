package interp

import (
	"cmp"
	"context"
	"time"

	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/internal/status"
)

// memoryShare is for a script's values by default, and as much again for each node, whose pictures are on the same heap.
const memoryShare = 256 << 20

// limit returns the context of one call, which ends if the call takes too much memory.
func (in *Interpreter) limit(parent context.Context) (ctx context.Context, lift func()) {
	ctx, stop := context.WithCancelCause(parent)
	most := cmp.Or(in.env.Memory, memoryShare*int64(1+len(in.env.Nodes)))
	liftMemory := heap.Limit(most, func() {
		stop(status.Wrong.Errorf("the script has taken more than the limit of %d MiB of memory; does a list, a String or a chain of objects grow without end?", most>>20))
	})
	returned, unwatch := make(chan struct{}), func() bool { return false }
	if in.env.Stuck != nil {
		unwatch = context.AfterFunc(ctx, func() {
			if in.keepsTurn(returned) {
				in.env.Stuck(context.Cause(ctx))
			}
		})
	}
	return ctx, func() {
		unwatch()
		close(returned)
		liftMemory()
		stop(nil)
	}
}

// keepsTurn reports whether, before the call has returned, a strand keeps the turn for a second.
// It counts short waits, so that one stall of the whole process is not taken for that.
func (in *Interpreter) keepsTurn(returned <-chan struct{}) bool {
	const wait, mostWaits = 100 * time.Millisecond, 10
	for waits := 0; waits < mostWaits; {
		select {
		case <-returned:
			return false
		case in.turn <- struct{}{}:
			in.give()
			waits = 0
			time.Sleep(wait)
		case <-time.After(wait):
			waits++
		}
	}
	return true
}
