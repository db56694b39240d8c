package node

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// slowDevices take a second over each operation whatever its context says, and log its start and end.
type slowDevices struct {
	mu  sync.Mutex
	log []string
}

func (d *slowDevices) do(what string) error {
	for _, edge := range []string{"begin ", "end "} {
		d.mu.Lock()
		d.log = append(d.log, edge+what)
		d.mu.Unlock()
		time.Sleep(time.Second / 2)
	}
	return nil
}

func (d *slowDevices) Power(_ context.Context, action power.Action) error {
	return d.do(string(action))
}
func (d *slowDevices) Insert(context.Context, string) error { return d.do("insert") }
func (d *slowDevices) Eject(context.Context) error          { return d.do("eject") }
func (d *slowDevices) Write(p []byte) (int, error)          { return len(p), d.do("write") }
func (d *slowDevices) Listen(func([]byte, error)) func()    { return func() {} }

type bench struct {
	*Node
	slow slowDevices

	lock     sync.Mutex
	machines []*agenda.Machine
	missing  error
}

func newBench(t *testing.T, config configs.Node) *bench {
	b := &bench{}
	b.Node = Keep(t.Context(), config, func(context.Context, configs.Node) (rig.Devices, error) {
		b.lock.Lock()
		defer b.lock.Unlock()
		if b.missing != nil {
			return rig.Devices{}, b.missing
		}
		m, err := agenda.New("pc", "size=640x480&clock=off&blink=off")
		b.machines = append(b.machines, m)
		return rig.Devices{Video: m, Input: m, Power: &b.slow, Media: &b.slow, Console: &b.slow, Closer: m}, err
	})
	t.Cleanup(b.Close)
	synctest.Wait()
	return b
}

func (b *bench) hold(t *testing.T, fresh bool) (*Holding, context.CancelFunc) {
	t.Helper()
	lease, end := context.WithCancel(t.Context())
	holding, err := b.Hold(lease, fresh)
	if err != nil {
		t.Fatal(err)
	}
	return holding, end
}

func TestEachJobInheritsTheEchoesOfTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, configs.Node{})
		first, end := b.hold(t, true)
		end()
		second, end := b.hold(t, true)
		defer end()
		if first.Echoes == nil || second.Echoes != first.Echoes {
			t.Error("the second job knows of no secret on the screen")
		}
	})
}

func TestAnOldHolderIsRefusedEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := newBench(t, configs.Node{}), t.Context()
		old, end := b.hold(t, false)
		end()
		_, written := old.Console.Write([]byte("x"))
		_, played := hid.Play(ctx, old.Input, []hid.Step{{Report: hid.Report{Keys: [6]hid.Key{hid.KeyA}}}})
		for i, err := range []error{
			old.Input.Send(ctx, hid.Report{Keys: [6]hid.Key{hid.KeyA}}), played, written,
			old.Power.Power(ctx, power.Off), old.Media.Insert(ctx, "x"), old.Media.Eject(ctx),
		} {
			if !errors.Is(err, leases.ErrEnded) {
				t.Errorf("operation %d: %v", i, err)
			}
		}
		if len(b.machines[0].Inputs()) != 0 || len(b.slow.log) != 0 {
			t.Errorf("the machine got %v and %v", b.machines[0].Inputs(), b.slow.log)
		}
	})
}

func TestTheNextHolderWaitsForTheLastOperationAndFindsNothingHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := newBench(t, configs.Node{}), t.Context()
		old, end := b.hold(t, false)
		for _, report := range []hid.Report{{Modifiers: hid.LeftCtrl}, {Kind: hid.AbsolutePointer, Buttons: hid.LeftButton}} {
			if err := old.Input.Send(ctx, report); err != nil {
				t.Fatal(err)
			}
		}
		go func() { _ = old.Power.Power(ctx, power.Off) }()
		synctest.Wait()
		end()
		next, _ := b.hold(t, false)
		if !b.machines[0].State().Released() {
			t.Error("a key or a button is still down")
		}
		if err := next.Power.Power(ctx, power.On); err != nil {
			t.Fatal(err)
		}
		if want := []string{"begin off", "end off", "begin on", "end on"}; !slices.Equal(b.slow.log, want) {
			t.Errorf("got %v, want %v", b.slow.log, want)
		}
	})
}

func TestAViewerFollowsTheNodeThroughReopeningAndHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := newBench(t, configs.Node{}), t.Context()
		seen := make(chan bool)
		go func() {
			_ = b.Watch(ctx, func(f *frame.Frame) {
				select {
				case seen <- f.Signal:
				case <-ctx.Done():
				}
			})
		}()
		<-seen
		holding, _ := b.hold(t, true)
		if signal := <-seen; !signal || len(b.machines) != 2 {
			t.Fatalf("signal %v after %d openings", signal, len(b.machines))
		}
		// From here on the viewer is stuck.
		frames := make(chan struct{}, 100)
		go func() { _ = holding.Video.Stream(ctx, func(*frame.Frame) { frames <- struct{}{} }) }()
		for i := range 20 {
			<-frames
			if err := holding.Input.Send(ctx, hid.Report{Kind: hid.AbsolutePointer, X: int16(1000 * (i + 1))}); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestMissingDevicesAreReportedAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, configs.Node{})
		b.missing = errors.New("unplugged")
		if _, err := b.Hold(t.Context(), true); err == nil || b.Fault() == nil {
			t.Fatalf("Hold: %v; Fault: %v", err, b.Fault())
		}
		b.lock.Lock()
		b.missing = nil
		b.lock.Unlock()
		time.Sleep(reopenEvery)
		synctest.Wait()
		if b.Fault() != nil {
			t.Fatal(b.Fault())
		}
	})
}

func TestANodeWithAStartCommandIsOpenOnlyWhileLeased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, configs.Node{Start: []string{"qemu"}})
		if len(b.machines) != 0 {
			t.Fatal("opened while idle")
		}
		_, end := b.hold(t, false)
		end()
		synctest.Wait()
		if err := b.machines[0].Send(t.Context(), hid.Report{}); !errors.Is(err, agenda.ErrClosed) {
			t.Fatalf("after the lease: %v", err)
		}
	})
}
