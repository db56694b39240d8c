//go:build guest && linux

package guest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hid/evdev"
	"github.com/lootrig/lootrig/hid/gadget"
)

func openGadget(t *testing.T) *gadget.Gadget {
	system, err := gadget.Linux()
	harness.Must(t, err)
	g, err := gadget.Open(t.Context(), system, gadget.Options{})
	harness.Must(t, err)
	t.Cleanup(func() {
		harness.Must(t, g.Close())
		harness.Eventually(t, "the gadget to go", func() bool { return len(glob("/sys/bus/usb/devices/1-1*")) == 0 })
		if left := glob("/sys/kernel/config/usb_gadget/*"); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	})
	eventNodes(t)
	return g
}

func send(t *testing.T, g *gadget.Gadget, reports ...hid.Report) {
	t.Helper()
	for _, report := range reports {
		harness.Must(t, g.Send(t.Context(), report))
	}
}

func key(key hid.Key) hid.Report { return hid.Report{Keys: [6]hid.Key{key}} }

// interfaces gives the class, subclass and protocol of each, as the machine reads them.
func interfaces() (all []string) {
	for _, dir := range glob("/sys/bus/usb/devices/1-1:1.*") {
		all = append(all, read(dir+"/bInterfaceClass")+read(dir+"/bInterfaceSubClass")+read(dir+"/bInterfaceProtocol"))
	}
	return all
}

var onlyHID = []string{"030101", "030102", "030000"}

func TestTheGadgetIsABootKeyboardAndTwoMice(t *testing.T) {
	g := openGadget(t)
	if got := interfaces(); !slices.Equal(got, onlyHID) {
		t.Errorf("the interfaces are %v", got)
	}
	nodes := eventNodes(t)
	machine := listen(t, nodes[:]...)
	send(t, g, hid.Report{Modifiers: hid.RightAlt}, hid.Report{Modifiers: hid.RightAlt, Keys: [6]hid.Key{0x87}}, hid.Report{})
	machine.expect(t, "key 100=1, key 89=1, key 100=0, key 89=0")
	send(t, g, hid.Report{Kind: hid.RelativePointer, X: -127, Y: 5, Wheel: 1, Buttons: hid.RightButton}, hid.Report{Kind: hid.RelativePointer})
	machine.expect(t, "key 273=1, rel 0=-127, rel 1=5, rel 8=1, rel 11=120, key 273=0")
	click := hid.Report{Kind: hid.AbsolutePointer, X: 32767, Y: 300, Buttons: hid.LeftButton}
	send(t, g, click.Released(), click, click.Released())
	machine.expect(t, "abs 0=32767, abs 1=300, key 272=1, key 272=0")

	var lamps atomic.Uint32
	go func() { _ = g.WatchLEDs(t.Context(), func(lit hid.LEDs) { lamps.Store(uint32(lit)) }) }()
	for _, want := range []hid.LEDs{hid.CapsLock, 0} {
		send(t, g, key(hid.KeyCapsLock), hid.Report{})
		harness.Eventually(t, "the Caps Lock lamp", func() bool { return lamps.Load() == uint32(want) })
	}

	system, _ := gadget.Linux()
	if _, err := gadget.Open(t.Context(), system, gadget.Options{}); err == nil || !strings.Contains(err.Error(), "another program") {
		t.Errorf("a second Open gives %v", err)
	}
}

func TestKeysThatTheMachineDoesNotCollectNeverArrive(t *testing.T) {
	g := openGadget(t)
	// Linux reads a mouse only while a program has it open.
	if err := g.Send(t.Context(), hid.Report{Kind: hid.AbsolutePointer, X: 9, Y: 9, Buttons: hid.LeftButton}); !errors.Is(err, hid.ErrUnsupported) {
		t.Errorf("a click that nobody reads gives %v", err)
	}
	harness.Write(t, "/sys/bus/usb/drivers/usbhid/unbind", "1-1:1.0")
	time.Sleep(200 * time.Millisecond)
	for range 3 {
		if err := g.Send(t.Context(), key(hid.KeyA)); !errors.Is(err, hid.ErrOffline) {
			t.Errorf("a key that nobody reads gives %v", err)
		}
	}
	// The driver that binds next could read a late key before a witness is there. Caps Lock would leave its lamp on.
	if err := g.Send(t.Context(), key(hid.KeyCapsLock)); !errors.Is(err, hid.ErrOffline) {
		t.Errorf("got %v", err)
	}
	_ = os.WriteFile("/sys/bus/usb/drivers/usbhid/bind", []byte("1-1:1.0"), 0) // it binds by itself if the gadget was plugged in again
	nodes := eventNodes(t)
	machine := listen(t, nodes[:]...)
	time.Sleep(time.Second)
	send(t, g, key(hid.KeyB), hid.Report{})
	harness.Eventually(t, "the next key", func() bool { return machine.has("key 48=0") })
	keys := slices.DeleteFunc(machine.seen(), func(event string) bool { return !strings.HasPrefix(event, "key") })
	lamp := glob("/sys/bus/usb/devices/1-1:1.0/*/input/input*/*capslock/brightness")
	if !slices.Equal(keys, []string{"key 48=1", "key 48=0"}) || len(lamp) != 1 || read(lamp[0]) != "0" {
		t.Errorf("the machine got %v, and its lamps are at %v", keys, lamp)
	}
}

func TestAnImageIsADriveOnlyWhileItIsInserted(t *testing.T) {
	g := openGadget(t)
	for name, node := range map[string]string{"os.iso": "/dev/sr0", "disk.img": "/dev/sda"} {
		contents := strings.Repeat(name+"........"[len(name):], 128<<10)
		harness.Must(t, g.Insert(t.Context(), harness.Write(t, filepath.Join(t.TempDir(), name), contents)))
		harness.Eventually(t, name+" as "+node, func() bool { return harness.Read(node) == contents })
		if drive, err := os.OpenFile(node, os.O_WRONLY, 0); err == nil {
			if _, err := drive.WriteString("x"); err == nil && drive.Sync() == nil {
				t.Errorf("%s can be written", node)
			}
			drive.Close()
		}
	}
	harness.Must(t, g.Eject(t.Context()))
	harness.Eventually(t, "only HID interfaces", func() bool { return slices.Equal(interfaces(), onlyHID) })
	machine := listen(t, eventNodes(t)[0])
	send(t, g, key(hid.KeyA), hid.Report{})
	machine.expect(t, "key 30=1, key 30=0")
}

func TestEvdevReadsBackWhatTheGadgetSends(t *testing.T) {
	g := openGadget(t)
	nodes := eventNodes(t)
	reports := make(chan hid.Report, 100)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- evdev.Follow(ctx, nodes[:2], func(report hid.Report) { reports <- report }) }()
	harness.Eventually(t, "the mouse to be read", func() bool { return g.Send(ctx, hid.Report{Kind: hid.RelativePointer}) == nil })
	time.Sleep(time.Second)
	local := listen(t, nodes[0])
	want := []hid.Report{{Kind: hid.RelativePointer, X: 7, Y: -3}, {Modifiers: hid.LeftCtrl}, {Modifiers: hid.LeftCtrl, Keys: [6]hid.Key{hid.KeyZ}}}
	for _, report := range want {
		if send(t, g, report); <-reports != report {
			t.Errorf("%+v came back as something else", report)
		}
	}
	if seen := local.seen(); len(seen) > 0 {
		t.Errorf("the pod's own programs got %v", seen)
	}
	stop()
	if err := <-ended; !errors.Is(err, context.Canceled) || len(reports) != 1 || (<-reports).Holds() {
		t.Error("the keys were not released")
	}
}
