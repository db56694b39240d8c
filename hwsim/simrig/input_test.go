package simrig

import (
	"context"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/chip"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

type resetButton func()

func (press resetButton) Power(context.Context, power.Action) error {
	press()
	return nil
}

func TestPointerOnThePatternDoesNotHideItEvenAfterAReboot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		corner, middle := button("Log in", 60, 60), button("Welcome", 290, 228)
		machine := awkward.New(scene(vga, corner), awkward.Habits{})
		devices := devicesOf(machine)
		devices.Power = resetButton(func() {
			machine.Show(awkward.Scene{})
			time.AfterFunc(time.Second, func() {
				machine.Change(func(s *awkward.State) { s.Scene, s.Pointer = scene(vga, middle), vga.Div(2) })
			})
		})
		n := attach(t, devices, Parts{})
		must(t, failure(n.Mouse.Move(t.Context(), kernel.Point{X: 100, Y: 68}, soon)))
		must(t, n.Time.Sleep(t.Context(), time.Second))
		must(t, failure(n.Screen.Wait(t.Context(), target(t, corner), soon)))
		must(t, failure(n.Power.Do(t.Context(), power.Reset)))
		must(t, failure(n.Screen.Wait(t.Context(), target(t, middle), soon)))
		if clicks := machine.State().Clicks; len(clicks) > 0 {
			t.Errorf("clicked %q", clicks)
		}
	})
}

func setPace(t *testing.T, n *node, name string) {
	pace, err := hid.PaceNamed(name)
	must(t, err)
	n.Keyboard.SetPace(pace)
}

func TestSlowMachineGetsEveryKeyAtASlowPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine := awkward.New(awkward.Scene{}, awkward.Habits{})
		n := attach(t, rig.Devices{Input: machine}, Parts{Faults: fault.Plan{KeyGap: 40 * time.Millisecond}})
		text := strings.Repeat("Hello,\tall 99 Bees! ", 50)
		setPace(t, n, "slow")
		must(t, failure(n.Keyboard.Type(t.Context(), text)))
		if typed := machine.State().Typed; typed != text {
			t.Errorf("%d of %d characters arrived", len(typed), len(text))
		}
	})
}

func TestConfirmedTypingNeverLosesAKeyInSilence(t *testing.T) {
	const text = "Hello, all 99 little Bees! i.l,i'l"
	for _, gap := range []time.Duration{0, 40 * time.Millisecond, 300 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			machine := awkward.New(awkward.Scene{Size: image.Pt(320, 120), Echo: true}, awkward.Habits{})
			n := attach(t, devicesOf(machine), Parts{Faults: fault.Plan{KeyGap: gap}})
			setPace(t, n, "fast")
			n.Keyboard.SetConfirm(true)
			err := failure(n.Keyboard.Type(t.Context(), text))
			typed := machine.State().Typed
			reported := status.Of(err) == status.Failed && strings.Contains(err.Error(), "was lost")
			if exact := err == nil && typed == text; gap == 0 && !exact || gap > 0 && (!reported || !strings.HasPrefix(text, typed)) {
				t.Errorf("with a gap of %v the machine got %q, and Type said %v", gap, typed, err)
			}
		})
	}
}

func TestEachLayoutTypesItsCharactersAndRefusesOthersBeforeAnyKey(t *testing.T) {
	var ascii string
	for r := ' '; r <= '~'; r++ {
		ascii += string(r)
	}
	for name, local := range map[string]string{"us": "", "gb": "£€", "de": "äÖüß€é", "fr": "éèçàùêÏ", "it": "àèéìòù", "es": "ñÑáÉü¿"} {
		synctest.Test(t, func(t *testing.T) {
			layout, err := hid.LayoutNamed(name)
			must(t, err)
			machine := awkward.New(awkward.Scene{}, awkward.Habits{Layout: layout})
			n := attach(t, rig.Devices{Input: machine}, Parts{})
			must(t, n.Keyboard.SetLayout(name))
			if err := failure(n.Keyboard.Type(t.Context(), "abc ж")); status.Of(err) != status.Wrong {
				t.Errorf("%s: Cyrillic gave %v", name, err)
			}
			must(t, failure(n.Keyboard.Type(t.Context(), ascii+local)))
			if typed := machine.State().Typed; typed != ascii+local {
				t.Errorf("%s: the machine got %q", name, typed)
			}
		})
	}
}

func TestRelativePointerWithAccelerationLandsInASmallTarget(t *testing.T) {
	curves := []func(float64) float64{
		func(speed float64) float64 { return min(1+speed/4, 3) },
		func(speed float64) float64 { return map[bool]float64{false: 1, true: 2}[speed > 4] },
		func(speed float64) float64 { return min(0.5+speed/10, 2) },
	}
	for seed := range uint64(9) {
		synctest.Test(t, func(t *testing.T) {
			random, size := rand.New(rand.NewPCG(seed, 0)), image.Pt(480, 320)
			small := button("X", 0, 0)
			small.Area = image.Rect(0, 0, 20, 20).Add(image.Pt(random.IntN(400), random.IntN(260)))
			machine := awkward.New(scene(size, small), awkward.Habits{Accelerate: curves[seed%3]})
			n := attach(t, devicesOf(machine), Parts{Faults: fault.Plan{RelativeOnly: true}, RelativePointer: seed%2 == 0})
			err := failure(n.Mouse.Click(t.Context(), kernel.At(target(t, small)), hid.LeftButton, 1, soon))
			if state := machine.State(); err != nil || !slices.Equal(state.Clicks, []string{"X"}) {
				t.Errorf("seed %d: clicked %q at %v for %v: %v", seed, state.Clicks, state.Pointer, small.Area, err)
			}
		})
	}
}

func TestPointerThatCannotBeSeenIsNotClickedBlindly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ok := button("OK", 100, 100)
		hidden := scene(vga, ok)
		hidden.NoPointer = true
		machine := awkward.New(hidden, awkward.Habits{})
		n := attach(t, devicesOf(machine), Parts{Faults: fault.Plan{RelativeOnly: true}, RelativePointer: true})
		err := failure(n.Mouse.Click(t.Context(), kernel.At(target(t, ok)), hid.LeftButton, 1, soon))
		if clicks := machine.State().Clicks; len(clicks) > 0 || status.Of(err) != status.Failed || !strings.Contains(err.Error(), "could not place the pointer") {
			t.Errorf("clicked %q: %v", clicks, err)
		}
	})
}

func TestSetUpIsEnteredThroughEveryUSBOutageOfAHundredReboots(t *testing.T) {
	size, title := image.Pt(160, 96), button("Set-up", 20, 20)
	for _, accepts := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			logo, random := scene(size, button("Logo", 20, 50)), rand.New(rand.NewPCG(14, 0))
			machine := awkward.New(scene(size), awkward.Habits{Pressed: func(s *awkward.State, key hid.Key) {
				if key == hid.KeyDelete && s.LabelAt(logo.Buttons[0].Area.Min) == "Logo" {
					s.Scene = scene(size, title)
				}
			}})
			devices := devicesOf(machine)
			// USB goes a moment into the boot, and the logo takes keys for 400 ms after its return.
			devices.Power = resetButton(func() {
				machine.Show(awkward.Scene{})
				lost := time.Duration(random.IntN(300)) * time.Millisecond
				back := lost + time.Duration(10+random.IntN(1500))*time.Millisecond
				time.AfterFunc(lost, func() { machine.Change(func(s *awkward.State) { s.Offline = true }) })
				time.AfterFunc(back, func() { machine.Change(func(s *awkward.State) { s.Offline, s.Scene = false, logo }) })
				time.AfterFunc(back+400*time.Millisecond, func() {
					machine.Change(func(s *awkward.State) {
						if s.LabelAt(title.Area.Min) == "" {
							s.Scene = scene(size)
						}
					})
				})
			})
			n := attach(t, devices, Parts{Chip: chip.Options{AcceptsOffline: accepts}, Dongle: dongle.Options{Size: size}})
			for boot := range 100 {
				must(t, failure(n.Power.Do(t.Context(), power.Reset)))
				err := failure(n.Keyboard.TapUntil(t.Context(), "Del", target(t, title), 100*time.Millisecond, soon))
				time.Sleep(500 * time.Millisecond)
				if state := machine.State(); err != nil || state.Holds || state.LabelAt(title.Area.Min) != title.Label {
					t.Fatalf("boot %d: %v; a key is down: %v", boot, err, state.Holds)
				}
			}
		})
	}
}

// dozing is a machine that stops reading USB, behind a kernel that keeps one report for it.
type dozing struct {
	*awkward.Machine
	mu     sync.Mutex
	asleep bool
	kept   map[hid.Kind]hid.Report
}

func (d *dozing) Send(ctx context.Context, report hid.Report) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.asleep {
		return d.Machine.Send(ctx, report)
	}
	if _, full := d.kept[report.Kind]; full {
		return hid.ErrOffline
	}
	d.kept[report.Kind] = report
	return nil
}

func (d *dozing) set(asleep bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, report := range d.kept {
		_ = d.Machine.Send(context.Background(), report) // it is online
	}
	d.asleep, d.kept = asleep, map[hid.Kind]hid.Report{}
}

func TestAPiKVMKeepsNoPressForAMachineThatHasStoppedReading(t *testing.T) {
	for _, press := range []hid.Report{{Keys: [6]hid.Key{hid.KeyEnter}}, {Kind: hid.RelativePointer, Buttons: hid.LeftButton}} {
		synctest.Test(t, func(t *testing.T) {
			machine := &dozing{Machine: awkward.New(scene(small), awkward.Habits{})}
			rig, err := Attach(t.Context(), rig.Devices{Video: machine, Input: machine}, Parts{PiKVM: true, RelativePointer: true})
			must(t, err)
			defer rig.Close()
			tap := func() error {
				return failure(hid.Play(t.Context(), rig.Input, []hid.Step{{Report: press}, {Report: press.Released()}}))
			}
			must(t, tap())
			machine.set(true)
			time.Sleep(time.Second)
			_ = tap() // kvmd may notice only afterwards
			time.Sleep(time.Second)
			machine.set(false)
			if state := machine.State(); len(state.Strokes)+len(state.Clicks) != 1 || state.Holds {
				t.Errorf("%+v arrived late: %+v", press, state)
			}
		})
	}
}

func TestACharacterThatAVNCServerDropsFailsTheTest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine := awkward.New(scene(vga), awkward.Habits{})
		n := attach(t, devicesOf(machine), Parts{VNC: true})
		if _, err := n.Keyboard.Type(t.Context(), "\x1b"); status.Of(err) != status.Wrong {
			t.Errorf("a control character: %v", err)
		}
		_, err := n.Keyboard.Type(t.Context(), "日a")
		if status.Of(err) != status.Failed || !strings.Contains(err.Error(), "character 1 of 2 was lost") || machine.State().Typed != "" {
			t.Errorf("typed %q: %v", machine.State().Typed, err)
		}
	})
}
