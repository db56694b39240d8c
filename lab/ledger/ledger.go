// Package ledger is one host's copy of the lab. It follows the journal, applies
// each event to the queue's state, and records the outcome in the history.
package ledger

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
	"github.com/lootrig/lootrig/lab/history"
	"github.com/lootrig/lootrig/lab/journal"
	"github.com/lootrig/lootrig/lab/leases"
	"github.com/lootrig/lootrig/lab/queue"
)

// snapshotEvery bounds the events that a restart must apply again.
const snapshotEvery = 1000

// Refusal is the queue's answer to an event that it did not accept.
type Refusal struct{ error }

// Refuse marks an error as one that the state of the lab is to blame for.
func Refuse(err error) error { return Refusal{err} }

func (r Refusal) Unwrap() error { return r.error }

// Ledger is safe for concurrent use.
type Ledger struct {
	journal *journal.Journal
	past    *history.Store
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

// New resumes from where a history of this journal left off or, if the events
// after that have been trimmed, from the oldest that is left.
func New(ctx context.Context, events *journal.Journal, past *history.Store, makeRoom func()) (*Ledger, error) {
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
	return &Ledger{
		journal: events, past: past, makeRoom: makeRoom, recorded: progress.Seq, snapshot: state.Seq, state: state,
		stopped: make(chan struct{}), moved: make(chan struct{}), changed: make(chan struct{}),
		asked: map[string]chan answer{}, leases: map[int64]lease{},
	}, nil
}

// Follow applies events until ctx ends or the history is damaged. When
// it returns, every lease has ended as far as this host is concerned.
func (l *Ledger) Follow(ctx context.Context) error {
	defer close(l.stopped)
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.state.Lab.Leases = nil
		l.endLeases()
	}()
	return l.journal.Follow(ctx, l.snapshot, func(entries []journal.Entry) error { return l.apply(ctx, entries) })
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

func decode(entries []journal.Entry) ([]queue.Event, error) {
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

func (l *Ledger) apply(ctx context.Context, entries []journal.Entry) error {
	events, err := decode(entries)
	if err != nil {
		return err
	}
	var changes []queue.Change
	answers := map[chan answer]answer{}
	l.mu.Lock()
	for i, entry := range entries {
		id, made, refusal := l.state.Apply(entry.Seq, entry.At, events[i])
		if entry.Seq > l.recorded {
			changes = append(changes, made...)
		}
		if asker := l.asked[entry.ID]; asker != nil {
			answers[asker] = answer{id, refusal}
			delete(l.asked, entry.ID)
		}
	}
	l.endLeases()
	l.mu.Unlock()

	if err := l.record(ctx, changes, events[len(events)-1].Leave != nil); err != nil {
		return status.Broken.Errorf("write the history: %w", err)
	}
	for asker, given := range answers {
		asker <- given
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	close(l.moved)
	l.settled, l.moved = l.state.Seq, make(chan struct{})
	if slices.ContainsFunc(events, func(e queue.Event) bool { return !e.Routine() }) {
		close(l.changed)
		l.changed = make(chan struct{})
	}
	return nil
}

// record also stores the state, now and then and when a host leaves. It waits out a full disk.
func (l *Ledger) record(ctx context.Context, changes []queue.Change, leaving bool) (err error) {
	progress := history.Progress{Journal: l.journal.ID, Seq: max(l.state.Seq, l.recorded)}
	if leaving || l.state.Seq-l.snapshot >= snapshotEvery {
		if progress.State, err = json.Marshal(l.state); err != nil {
			return err
		}
		l.snapshot = l.state.Seq
	} else if len(changes) == 0 {
		return nil
	}
	l.recorded = progress.Seq
	for try := 0; ; try++ {
		l.makeRoom()
		err = l.past.Record(progress, changes)
		if !history.NoRoom(err) || pause.For(ctx, time.Second/2) != nil {
			return err
		}
		if try == 0 {
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the history cannot be written; nothing starts until there is room")
		}
	}
}

func (l *Ledger) endLeases() {
	for id, held := range l.leases {
		if l.state.Lab.Lease(id) == nil {
			held.end(status.Broken.Mark(leases.ErrEnded))
			delete(l.leases, id)
		}
	}
}

// Ask stores an event and waits for the queue's answer: the ID of what it made,
// or a Refusal. After any other error, the event may still take effect.
func (l *Ledger) Ask(ctx context.Context, event queue.Event) (int64, error) {
	event.Version = queue.Version
	data, err := json.Marshal(event)
	if err != nil {
		return 0, err
	}
	id, answered := rand.Text(), make(chan answer, 1)
	l.mu.Lock()
	l.asked[id] = answered
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.asked, id)
	}()
	l.makeRoom()
	if err := l.journal.Append(ctx, id, data); err != nil {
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
	case <-l.stopped:
		return 0, status.Broken.Errorf("the daemon is stopping")
	}
}

// Read calls look with the state, which it must not change or keep. The channel
// is closed once a later event that is not routine has been applied and recorded.
func (l *Ledger) Read(look func(*queue.State)) (changed <-chan struct{}) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	look(l.state)
	return l.changed
}

// Settled waits until the history is past an event, or ctx ends, and returns the last event that it has.
func (l *Ledger) Settled(ctx context.Context, after int64) (seq int64) {
	for {
		var moved <-chan struct{}
		if l.Read(func(*queue.State) { seq, moved = l.settled, l.moved }); seq > after {
			return seq
		}
		select {
		case <-moved:
		case <-ctx.Done():
			return seq
		}
	}
}

// Await returns once the state satisfies a condition, or ctx ends.
func (l *Ledger) Await(ctx context.Context, holds func(*queue.State) bool) error {
	for {
		var done bool
		changed := l.Read(func(s *queue.State) { done = holds(s) })
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Lease returns a current lease and a context that ends with it, the same one
// to every caller. Values of the first caller's ctx are kept.
func (l *Ledger) Lease(ctx context.Context, id int64) (leases.Lease, context.Context, error) {
	// A lease's ID is the number of its event, which another host may have seen first.
	catchUp, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = l.Await(catchUp, func(s *queue.State) bool { return s.Seq >= id }) // if not, there is no such lease
	l.mu.Lock()
	defer l.mu.Unlock()
	current := l.state.Lab.Lease(id)
	if current == nil {
		return leases.Lease{}, nil, Refusal{leases.ErrEnded}
	}
	held, known := l.leases[id]
	if !known {
		held.Context, held.end = context.WithCancelCause(context.WithoutCancel(ctx))
		l.leases[id] = held
	}
	return *current, held.Context, nil
}
