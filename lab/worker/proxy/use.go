package proxy

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// remote is the job's end, and stands for every device of a node.
type remote struct {
	peer *ipc.Peer
	node string
	lag  atomic.Int64

	mu sync.Mutex
	// ids gives each watch a number of its own, so that an earlier one's matches are not taken for it.
	ids     map[*patterns.Pattern]int
	lastID  int
	matches map[int][]patterns.Match
}

// Use returns the devices that the other process serves. Closing them only sends it the last echoes of secrets.
func Use(p *ipc.Peer, node string, has Abilities) (rig.Devices, error) {
	r := &remote{peer: p, node: node, ids: map[*patterns.Pattern]int{}}
	r.lag.Store(int64(has.Lag))
	d := rig.Devices{SensesSignal: has.SensesSignal, Lag: func() time.Duration { return time.Duration(r.lag.Load()) }}
	if has.Video {
		d.Video = r
	}
	if has.Watcher {
		d.Watcher = r
	}
	if has.Snapshot {
		d.Snapshot = r.snapshot
	}
	if has.Input {
		d.Input = r
	}
	if has.Lamps {
		d.Lamps = r.lamps
	}
	if has.Power {
		d.Power = r
	}
	if has.Snapshots {
		d.Snapshots = func(ctx context.Context, action power.SnapshotAction, name string) error {
			return useSnapshot.Of(node).Call(ctx, p, snapshotUse{action, name})
		}
	}
	if has.Media {
		d.Media = r
	}
	if has.Console {
		d.Console = r
	}
	if has.Check {
		d.Check = func(ctx context.Context) error { return check.Of(node).Call(ctx, p, ipc.None{}) }
	}
	if has.Echoes != nil {
		d.Echoes = new(mask.Memory)
		if err := d.Echoes.UnmarshalJSON(has.Echoes); err != nil {
			return rig.Devices{}, err
		}
		d.Closer = d.Echoes.Share(func(memory []byte) error { return echoes.Of(node).Call(p.Life(), p, memory) })
	}
	return d, nil
}

func (r *remote) Stream(ctx context.Context, take func(*frame.Frame)) error {
	var screen canvas
	deliver.Of(r.node).Handle(r.peer, func(_ context.Context, sent sentFrame) error {
		r.lag.Store(int64(sent.Lag))
		r.mu.Lock()
		r.matches = sent.Matches
		r.mu.Unlock()
		take(screen.unpack(r.peer, sent))
		return nil
	})
	return stream.Of(r.node).Call(ctx, r.peer, ipc.None{})
}

func (r *remote) Refresh() { refresh.Of(r.node).Send(r.peer, ipc.None{}) }

func (r *remote) snapshot(ctx context.Context) (*frame.Frame, error) {
	sent, err := snapshot.Of(r.node).Call(ctx, r.peer, ipc.None{})
	if err != nil {
		return nil, err
	}
	return new(canvas).unpack(r.peer, sent), nil
}

func (r *remote) Watch(p *patterns.Pattern) {
	if r.idOf(p) != 0 {
		return
	}
	encoded, _ := p.MarshalBinary() // the other end refuses what is not a pattern
	r.mu.Lock()
	r.lastID++
	id := r.lastID
	r.ids[p] = id
	r.mu.Unlock()
	watch.Of(r.node).Send(r.peer, watched{id, encoded})
}

func (r *remote) Unwatch(p *patterns.Pattern) {
	unwatch.Of(r.node).Send(r.peer, r.idOf(p))
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.ids, p)
}

func (r *remote) idOf(p *patterns.Pattern) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ids[p]
}

func (*remote) Update(*frame.Frame) {}

func (r *remote) Matches(p *patterns.Pattern) (places []patterns.Match, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	places, known = r.matches[r.ids[p]]
	return places, known
}

func (r *remote) Send(ctx context.Context, report hid.Report) error {
	_, err := r.Play(ctx, []hid.Step{{Report: report}})
	return err
}

func (r *remote) Play(ctx context.Context, steps []hid.Step) (delivered []time.Time, err error) {
	g := gesture{Steps: steps}
	if layout := hid.ActiveLayout(ctx); layout != nil {
		g.Layout = layout.Name()
	}
	done, err := play.Of(r.node).Call(ctx, r.peer, g)
	for _, at := range done.Delivered {
		delivered = append(delivered, r.peer.Time(at))
	}
	return delivered, err
}

// Close leaves the input device to the daemon, which releases its keys.
func (*remote) Close() error { return nil }

func (r *remote) lamps(ctx context.Context, changed func(hid.LEDs)) error {
	lit.Of(r.node).Handle(r.peer, func(_ context.Context, leds hid.LEDs) error { changed(leds); return nil })
	return lamps.Of(r.node).Call(ctx, r.peer, ipc.None{})
}

func (r *remote) Power(ctx context.Context, action power.Action) error {
	return switchTo.Of(r.node).Call(ctx, r.peer, action)
}

func (r *remote) Insert(ctx context.Context, image string) error {
	return insert.Of(r.node).Call(ctx, r.peer, image)
}

func (r *remote) Eject(ctx context.Context) error {
	return eject.Of(r.node).Call(ctx, r.peer, ipc.None{})
}

func (r *remote) Write(text []byte) (int, error) {
	return write.Of(r.node).Call(r.peer.Life(), r.peer, text)
}

func (r *remote) Listen(take func([]byte, error)) (stop func()) {
	hear.Of(r.node).Handle(r.peer, func(_ context.Context, h heard) error { take(h.Output, h.Lost.Err()); return nil })
	if err := listen.Of(r.node).Call(r.peer.Life(), r.peer, true); err != nil {
		take(nil, err)
	}
	return func() { _ = listen.Of(r.node).Call(r.peer.Life(), r.peer, false) } // a daemon that has gone sends no more
}
