package replica

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/lootrig/lootrig/lab/cluster/eventlog"
	"github.com/lootrig/lootrig/lab/queue"
)

// trimShare of the quota goes at a time, since no test starts while the history deletes it.
const trimShare = 200

var errEnough = errors.New("enough")

// Trim brings the event log within a quota of bytes by deleting its oldest
// events. Every host's history then forgets the runs that began in them.
func (r *Replica) Trim(ctx context.Context, by string, quota int64) error {
	for {
		extent, err := r.events.Extent(ctx)
		if err != nil || extent.Bytes <= quota {
			return err
		}
		// Each step stores an event, which in a tiny quota could outweigh the step.
		state, forget, err := r.replay(ctx, extent, max(quota/trimShare, 4<<10))
		if err != nil {
			return err
		}
		checkpoint, err := json.Marshal(state)
		if err != nil {
			return err
		}
		if _, err := r.Ask(ctx, queue.Event{By: by, Forget: &forget}); err != nil {
			return err
		}
		if err := r.events.Trim(ctx, state.Seq, checkpoint); err != nil {
			return err
		}
	}
}

// replay returns the state after so many bytes of the oldest events, and what goes with them.
func (r *Replica) replay(ctx context.Context, extent eventlog.Extent, bytes int64) (state *queue.State, forget queue.Forget, err error) {
	if state, err = stateAt(ctx, r.events, extent.Trimmed); err != nil {
		return nil, forget, err
	}
	err = r.events.Follow(ctx, extent.Trimmed, func(entries []eventlog.Entry) error {
		events, err := decode(entries)
		for i, event := range events {
			_, _, _ = state.Apply(entries[i].Seq, entries[i].At, event) // it was answered long ago
			if bytes -= entries[i].Size(); bytes <= 0 || state.Seq == extent.Last {
				forget = queue.Forget{Run: state.LastRun, Before: entries[i].At}
				return errEnough
			}
		}
		return err
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return state, forget, err
}

// stateAt returns the state that the trimmed events left.
func stateAt(ctx context.Context, events *eventlog.Log, trimmed int64) (*queue.State, error) {
	if trimmed == 0 {
		return queue.NewState(), nil
	}
	checkpoint, err := events.Checkpoint(ctx, trimmed)
	if err != nil {
		return nil, err
	}
	return restore(checkpoint)
}
