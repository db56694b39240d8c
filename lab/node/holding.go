package node

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// stuckAfter is how long a cancelled operation may go on before its device is closed under it.
const stuckAfter = 10 * time.Second

var errEnded = status.Broken.Mark(leases.ErrEnded)

// Holding is a node in the hands of one lease.
type Holding struct {
	// Devices refuse every operation once the lease has ended.
	rig.Devices

	lease          context.Context
	forJob         bool
	ctx            context.Context
	end            context.CancelFunc
	opened, fenced chan struct{}
	err            error
	rig            *openRig

	// busy counts the operations under way, and grows only under mu.
	busy sync.WaitGroup
	mu   sync.Mutex
	// down has, by kind, the report that would release what may be held.
	down map[hid.Kind]hid.Report
}

func newHolding(lease context.Context, forJob bool) *Holding {
	h := &Holding{lease: lease, forJob: forJob, opened: make(chan struct{}), fenced: make(chan struct{}), down: map[hid.Kind]hid.Report{}}
	h.ctx, h.end = context.WithCancel(lease)
	return h
}

func (h *Holding) ended() bool { return h.ctx.Err() != nil }

func (h *Holding) fail(err error) {
	h.end()
	h.err = status.Broken.Mark(err)
	close(h.opened)
}

// Close gives the node back before its lease ends, and returns once that is done.
func (h *Holding) Close() error {
	h.end()
	<-h.fenced
	return nil
}

func (h *Holding) wrap(open *openRig) {
	h.rig, h.Devices = open, open.Devices
	h.Operator, h.Closer = nil, h
	if h.Video != nil {
		h.Video = fencedVideo{h}
	}
	if h.Input != nil {
		h.Input = fencedInput{h}
	}
	if h.Lamps != nil {
		h.Lamps = func(ctx context.Context, changed func(hid.LEDs)) error {
			return h.do(ctx, func(ctx context.Context) error { return open.Lamps(ctx, changed) })
		}
	}
	if h.Power != nil {
		h.Power = fencedPower{h}
	}
	if h.Snapshots != nil {
		h.Snapshots = func(ctx context.Context, action power.SnapshotAction, name string) error {
			return h.do(ctx, func(ctx context.Context) error { return open.Snapshots(ctx, action, name) })
		}
	}
	if h.Media != nil {
		h.Media = fencedMedia{h}
	}
	if h.Console != nil {
		h.Console = fencedConsole{open.Console, h}
	}
}

// do runs one operation, unless the lease is over.
func (h *Holding) do(ctx context.Context, operation func(context.Context) error) error {
	if !h.begin() {
		return errEnded
	}
	defer h.busy.Done()
	ctx, stop := within(ctx, h.ctx)
	defer stop()
	err := operation(ctx)
	if err != nil && h.ended() {
		return errEnded
	}
	return err
}

func (h *Holding) begin() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ended() {
		return false
	}
	h.busy.Add(1)
	return true
}

// fence waits for the operations under way, then releases what they left down.
func (h *Holding) fence(unstick func()) error {
	unstuck := make(chan struct{})
	watchdog := time.AfterFunc(stuckAfter, func() { unstick(); close(unstuck) })
	h.begin() // always refused; it waits out an operation that is just being let in
	h.busy.Wait()
	if !watchdog.Stop() {
		<-unstuck
		return nil
	}
	return h.release()
}

func (h *Holding) release() error {
	ctx, cancel := context.WithTimeout(context.Background(), stuckAfter)
	defer cancel()
	h.mu.Lock()
	down := h.down
	h.down = map[hid.Kind]hid.Report{}
	h.mu.Unlock()
	var failed error
	for _, up := range down {
		if err := h.rig.Input.Send(ctx, up); !errors.Is(err, hid.ErrOffline) && !errors.Is(err, hid.ErrUnsupported) {
			failed = errors.Join(failed, err)
		}
	}
	return failed
}

// track notes a report that was sent, or that may have been.
func (h *Holding) track(report hid.Report, delivered bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if report.Holds() {
		h.down[report.Kind] = report.Released()
	} else if delivered {
		delete(h.down, report.Kind)
	}
}

type fencedInput struct{ *Holding }

func (f fencedInput) Send(ctx context.Context, report hid.Report) error {
	return f.do(ctx, func(ctx context.Context) error {
		err := f.rig.Input.Send(ctx, report)
		f.track(report, err == nil)
		return err
	})
}

// Play keeps a pod's own timing, and otherwise checks the lease before each step.
func (f fencedInput) Play(ctx context.Context, steps []hid.Step) (delivered []time.Time, err error) {
	player, plays := f.rig.Input.(hid.Player)
	if !plays {
		return hid.Play(ctx, struct{ hid.Device }{f}, steps)
	}
	err = f.do(ctx, func(ctx context.Context) error {
		delivered, err = player.Play(ctx, steps)
		for i, step := range steps {
			f.track(step.Report, i < len(delivered))
		}
		return err
	})
	return delivered, err
}

// Close only releases keys and buttons: the device stays with the daemon.
func (f fencedInput) Close() error {
	if err := f.do(context.Background(), func(context.Context) error { return f.release() }); !errors.Is(err, leases.ErrEnded) {
		return err
	}
	return nil
}

type fencedVideo struct{ *Holding }

func (f fencedVideo) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	return f.do(ctx, func(ctx context.Context) error { return f.rig.hub.Stream(ctx, deliver) })
}

func (f fencedVideo) Refresh() { f.rig.hub.Refresh() }

type fencedPower struct{ *Holding }

func (f fencedPower) Power(ctx context.Context, action power.Action) error {
	return f.do(ctx, func(ctx context.Context) error { return f.rig.Power.Power(ctx, action) })
}

type fencedMedia struct{ *Holding }

func (f fencedMedia) Insert(ctx context.Context, image string) error {
	return f.do(ctx, func(ctx context.Context) error { return f.rig.Media.Insert(ctx, image) })
}

func (f fencedMedia) Eject(ctx context.Context) error { return f.do(ctx, f.rig.Media.Eject) }

type fencedConsole struct {
	power.Console
	holding *Holding
}

func (f fencedConsole) Write(p []byte) (n int, err error) {
	err = f.holding.do(context.Background(), func(context.Context) error {
		n, err = f.Console.Write(p)
		return err
	})
	return n, err
}
