// Package replica is one host's copy of the lab's state. It follows the event log, applies
// each event to the queue's state, and records the outcome in the history.
package replica

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/cluster/eventlog"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/store/history"
)

// snapshotEvery bounds the events that a restart must apply again.
const snapshotEvery = 1000

// Refusal is the queue's answer to an event that it did not accept.
type Refusal struct{ error }

// Refuse marks an error as one that the state of the lab is to blame for.
func Refuse(err error) error { return Refusal{err} }

func (r Refusal) Unwrap() error { return r.error }

// Replica is safe for concurrent use.
type Replica struct {
	events *eventlog.Log
	past   *history.Store
	// makeRoom is called before anything is written.
	makeRoom func()
	// recorded and snapshot are event numbers that only Follow uses.
	recorded, snapshot int64
	stopped            chan struct{}

	mu    sync.RWMutex
	state *queue.State
	// settled is the last event that the history has, and moved is closed when it
	// moves. So is changed, unless the events were routine.
	settled        int64
	moved, changed chan struct{}
	asked          map[string]chan answer
	leases         map[int64]lease
}

type answer struct {
	id      int64
	refusal error
}

type lease struct {
	context.Context
	end context.CancelCauseFunc
}

// New resumes from where a history of this event log left off or, if the events
// after that have been trimmed, from the oldest that is left.
func New(ctx context.Context, events *eventlog.Log, past *history.Store, makeRoom func()) (*Replica, error) {
	progress, err := past.Progress()
	if err != nil {
		return nil, err
	}
	state, err := restore(progress.State)
	if err != nil {
		return nil, err
	}
	extent, err := events.Extent(ctx)
	if err == nil && state.Seq < extent.Trimmed {
		state, err = stateAt(ctx, events, extent.Trimmed)
	}
	if err != nil {
		return nil, err
	}
	if behind := extent.Last - state.Seq; behind > 10*snapshotEvery {
		zerolog.Ctx(ctx).Info().Msgf("bringing the history up to date with %d events", behind)
	}
	return &Replica{
		events: events, past: past, makeRoom: makeRoom, recorded: progress.Seq, snapshot: state.Seq, state: state,
		stopped: make(chan struct{}), moved: make(chan struct{}), changed: make(chan struct{}),
		asked: map[string]chan answer{}, leases: map[int64]lease{},
	}, nil
}

// Follow applies events until ctx ends or the history is damaged. When
// it returns, every lease has ended as far as this host is concerned.
func (r *Replica) Follow(ctx context.Context) error {
	defer close(r.stopped)
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.state.Lab.Leases = nil
		r.endLeases()
	}()
	return r.events.Follow(ctx, r.snapshot, func(entries []eventlog.Entry) error { return r.apply(ctx, entries) })
}

// restore takes nil for the state of a new lab.
func restore(stored []byte) (*queue.State, error) {
	state := queue.NewState()
	if stored != nil {
		if err := json.Unmarshal(stored, state); err != nil {
			return nil, fmt.Errorf("the stored state of the queue is damaged: %w", err)
		}
	}
	return state, nil
}

func decode(entries []eventlog.Entry) ([]queue.Event, error) {
	events := make([]queue.Event, len(entries))
	for i, entry := range entries {
		if err := json.Unmarshal(entry.Data, &events[i]); err != nil {
			return nil, status.Broken.Errorf("event %d of the queue is damaged: %w", entry.Seq, err)
		}
		if events[i].Version > queue.Version {
			return nil, status.Broken.Errorf("another host runs a later release of loot (event version %d); update this one", events[i].Version)
		}
	}
	return events, nil
}

func (r *Replica) apply(ctx context.Context, entries []eventlog.Entry) error {
	events, err := decode(entries)
	if err != nil {
		return err
	}
	var changes []queue.Change
	answers := map[chan answer]answer{}
	r.mu.Lock()
	for i, entry := range entries {
		id, made, refusal := r.state.Apply(entry.Seq, entry.At, events[i])
		if entry.Seq > r.recorded {
			changes = append(changes, made...)
		}
		if asker := r.asked[entry.ID]; asker != nil {
			answers[asker] = answer{id, refusal}
			delete(r.asked, entry.ID)
		}
	}
	r.endLeases()
	r.mu.Unlock()

	if err := r.record(ctx, changes, events[len(events)-1].Leave != nil); err != nil {
		return status.Broken.Errorf("write the history: %w", err)
	}
	for asker, given := range answers {
		asker <- given
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.moved)
	r.settled, r.moved = r.state.Seq, make(chan struct{})
	if slices.ContainsFunc(events, func(e queue.Event) bool { return !e.Routine() }) {
		close(r.changed)
		r.changed = make(chan struct{})
	}
	return nil
}

// record also stores the state, now and then and when a host leaves. It waits out a full disk.
func (r *Replica) record(ctx context.Context, changes []queue.Change, leaving bool) (err error) {
	progress := history.Progress{EventLog: r.events.ID, Seq: max(r.state.Seq, r.recorded)}
	if leaving || r.state.Seq-r.snapshot >= snapshotEvery {
		if progress.State, err = json.Marshal(r.state); err != nil {
			return err
		}
		r.snapshot = r.state.Seq
	} else if len(changes) == 0 {
		return nil
	}
	r.recorded = progress.Seq
	for try := 0; ; try++ {
		r.makeRoom()
		err = r.past.Record(progress, changes)
		if !history.NoRoom(err) || pause.For(ctx, time.Second/2) != nil {
			return err
		}
		if try == 0 {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the history cannot be written; nothing starts until there is room")
		}
	}
}

func (r *Replica) endLeases() {
	for id, held := range r.leases {
		if r.state.Lab.Lease(id) == nil {
			held.end(status.Broken.Mark(leases.ErrEnded))
			delete(r.leases, id)
		}
	}
}

// Ask stores an event and waits for the queue's answer: the ID of what it made,
// or a Refusal. After any other error, the event may still take effect.
func (r *Replica) Ask(ctx context.Context, event queue.Event) (int64, error) {
	event.Version = queue.Version
	data, err := json.Marshal(event)
	if err != nil {
		return 0, err
	}
	id, answered := rand.Text(), make(chan answer, 1)
	r.mu.Lock()
	r.asked[id] = answered
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.asked, id)
	}()
	r.makeRoom()
	if err := r.events.Append(ctx, id, data); err != nil {
		return 0, err
	}
	select {
	case given := <-answered:
		if given.refusal != nil {
			return 0, Refusal{given.refusal}
		}
		return given.id, nil
	case <-ctx.Done():
		return 0, status.Broken.Errorf("the queue did not answer: %w", context.Cause(ctx))
	case <-r.stopped:
		return 0, status.Broken.Errorf("the daemon is stopping")
	}
}

// Read calls look with the state, which it must not change or keep. The channel
// is closed once a later event that is not routine has been applied and recorded.
func (r *Replica) Read(look func(*queue.State)) (changed <-chan struct{}) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	look(r.state)
	return r.changed
}

// Settled waits until the history is past an event, or ctx ends, and returns the last event that it has.
func (r *Replica) Settled(ctx context.Context, after int64) (seq int64) {
	for {
		var moved <-chan struct{}
		if r.Read(func(*queue.State) { seq, moved = r.settled, r.moved }); seq > after {
			return seq
		}
		if pause.Until(ctx, moved) != nil {
			return seq
		}
	}
}

// Await returns once the state satisfies a condition, or ctx ends.
func (r *Replica) Await(ctx context.Context, holds func(*queue.State) bool) error {
	for {
		var done bool
		changed := r.Read(func(s *queue.State) { done = holds(s) })
		if done {
			return nil
		}
		if err := pause.Until(ctx, changed); err != nil {
			return err
		}
	}
}

// Lease returns a current lease and a context that ends with it, the same one
// to every caller. Values of the first caller's ctx are kept.
func (r *Replica) Lease(ctx context.Context, id int64) (leases.Lease, context.Context, error) {
	// A lease's ID is the number of its event, which another host may have seen first.
	catchUp, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = r.Await(catchUp, func(s *queue.State) bool { return s.Seq >= id }) // if not, there is no such lease
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.state.Lab.Lease(id)
	if current == nil {
		return leases.Lease{}, nil, Refusal{leases.ErrEnded}
	}
	held, known := r.leases[id]
	if !known {
		held.Context, held.end = context.WithCancelCause(context.WithoutCancel(ctx))
		r.leases[id] = held
	}
	return *current, held.Context, nil
}
