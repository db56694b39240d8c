package liveview

import (
	"context"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/pause"
)

// Source is a screen that can be watched. Equal ones show the same.
type Source interface {
	Watch(ctx context.Context, deliver func(*frame.Frame)) error
}

// Broadcasts encodes each screen once for all of its viewers. The zero value is ready, and it is safe for concurrent use.
type Broadcasts struct {
	mu   sync.Mutex
	open map[channel]*broadcast
}

type channel struct {
	source Source
	width  int
}

type broadcast struct {
	// viewers is guarded by the mutex of Broadcasts.
	viewers int
	stop    context.CancelFunc
	ended   chan struct{}

	mu      sync.Mutex
	encoder encoder
	// changed is closed by the next version.
	changed chan struct{}
	// spent is the processor's time that viewers have taken since the last version.
	spent time.Duration
}

// Watch gives send an update, which it must not change, whenever the screen differs from what it last had. Frames in between
// are skipped, so no backlog can form. A width that is not zero asks for small pictures. It ends with the source, or when send fails.
func (all *Broadcasts) Watch(ctx context.Context, source Source, width int, send func(update []byte) error) error {
	key := channel{source, width}
	b := all.join(ctx, key)
	defer all.leave(key, b)
	for version := 0; ; {
		update, changed, err := b.since(&version)
		if update != nil {
			err = send(update)
		}
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-b.ended:
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (all *Broadcasts) join(ctx context.Context, key channel) *broadcast {
	all.mu.Lock()
	defer all.mu.Unlock()
	b := all.open[key]
	if b == nil {
		running, stop := context.WithCancel(context.WithoutCancel(ctx))
		b = &broadcast{stop: stop, ended: make(chan struct{}), changed: make(chan struct{}), encoder: encoder{width: key.width}}
		if all.open == nil {
			all.open = map[channel]*broadcast{}
		}
		all.open[key] = b
		go func() {
			defer close(b.ended)
			_ = key.source.Watch(running, func(f *frame.Frame) { b.show(running, f) }) // its viewers end with it
		}()
	}
	b.viewers++
	return b
}

func (all *Broadcasts) leave(key channel, b *broadcast) {
	all.mu.Lock()
	defer all.mu.Unlock()
	b.viewers--
	if b.viewers == 0 {
		b.stop()
		delete(all.open, key)
	}
}

// show takes a frame, and then rests, so that all viewers together get at most a quarter of a core.
func (b *broadcast) show(ctx context.Context, f *frame.Frame) {
	const fullEvery, smallEvery, share = time.Second / 30, time.Second / 2, 4
	began, every := time.Now(), fullEvery
	b.mu.Lock()
	if b.encoder.width > 0 {
		every = smallEvery
	}
	if b.encoder.take(f) {
		close(b.changed)
		b.changed = make(chan struct{})
	}
	b.spent += time.Since(began)
	b.mu.Unlock()
	_ = pause.For(ctx, every) // the watch ends with ctx
	b.mu.Lock()
	spent := b.spent
	b.spent = 0
	b.mu.Unlock()
	_ = pause.For(ctx, share*spent-time.Since(began))
}

// since moves a viewer's version to the present one, and gives the update for that unless it was there.
func (b *broadcast) since(version *int) (update []byte, changed <-chan struct{}, err error) {
	// The time that sending takes cannot be told from the time that a slow viewer does, so it is estimated.
	const perMessage, perByte = 100 * time.Microsecond, time.Nanosecond
	b.mu.Lock()
	defer b.mu.Unlock()
	if *version < b.encoder.version {
		began := time.Now()
		update, err = b.encoder.update(*version)
		*version = b.encoder.version
		b.spent += time.Since(began) + perMessage + time.Duration(len(update))*perByte
	}
	return update, b.changed, err
}
