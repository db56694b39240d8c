package simpod_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	firmware "github.com/lootrig/lootrig/firmware/pod"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
)

const dialogue = "abba c\nd"

// converse types, waits for the button that Enter brings, clicks it away, and
// holds a key. The machine's own record judges every answer of the screen.
func converse(t *testing.T, r *rig, node *kernel.Node, ok, cancel *patterns.Pattern) error {
	ctx := t.Context()
	if _, err := node.Keyboard.Type(ctx, dialogue); err != nil {
		return err
	}
	if typed := r.machine.State().Typed; typed != dialogue {
		t.Errorf("Type passed, and the machine has %q", typed)
	}
	if _, err := node.Mouse.Click(ctx, kernel.At(locate.Picture(ok)), hid.LeftButton, 1, 10*time.Second); err != nil {
		return err
	}
	if clicks := r.machine.State().Clicks; len(clicks) != 1 || clicks[0] != "OK" {
		t.Errorf("Click passed, and the machine has %q", clicks)
	}
	for _, absent := range []*patterns.Pattern{ok, cancel} {
		if has, err := node.Screen.Has(ctx, locate.Picture(absent), 300*time.Millisecond); err != nil {
			return err
		} else if has {
			t.Errorf("%s is seen, and is not there", absent.Name())
		}
	}
	if _, err := node.Keyboard.Down(ctx, "Shift"); err != nil {
		return err
	}
	return node.Time.Sleep(ctx, time.Second)
}

// flickering loses the signal of a machine that goes on working.
type flickering struct {
	frame.Source
	outages fault.Schedule
}

func (s flickering) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	go s.outages.Follow(ctx.Done(), func(bool) { s.Refresh() })
	return s.Source.Stream(ctx, func(f *frame.Frame) {
		if s.outages.Active() {
			f = &frame.Frame{Captured: f.Captured}
		}
		deliver(f)
	})
}

func randomFaults(random *rand.Rand, r *rig) {
	sometimes := func(longest time.Duration) fault.Outages {
		if random.IntN(3) > 0 {
			return fault.Outages{}
		}
		length := time.Duration(random.Int64N(int64(longest)))
		return fault.Outages{Length: length, Period: length + 3*time.Second}
	}
	r.faults = fault.Plan{Seed: random.Uint64(), Stall: sometimes(7 * time.Second), USB: sometimes(time.Second), NoSignal: sometimes(2 * time.Second)}
	r.delay = [2]time.Duration{time.Duration(random.IntN(20)) * time.Millisecond, time.Duration(random.IntN(20)) * time.Millisecond}
	if random.IntN(2) == 0 {
		r.Baud, r.faults.LostBytes, r.faults.CorruptBytes = 115200<<(3*random.IntN(2)), random.Float64()/500, random.Float64()/500
	} else if random.IntN(4) == 0 {
		r.faults.LostBytes, r.faults.CorruptBytes = 1e-4, 1e-4 // beneath a link that repeats nothing
	}
}

func runSchedule(t *testing.T, seed uint64, ok, cancel *patterns.Pattern) status.Code {
	random := rand.New(rand.NewPCG(seed, 0))
	r := newRig(t, awkward.Habits{
		Pressed: func(s *awkward.State, key hid.Key) {
			if key == hid.KeyEnter {
				s.Buttons = []awkward.Button{okButton}
			}
		},
		Clicked: func(s *awkward.State, _ string) { s.Buttons = nil },
	})
	randomFaults(random, r)
	port := r.faults.Port(r.machine)
	t.Cleanup(func() { port.Close() })
	r.Input = port
	r.Video = flickering{r.machine, r.faults.Schedule("signal", r.faults.NoSignal)}
	r.start()
	cable := r.plug()
	client, err := r.open(cable, r.Key, r.Baud == 0)
	if err != nil {
		return status.Broken
	}
	t.Cleanup(func() { client.Close() })
	switch moment := time.Duration(random.IntN(2500)) * time.Millisecond; random.IntN(8) {
	case 0:
		time.AfterFunc(moment, func() { cable.Close() })
	case 1:
		time.AfterFunc(moment, func() { r.stall(time.Duration(1+seed%8) * time.Second) })
	case 2:
		// The host's end dies while its last bytes are still on their way.
		time.AfterFunc(moment, func() { r.stall(2 * time.Second) })
		time.AfterFunc(moment+time.Second/2, func() { cable.Close() })
	}

	node := kernel.New(context.Background(), client.Devices(), kernel.Options{})
	err = converse(t, r, node, ok, cancel)
	told := r.machine.State()
	// The host dies with Shift down, and cleans up nothing.
	r.stall(20 * time.Second)
	if time.Sleep(firmware.DefaultWatchdog + r.faults.Stall.Length + 100*time.Millisecond); r.machine.State().Holds {
		t.Error("a key is stuck")
	}
	time.Sleep(30 * time.Second)
	node.Close()

	state := r.machine.State()
	if state.Typed != told.Typed || len(state.Clicks) != len(told.Clicks) || state.Holds {
		t.Errorf("input came late: %+v after %+v", state, told)
	}
	if !strings.HasPrefix(dialogue, state.Typed) || len(state.Clicks) > 1 {
		t.Errorf("input was lost or doubled: %q, %q", state.Typed, state.Clicks)
	}
	for _, stroke := range state.Strokes {
		if held := stroke.Up.Sub(stroke.Down); held < 0 || held > 100*time.Millisecond {
			t.Errorf("%v was down for %v", stroke.Press, held)
		}
	}
	if status.Of(err) == status.Failed && r.faults.USB.Length+r.faults.NoSignal.Length == 0 {
		t.Errorf("a fault of the link failed the test: %v", err)
	}
	return status.Of(err)
}

func TestNoScheduleOfFaultsGivesAFalsePassOrAStuckDoubledOrLateKey(t *testing.T) {
	schedules := 1000
	if testing.Short() {
		schedules = 200
	}
	ok, cancel := patternOf(t, okButton), patternOf(t, cancelButton)
	verdicts := map[status.Code]int{}
	for seed := range uint64(schedules) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { verdicts[runSchedule(t, seed, ok, cancel)]++ })
		})
	}
	passed, failed, broken := verdicts[status.OK], verdicts[status.Failed], verdicts[status.Broken]
	t.Logf("%d passed, %d failed, %d were a broken rig", passed, failed, broken)
	if verdicts[status.Wrong] > 0 || passed+failed+broken == schedules && min(passed/3, failed, broken) < schedules/20 {
		t.Error("the schedules are too harsh or too mild to show anything")
	}
}
