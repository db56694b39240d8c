package simrig

import (
	"context"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
)

var (
	schedules = flag.Uint64("schedules", 200, "how many seeded fault schedules to run")
	first     = flag.Uint64("first", 0, "the seed of the first fault schedule")
)

// randomParts has each fault one time in four, at a random strength.
func randomParts(seed uint64) Parts {
	random := rand.New(rand.NewPCG(seed, 4))
	between := func(least, most int) int { return least + random.IntN(most-least+1) }
	outage := func() string { return fmt.Sprintf("%dms/%ds", between(20, 2500), between(4, 12)) }
	var faults []string
	for _, choice := range [][2]string{
		{"compression", fmt.Sprint(between(70, 95))},
		{"squeezed-range", "1"},
		{"lag", fmt.Sprint(between(10, 600), "ms")},
		{"dropped-frames", fmt.Sprint(between(1, 50), "%")},
		{"lost-bytes", fmt.Sprint(random.Float64()/2, "%")},
		{"corrupt-bytes", fmt.Sprint(random.Float64()/2, "%")},
		{"no-signal", outage()}, {"usb-reenumeration", outage()}, {"stalled-link", outage()}, {"unplugged", outage()},
	} {
		if random.IntN(4) == 0 {
			faults = append(faults, choice[0]+"="+choice[1])
		}
	}
	plan, err := fault.Parse(seed, faults...)
	if err != nil {
		panic(err)
	}
	parts := Parts{Faults: plan, V4L2: random.IntN(2) == 0, PiKVM: seed%4 == 3, Comet: seed%8 == 7, VNC: seed%8 == 2, NanoKVM: seed%8 == 5, JetKVM: seed%8 == 6}
	parts.Chip.AcceptsOffline = random.IntN(2) == 0
	parts.Chip.Baud = []int{9600, 115200}[random.IntN(2)]
	if parts.Dongle.Bridge = random.IntN(2) == 0; !parts.Dongle.Bridge {
		parts.Dongle.Size = small
	}
	return parts
}

var small = image.Pt(224, 128)

// A login: the right text and Enter bring a welcome, on which a button signs out.
// One machine in three is broken, and refuses everybody.
const entry = "Gr8 pAss,w0rd\n"

var prompt, welcome, refused = button("Password", 8, 32), button("Welcome", 8, 68), button("Refused", 112, 32)

func loginMachine(broken bool) *awkward.Machine {
	return awkward.New(scene(small, prompt), awkward.Habits{
		Pressed: func(s *awkward.State, key hid.Key) {
			if key == hid.KeyEnter {
				if s.Scene = scene(small, prompt, refused); s.Typed == entry && !broken {
					s.Scene = scene(small, welcome)
				}
			}
		},
		Clicked: func(s *awkward.State, label string) {
			if label == welcome.Label {
				s.Scene = scene(small)
			}
		},
	})
}

// logIn is the script. Each answer of the kernel is checked against the machine itself.
func logIn(t *testing.T, n *node, machine *awkward.Machine) error {
	ctx, asks, greets := t.Context(), target(t, prompt), target(t, welcome)
	n.Screen.Follow(asks.Pattern(), greets.Pattern()) // as the runner does
	shows := func(b awkward.Button) bool { return machine.State().LabelAt(b.Area.Min) == b.Label }
	confirm := func(err error, what string, holds func() bool) error {
		if err == nil && !holds() {
			t.Errorf("false pass: %s", what)
		}
		return err
	}
	for _, step := range []func() error{
		func() error { return failure(n.Screen.Wait(ctx, asks, soon)) },
		func() error { return failure(n.Keyboard.Type(ctx, entry)) },
		func() error {
			return confirm(failure(n.Screen.WaitGone(ctx, asks, soon)), "the prompt went", func() bool { return !shows(prompt) })
		},
		func() error {
			return confirm(failure(n.Screen.Wait(ctx, greets, soon)), "the welcome came", func() bool { return shows(welcome) })
		},
		func() error { return failure(n.Mouse.Click(ctx, kernel.At(greets), hid.LeftButton, 1, soon)) },
		func() error {
			has, err := n.Screen.Has(ctx, greets, 0)
			return confirm(err, "the picture after the click", func() bool { return has == shows(welcome) })
		},
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// isSubsequence reports whether typed is text with characters left out, and none added.
func isSubsequence(typed, text string) bool {
	for _, r := range typed {
		var found bool
		if _, text, found = strings.Cut(text, string(r)); !found {
			return false
		}
	}
	return true
}

func runSchedule(t *testing.T, seed uint64) (verdict status.Code) {
	parts, broken := randomParts(seed), seed%3 == 0
	machine := loginMachine(broken)
	defer func() {
		if t.Failed() {
			t.Logf("seed %d: %+v", seed, parts)
		}
	}()
	rig, err := Attach(context.Background(), devicesOf(machine), parts)
	if err != nil {
		return status.Broken
	}
	defer rig.Close()
	n := &node{Node: kernel.New(t.Context(), rig.Devices, kernel.Options{Timeout: soon})}
	err = logIn(t, n, machine)
	n.Close()
	ended := machine.State()
	if err != nil && !broken && parts.Faults.LostBytes+parts.Faults.CorruptBytes == 0 && parts.Faults.USB.Length+parts.Faults.Stall.Length+parts.Faults.Unplug.Length == 0 {
		t.Errorf("faults of the video alone failed a sound machine: %v", err)
	}

	// The driver releases keys when it has its line again, and every outage ends in time.
	const repeatDelay, reconnection = 250 * time.Millisecond, 1500 * time.Millisecond
	down := parts.Faults.Stall.Length + parts.Faults.Unplug.Length
	time.Sleep(2*down + 2*reconnection)
	state := machine.State()
	switch {
	case state.Holds:
		t.Error("stuck key or button")
	case len(state.Strokes) > len(ended.Strokes) || len(state.Clicks) > len(ended.Clicks):
		t.Errorf("late input: %q became %q", ended.Typed, state.Typed)
	case !isSubsequence(state.Typed, entry) || len(state.Clicks) > 1:
		t.Errorf("doubled or stray input: typed %q, clicked %q", state.Typed, state.Clicks)
	// Neither VNC, a NanoKVM nor such a chip says when USB has gone.
	case !parts.VNC && !parts.NanoKVM && !parts.Chip.AcceptsOffline && !strings.HasPrefix(entry, state.Typed):
		t.Errorf("typing went on after a lost key: %q", state.Typed)
	case down == 0 && slices.ContainsFunc(state.Strokes, func(s awkward.Stroke) bool { return s.Up.Sub(s.Down) >= repeatDelay }):
		t.Errorf("a key was down long enough to repeat: %+v", state.Strokes)
	}
	return status.Of(err)
}

func TestNoFaultScheduleGivesAFalsePassOrAStuckDoubledOrLateKey(t *testing.T) {
	verdicts := map[status.Code]int{}
	for seed := range *schedules {
		synctest.Test(t, func(t *testing.T) { verdicts[runSchedule(t, *first+seed)]++ })
	}
	t.Logf("%d passed, %d failed, %d broke the rig", verdicts[status.OK], verdicts[status.Failed], verdicts[status.Broken])
	if total := int(*schedules); verdicts[status.OK] < total/4 || verdicts[status.Broken] < total/20 || verdicts[status.Wrong] > 0 {
		t.Error("the schedules are too harsh or too mild to show anything")
	}
}
