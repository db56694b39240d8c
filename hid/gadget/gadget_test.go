package gadget_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hid/gadget"
)

var f2 = hid.Report{Keys: [6]hid.Key{hid.KeyF2}}

// What a host gets, after the interface's protocol.
const f2Down, keysUp = "1 00003b0000000000", "1 0000000000000000"

func onBothControllers(t *testing.T, machine *host, test func(*testing.T, *board, *gadget.Gadget)) {
	for _, buffered := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			b := newBoard(nil)
			if b.buffered = buffered; machine != nil {
				b.host = new(*machine)
			}
			g, err := gadget.Open(t.Context(), b, gadget.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer g.Close()
			test(t, b, g)
		})
	}
}

func tap(t *testing.T, g *gadget.Gadget) error {
	_, err := hid.Play(t.Context(), g, []hid.Step{{Report: f2, Pause: 25 * time.Millisecond}, {Pause: 25 * time.Millisecond}})
	return err
}

func presses(h *host) int { return strings.Count(strings.Join(h.got, ","), f2Down) }

func TestFirmwareThatTakesOnlyBootReportsAndOnlyHIDGetsItsKey(t *testing.T) {
	onBothControllers(t, &host{boot: true, picky: true}, func(t *testing.T, b *board, g *gadget.Gadget) {
		if err := tap(t, g); err != nil || presses(b.host) != 1 || b.host.got[len(b.host.got)-1] != keysUp {
			t.Errorf("got %v, and the firmware %q", err, b.host.got)
		}
	})
}

func TestTheDriveThatSuchFirmwareRefusesIsThereOnlyWhileInserted(t *testing.T) {
	image := filepath.Join(t.TempDir(), "os.iso")
	if err := os.WriteFile(image, make([]byte, 1<<20), 0o600); err != nil {
		t.Fatal(err)
	}
	onBothControllers(t, &host{boot: true, picky: true}, func(t *testing.T, b *board, g *gadget.Gadget) {
		if err := g.Insert(t.Context(), image); err != nil || !errors.Is(tap(t, g), hid.ErrOffline) || b.files[dir+"/functions/mass_storage.drive/lun.0/cdrom"] != "1" {
			t.Errorf("inserting gives %v and %v", err, b.links)
		}
		if err := errors.Join(g.Eject(t.Context()), tap(t, g)); err != nil || presses(b.host) != 1 {
			t.Errorf("ejecting gives %v and %q", err, b.host.got)
		}
		for _, wrong := range []string{image + "-absent", filepath.Dir(image), "http://images/os.iso"} {
			if plugs := b.plugs; g.Insert(t.Context(), wrong) == nil || b.plugs != plugs {
				t.Errorf("%s was taken for an image", wrong)
			}
		}
	})
}

func TestKeysSentWhileUSBIsDownAreReportedAndNeverArrive(t *testing.T) {
	outages := map[string]func(*board){
		"off":       func(b *board) { b.host = nil },
		"suspended": func(b *board) { b.suspended = true },
		"deaf":      func(b *board) { b.host.deaf = true },
	}
	for name, outage := range outages {
		// The outage begins long before a key, just before one, and while one is down.
		for _, begin := range []time.Duration{-time.Second, -time.Millisecond, 10 * time.Millisecond} {
			onBothControllers(t, &host{boot: true}, func(t *testing.T, b *board, g *gadget.Gadget) {
				if err := tap(t, g); err != nil {
					t.Fatal(err)
				}
				time.AfterFunc(max(begin, 0), func() { b.do(func() { outage(b) }) })
				time.Sleep(max(-begin, 0))
				var err error
				for range 3 {
					err = tap(t, g)
				}
				plugs, system := b.plugs, &host{}
				b.do(func() { b.host, b.suspended = system, false })
				if time.Sleep(time.Minute); !errors.Is(err, hid.ErrOffline) || presses(system) > 0 {
					t.Errorf("%s at %v: got %v, and the system %q", name, begin, err, system.got)
				}
				// Plugging in again disturbs firmware, so it is only for what cannot be undone otherwise.
				if (name == "off" || begin == -time.Second && !b.buffered) && plugs != 1 {
					t.Errorf("%s at %v: the gadget was plugged in %d times", name, begin, plugs)
				}
				if name != "off" && begin > 0 && plugs == 1 && !slices.Contains(system.got, keysUp) {
					t.Errorf("%s at %v: the key is stuck", name, begin)
				}
				if err := tap(t, g); err != nil || presses(system) != 1 {
					t.Errorf("%s at %v: afterwards %v and %q", name, begin, err, system.got)
				}
			})
		}
	}
}

func TestFirmwareWithoutAnAbsolutePointerKeepsItsKeyboardAndRelativeMouse(t *testing.T) {
	onBothControllers(t, &host{boot: true}, func(t *testing.T, b *board, g *gadget.Gadget) {
		for range 3 {
			if err := g.Send(t.Context(), hid.Report{Kind: hid.AbsolutePointer, X: 5, Buttons: hid.LeftButton}); !errors.Is(err, hid.ErrUnsupported) {
				t.Errorf("got %v", err)
			}
		}
		err := errors.Join(g.Send(t.Context(), hid.Report{Kind: hid.RelativePointer, X: -200, Y: 3}), tap(t, g))
		if err != nil || !slices.Contains(b.host.got, "2 00810300") || b.plugs != 1 {
			t.Errorf("got %v and %q, after %d plugs", err, b.host.got, b.plugs)
		}
		b.do(func() { b.host.boot = false })
		if slices.ContainsFunc(b.host.got, func(report string) bool { return strings.HasPrefix(report, "0 01") }) {
			t.Errorf("the click came late: %q", b.host.got)
		}
	})
}

func TestCloseReleasesAndLeavesNothing(t *testing.T) {
	onBothControllers(t, &host{}, func(t *testing.T, b *board, g *gadget.Gadget) {
		if err := errors.Join(g.Send(t.Context(), f2), g.Close()); err != nil || b.host.got[len(b.host.got)-1] != keysUp || len(b.links)+len(b.files) > 0 {
			t.Errorf("got %v and %q, leaving %v", err, b.host.got, b.files)
		}
		if g.Send(t.Context(), f2) == nil {
			t.Error("a closed gadget took a key")
		}
	})
}

func TestTheLampsAreFollowedAcrossAResetOfTheBus(t *testing.T) {
	onBothControllers(t, &host{}, func(t *testing.T, b *board, g *gadget.Gadget) {
		b.lamps <- nil
		b.lamps <- []byte{byte(hid.CapsLock)}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var lit hid.LEDs
		if _ = g.WatchLEDs(ctx, func(leds hid.LEDs) { lit = leds }); lit != hid.CapsLock {
			t.Errorf("the lamps are %v", lit)
		}
	})
}

func TestAnISOThatIsTooLargeForACDMustBootAsADisk(t *testing.T) {
	for _, c := range []struct{ bootRecord, bootSector, taken bool }{{true, false, false}, {true, true, true}, {false, false, true}} {
		head, image := make([]byte, 18*2048), filepath.Join(t.TempDir(), "os.iso")
		if c.bootRecord {
			copy(head[17*2048:], "\x00CD001\x01EL TORITO SPECIFICATION")
		}
		if c.bootSector {
			copy(head[510:], "\x55\xAA")
		}
		if err := errors.Join(os.WriteFile(image, head, 0o600), os.Truncate(image, 5<<30)); err != nil {
			t.Fatal(err)
		}
		onBothControllers(t, &host{boot: true}, func(t *testing.T, _ *board, g *gadget.Gadget) {
			if err := g.Insert(t.Context(), image); (err == nil) != c.taken {
				t.Errorf("%+v: got %v", c, err)
			}
		})
	}
}
