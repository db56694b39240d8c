package proxy

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// server is the daemon's end.
type server struct {
	rig.Devices
	peer *ipc.Peer
	node string

	// mu guards the Watcher and what it watches.
	mu      sync.Mutex
	watched map[int]*patterns.Pattern

	listening     sync.Mutex
	stopListening func()
}

// Serve offers a node's devices to the other process, which gives the Abilities to Use. The caller closes the devices.
func Serve(p *ipc.Peer, node string, d rig.Devices) (has Abilities, err error) {
	s := &server{Devices: d, peer: p, node: node, watched: map[int]*patterns.Pattern{}}
	has = Abilities{
		Video: d.Video != nil, Watcher: d.Watcher != nil, Snapshot: d.Snapshot != nil, SensesSignal: d.SensesSignal, Input: d.Input != nil, Lamps: d.Lamps != nil,
		Power: d.Power != nil, Snapshots: d.Snapshots != nil, Media: d.Media != nil, Console: d.Console != nil, Check: d.Check != nil, Lag: d.VideoLag(),
	}
	stream.Of(node).Handle(p, s.stream)
	refresh.Of(node).Handle(p, func(ipc.None) { d.Video.Refresh() })
	watch.Of(node).Handle(p, s.watch)
	unwatch.Of(node).Handle(p, s.unwatch)
	snapshot.Of(node).Handle(p, s.snapshot)
	play.Of(node).Handle(p, s.play)
	lamps.Of(node).Handle(p, func(ctx context.Context, _ ipc.None) error {
		return d.Lamps(ctx, func(leds hid.LEDs) { _ = lit.Of(node).Call(ctx, p, leds) }) // if the job has gone, ctx ends
	})
	switchTo.Of(node).Handle(p, func(ctx context.Context, action power.Action) error { return d.Power.Power(ctx, action) })
	useSnapshot.Of(node).Handle(p, func(ctx context.Context, use snapshotUse) error { return d.Snapshots(ctx, use.Action, use.Name) })
	insert.Of(node).Handle(p, func(ctx context.Context, image string) error { return d.Media.Insert(ctx, image) })
	eject.Of(node).Handle(p, func(ctx context.Context, _ ipc.None) error { return d.Media.Eject(ctx) })
	listen.Of(node).Handle(p, s.listen)
	write.Of(node).Handle(p, func(_ context.Context, text []byte) (int, error) { return d.Console.Write(text) })
	check.Of(node).Handle(p, func(ctx context.Context, _ ipc.None) error { return d.Check(ctx) })
	echoes.Of(node).Handle(p, s.takeEchoes)
	context.AfterFunc(p.Life(), func() {
		_ = s.listen(p.Life(), false)
		d.Echoes.Abandon()
	})
	if d.Echoes != nil {
		has.Echoes, err = d.Echoes.MarshalJSON()
	}
	return has, err
}

func (s *server) stream(ctx context.Context, _ ipc.None) error {
	var frames packer
	method := deliver.Of(s.node)
	return s.Video.Stream(ctx, func(f *frame.Frame) {
		sent := frames.pack(s.peer, f)
		sent.Lag, sent.Matches = s.VideoLag(), s.matches(f)
		_ = method.Call(ctx, s.peer, sent) // if the job has gone, ctx ends
	})
}

// takeEchoes returns once the node's own host has them.
func (s *server) takeEchoes(_ context.Context, memory []byte) error {
	err := s.Echoes.UnmarshalJSON(memory)
	if s.peer.Life().Err() != nil {
		s.Echoes.Abandon()
	}
	return cmp.Or(err, s.Echoes.Flush())
}

func (s *server) snapshot(ctx context.Context, _ ipc.None) (sentFrame, error) {
	f, err := s.Snapshot(ctx)
	if err != nil {
		return sentFrame{}, err
	}
	return new(packer).pack(s.peer, f), nil
}

func (s *server) watch(w watched) {
	pattern := new(patterns.Pattern)
	if pattern.UnmarshalBinary(w.Pattern) != nil {
		return // it is then never known to have been searched for
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched[w.ID] = pattern
	s.Watcher.Watch(pattern)
}

func (s *server) unwatch(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if pattern := s.watched[id]; pattern != nil {
		s.Watcher.Unwatch(pattern)
		delete(s.watched, id)
	}
}

func (s *server) matches(f *frame.Frame) map[int][]patterns.Match {
	if s.Watcher == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Watcher.Update(f)
	all := map[int][]patterns.Match{}
	for id, pattern := range s.watched {
		if places, known := s.Watcher.Matches(pattern); known {
			all[id] = slices.Clone(places)
		}
	}
	return all
}

// play times a gesture here, so that a job which stalls cannot stretch a press into auto-repeat.
func (s *server) play(ctx context.Context, g gesture) (done played, err error) {
	if g.Layout != "" {
		layout, err := hid.LayoutNamed(g.Layout)
		if err != nil {
			return done, err
		}
		ctx = hid.WithLayout(ctx, layout)
	}
	delivered, err := hid.Play(ctx, s.Input, g.Steps)
	for _, at := range delivered {
		done.Delivered = append(done.Delivered, s.peer.Stamp(at))
	}
	return done, err
}

func (s *server) listen(_ context.Context, wanted bool) error {
	s.listening.Lock()
	defer s.listening.Unlock()
	if s.stopListening != nil {
		s.stopListening()
		s.stopListening = nil
	}
	if life := s.peer.Life(); wanted && life.Err() == nil {
		s.stopListening = s.Console.Listen(func(output []byte, lost error) {
			_ = hear.Of(s.node).Call(life, s.peer, heard{output, ipc.Pack(lost)}) // a job that has gone needs no more
		})
	}
	return nil
}
