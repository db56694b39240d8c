package ch9329_test

import (
	"context"
	"errors"
	"image"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hid/ch9329"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/hwsim/awkward"
	"github.com/lootrig/lootrig/hwsim/chip"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wire is a line that a test can spoil.
type wire struct {
	ch9329.Line
	// lose is asked about each packet that the driver writes.
	lose *func(packet []byte) bool
}

func (w wire) Write(packet []byte) (int, error) {
	if *w.lose != nil && (*w.lose)(packet) {
		return len(packet), nil
	}
	return w.Line.Write(packet)
}

type rig struct {
	*ch9329.Device
	chip    *chip.Chip
	machine *awkward.Machine
}

func plug(t *testing.T, config ch9329.Config, options chip.Options, lose func([]byte) bool) rig {
	t.Helper()
	r := rig{machine: awkward.New(awkward.Scene{Size: image.Pt(160, 120)}, awkward.Habits{})}
	r.chip = chip.New(r.machine, options)
	t.Cleanup(func() { r.chip.Close() })
	config.Baud = ch9329.DefaultBaud
	config.Dial = func() (ch9329.Line, error) {
		line, err := r.chip.Dial()
		return wire{line, &lose}, err
	}
	var err error
	r.Device, err = ch9329.Open(config)
	must(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func typeText(t *testing.T, device hid.Device, text string) error {
	layout, _ := hid.LayoutNamed("")
	_, err := hid.Play(t.Context(), device, linktest.Typing(layout, text, 20*time.Millisecond))
	return err
}

func (r rig) expect(t *testing.T, typed string) {
	t.Helper()
	state := r.machine.State()
	if state.Typed != typed || state.Holds {
		t.Errorf("typed %q, want %q; still held: %v", state.Typed, typed, state.Holds)
	}
}

func (r rig) expectNoRepeat(t *testing.T) {
	t.Helper()
	for _, stroke := range r.machine.State().Strokes {
		if held := stroke.Up.Sub(stroke.Down); held < 20*time.Millisecond || held > 200*time.Millisecond {
			t.Errorf("%v was down for %v", stroke.Key, held)
		}
	}
}

func isKey(packet []byte, key hid.Key) bool { return packet[3] == 0x02 && packet[7] == byte(key) }

var holdA = hid.Report{Keys: [6]hid.Key{hid.KeyA}}

func TestTypingKeepsItsPaceOnASlowLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, text := plug(t, ch9329.Config{}, chip.Options{}, nil), strings.Repeat("hello", 20)
		started := time.Now()
		must(t, typeText(t, r, text))
		r.expect(t, text)
		r.expectNoRepeat(t)
		if rate := float64(len(text)) / time.Since(started).Seconds(); rate < 20 {
			t.Errorf("%.1f keys a second, of the 22 that the line can carry", rate)
		}
	})
}

func TestLostReleaseIsRepeatedBeforeTheKeyRepeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		afterB := false
		r := plug(t, ch9329.Config{}, chip.Options{}, func(packet []byte) bool {
			lose := afterB
			afterB = isKey(packet, hid.KeyB)
			return lose
		})
		must(t, typeText(t, r, "abc"))
		r.expect(t, "abc")
		r.expectNoRepeat(t)
	})
}

func TestLostPressStopsTheTextAndIsNeverSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		presses := 0
		r := plug(t, ch9329.Config{MayBeOff: true}, chip.Options{}, func(packet []byte) bool {
			if isKey(packet, hid.KeyB) {
				presses++
			}
			return isKey(packet, hid.KeyB)
		})
		if err := typeText(t, r, "aBc"); err == nil || errors.Is(err, hid.ErrOffline) || presses != 1 {
			t.Errorf("got %v after %d presses", err, presses)
		}
		r.expect(t, "a")
		must(t, typeText(t, r, "d"))
		r.expect(t, "ad")
	})
}

func TestKeyHeldUpByAStallNeverArrivesLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plan := fault.Plan{Seed: 1, Stall: fault.Outages{Length: 5 * time.Second, Period: time.Hour}}
		begin, _, _ := plan.Schedule("stall", plan.Stall).Next()
		r := plug(t, ch9329.Config{}, chip.Options{Faults: plan}, nil)
		time.Sleep(time.Until(begin) - 50*time.Millisecond)
		must(t, r.Send(t.Context(), hid.Report{}))
		time.Sleep(time.Until(begin))
		if err := typeText(t, r, "a"); !errors.Is(err, ch9329.ErrSilent) {
			t.Errorf("got %v", err)
		}
		time.Sleep(10 * time.Second)
		must(t, typeText(t, r, "b"))
		r.expect(t, "b")
	})
}

func TestMachineWithoutUSBIsOfflineWhateverTheChipAnswers(t *testing.T) {
	for _, accepts := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			r := plug(t, ch9329.Config{}, chip.Options{AcceptsOffline: accepts}, nil)
			r.machine.Change(func(s *awkward.State) { s.Offline = true })
			if err := typeText(t, r, "lost for good"); !errors.Is(err, hid.ErrOffline) {
				t.Errorf("got %v", err)
			}
			r.machine.Change(func(s *awkward.State) { s.Offline = false })
			must(t, typeText(t, r, "back"))
			r.expect(t, "back")
		})
	}
}

func TestKeyHeldWhenTheAdapterGoesIsReleasedAndNotPressedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plan := fault.Plan{Seed: 1, Unplug: fault.Outages{Length: time.Second, Period: time.Minute}}
		_, end, _ := plan.Schedule("unplug", plan.Unplug).Next()
		r := plug(t, ch9329.Config{}, chip.Options{Faults: plan}, nil)
		must(t, r.Send(t.Context(), holdA))
		time.Sleep(time.Until(end) + 300*time.Millisecond)
		r.expect(t, "a")
		if err := r.Send(t.Context(), holdA); err == nil || !strings.Contains(err.Error(), "held keys were released") {
			t.Errorf("got %v", err)
		}
		must(t, typeText(t, r, "b"))
		r.expect(t, "ab")
	})
}

func TestEveryWayOutReleases(t *testing.T) {
	drag := hid.Report{Kind: hid.AbsolutePointer, Buttons: hid.LeftButton, X: 16384, Y: 16384}
	for name, leave := range map[string]func(*testing.T, rig){
		"close": func(t *testing.T, r rig) { must(t, r.Close()) },
		"cancel": func(t *testing.T, r rig) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if _, err := r.Play(ctx, []hid.Step{{Report: holdA, Pause: time.Hour}}); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := plug(t, ch9329.Config{}, chip.Options{}, nil)
				must(t, r.Send(t.Context(), drag))
				must(t, r.Send(t.Context(), holdA))
				leave(t, r)
				r.expect(t, "a")
				if at := r.machine.State().Pointer; at != image.Pt(80, 60) {
					t.Errorf("the pointer went to %v", at)
				}
			})
		})
	}
}

func TestOpeningReleasesWhatADeadHostLeftDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := plug(t, ch9329.Config{}, chip.Options{}, nil)
		must(t, r.Close())
		must(t, r.machine.Send(t.Context(), holdA))
		next, err := ch9329.Open(ch9329.Config{Dial: r.chip.Dial, Baud: 9600})
		must(t, err)
		r.expect(t, "a")
		must(t, next.Close())
	})
}

func TestSilentChipIsABrokenRigUnlessItsMachineMayBeOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		on := time.Now().Add(time.Minute)
		unpowered := func([]byte) bool { return time.Now().Before(on) }
		r := plug(t, ch9329.Config{MayBeOff: true}, chip.Options{}, unpowered)
		if err := typeText(t, r, "a"); !errors.Is(err, hid.ErrOffline) {
			t.Errorf("got %v", err)
		}
		time.Sleep(time.Until(on))
		must(t, typeText(t, r, "b"))
		r.expect(t, "b")
		must(t, r.Close())

		on = on.Add(time.Minute)
		_, err := ch9329.Open(ch9329.Config{Baud: 9600, Dial: func() (ch9329.Line, error) {
			line, err := r.chip.Dial()
			return wire{line, &unpowered}, err
		}})
		if err == nil || errors.Is(err, hid.ErrOffline) || !strings.Contains(err.Error(), "at 9600 baud") {
			t.Errorf("got %v", err)
		}
	})
}

func TestPointerModes(t *testing.T) {
	click := hid.Report{Kind: hid.AbsolutePointer, Buttons: hid.LeftButton, X: 8192, Y: 8192}
	synctest.Test(t, func(t *testing.T) {
		// This machine ignores the buttons of absolute reports.
		r := plug(t, ch9329.Config{RelativeClicks: true}, chip.Options{}, func(packet []byte) bool { return packet[3] == 0x04 && packet[6] != 0 })
		must(t, errors.Join(r.Send(t.Context(), click), r.Send(t.Context(), click.Released())))
		if state := r.machine.State(); len(state.Clicks) != 1 || state.Pointer != image.Pt(40, 30) || state.Holds {
			t.Errorf("%d clicks at %v", len(state.Clicks), state.Pointer)
		}
		if err := plug(t, ch9329.Config{RelativeOnly: true}, chip.Options{}, nil).Send(t.Context(), click); !errors.Is(err, hid.ErrUnsupported) {
			t.Errorf("got %v", err)
		}
	})
}

func TestLampsAreReadBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine, err := agenda.New("one", "")
		must(t, err)
		defer machine.Close()
		simulated := chip.New(machine, chip.Options{Lamps: machine.WatchLEDs})
		defer simulated.Close()
		device, err := ch9329.Open(ch9329.Config{Dial: simulated.Dial, Baud: 9600})
		must(t, err)
		var seen []hid.LEDs
		ended := make(chan error)
		go func() { ended <- device.WatchLEDs(t.Context(), func(leds hid.LEDs) { seen = append(seen, leds) }) }()
		for _, key := range []hid.Key{hid.KeyCapsLock, hid.KeyNumLock, hid.KeyCapsLock} {
			_, err := device.Play(t.Context(), []hid.Step{{Report: hid.Report{Keys: [6]hid.Key{key}}}, {}})
			must(t, err)
			time.Sleep(250 * time.Millisecond)
		}
		must(t, device.Close())
		if want := []hid.LEDs{0, hid.CapsLock, hid.CapsLock | hid.NumLock, hid.NumLock}; <-ended == nil || !slices.Equal(seen, want) {
			t.Errorf("the lamps were %v, want %v", seen, want)
		}
	})
}

func TestOnARealSerialPort(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no pseudo-terminals")
	}
	r := rig{machine: awkward.New(awkward.Scene{}, awkward.Habits{})}
	r.chip = chip.New(r.machine, chip.Options{Baud: 115200})
	defer r.chip.Close()
	path, ready, served := filepath.Join(t.TempDir(), "tty"), make(chan struct{}), make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	go func() { served <- r.chip.Serve(ctx, path, func() { close(ready) }) }()
	select {
	case <-ready:
	case err := <-served:
		t.Fatal(err)
	}
	config, err := ch9329.FromURL(&url.URL{Scheme: "ch9329", Path: path, RawQuery: "baud=115200"}, configs.Node{})
	must(t, err)
	r.Device, err = ch9329.Open(config)
	must(t, err)
	defer r.Close()
	// The usages of these keys are the bytes that a terminal would act on.
	must(t, typeText(t, r, "agjnp"))
	r.expect(t, "agjnp")
	stop()
	must(t, <-served)
	if err := typeText(t, r, "x"); err == nil || errors.Is(err, hid.ErrOffline) {
		t.Errorf("without the port: %v", err)
	}
}

func TestWrongURLs(t *testing.T) {
	for text, want := range map[string]string{
		"ch9329://":                     "expected a serial port",
		"ch9329:///dev/x?baud=9601":     "the chip's speeds are",
		"ch9329:///dev/x?bauds=9600":    "did you mean baud?",
		"ch9329:///dev/x?pointer=touch": "absolute, relative or split",
	} {
		address, _ := url.Parse(text)
		if _, err := ch9329.FromURL(address, configs.Node{}); status.Of(err) != status.Wrong || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAWedgedChipIsResetAndRTSStaysLow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		resets := 0
		r := plug(t, ch9329.Config{}, chip.Options{}, func(packet []byte) bool {
			if string(packet) == "\x57\xAB\x00\x0F\x00\x11" {
				resets++
			}
			return false
		})
		time.Sleep(time.Minute)
		r.chip.Wedge()
		time.Sleep(time.Minute)
		must(t, typeText(t, r, "ok"))
		r.expect(t, "ok")
		if resets != 1 || r.chip.RTS() {
			t.Errorf("%d resets, and RTS is %v", resets, r.chip.RTS())
		}
	})
}
