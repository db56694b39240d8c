// Package liveview shares a node's video between whoever holds the node and any
// number of browsers, and encodes it for them.
package liveview

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/frame"
)

// Hub streams its source only while somebody is looking. It is itself the
// frame.Source of the node's holder, who gets each frame first and uncopied.
type Hub struct {
	source frame.Source

	pumping sync.Mutex
	users   int
	pump    *pump

	// delivering is held for the whole of each frame's delivery.
	delivering sync.Mutex
	taps       []*tap
	viewers    int
	relay      *frame.Relay
	relayTap   *tap
}

type pump struct {
	stop  context.CancelCauseFunc
	alive context.Context
	done  chan struct{}
}

type tap struct {
	deliver func(*frame.Frame)
	joined  bool
}

// NewHub shares a source.
func NewHub(source frame.Source) *Hub { return &Hub{source: source} }

// Refresh implements frame.Source.
func (h *Hub) Refresh() { h.source.Refresh() }

// Stream implements frame.Source.
func (h *Hub) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	own := &tap{deliver: deliver}
	h.locked(func() { h.taps = slices.Insert(h.taps, 0, own) })
	defer h.locked(func() { h.drop(own) })
	return h.use(ctx, func(ctx context.Context) error {
		<-ctx.Done()
		return context.Cause(ctx)
	})
}

// Watch is Stream for a viewer, who skips frames when slow and holds nobody up.
func (h *Hub) Watch(ctx context.Context, deliver func(*frame.Frame)) error {
	var relay *frame.Relay
	h.locked(func() {
		if h.viewers++; h.viewers == 1 {
			h.relay = &frame.Relay{}
			h.relayTap = &tap{deliver: h.relay.Publish}
			h.taps = append(h.taps, h.relayTap)
		}
		relay = h.relay
	})
	defer h.locked(func() {
		if h.viewers--; h.viewers == 0 {
			h.drop(h.relayTap)
			h.relay, h.relayTap = nil, nil
		}
	})
	return h.use(ctx, func(ctx context.Context) error { return relay.Follow(ctx, deliver) })
}

func (h *Hub) locked(change func()) {
	h.delivering.Lock()
	defer h.delivering.Unlock()
	change()
}

func (h *Hub) drop(gone *tap) {
	h.taps = slices.DeleteFunc(h.taps, func(t *tap) bool { return t == gone })
}

// use keeps the source streaming while wait runs, and ends wait's context if the source is lost.
func (h *Hub) use(ctx context.Context, wait func(context.Context) error) error {
	h.pumping.Lock()
	if h.users++; h.users == 1 {
		h.pump = h.start(context.WithoutCancel(ctx))
	} else {
		h.source.Refresh() // a still screen would send the newcomer nothing
	}
	running := h.pump
	h.pumping.Unlock()
	defer func() {
		h.pumping.Lock()
		defer h.pumping.Unlock()
		if h.users--; h.users == 0 {
			running.stop(nil)
			<-running.done
		}
	}()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(running.alive, func() { cancel(context.Cause(running.alive)) })()
	return wait(ctx)
}

func (h *Hub) start(ctx context.Context) *pump {
	p := &pump{done: make(chan struct{})}
	p.alive, p.stop = context.WithCancelCause(ctx)
	go func() {
		defer close(p.done)
		p.stop(cmp.Or(h.source.Stream(p.alive, h.deliver), errors.New("the video has ended")))
	}()
	return p
}

func (h *Hub) deliver(f *frame.Frame) {
	h.delivering.Lock()
	defer h.delivering.Unlock()
	for _, t := range h.taps {
		if t.joined {
			t.deliver(f)
			continue
		}
		whole := *f
		whole.Changed, whole.Skipped, t.joined = []image.Rectangle{f.Bounds()}, 0, true
		t.deliver(&whole)
	}
}
