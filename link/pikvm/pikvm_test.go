package pikvm_test

import (
	"errors"
	"image"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/kvmd"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/link/pikvm"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

const password = "hunter2:with a colon"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T, machine *linktest.Machine, options kvmd.Options) *linktest.Cable {
	machine.Show(frame.NewPicture(image.Pt(64, 48)))
	options.User, options.Password = "admin", password
	listener, ended := linktest.Listen(t), make(chan error)
	go func() {
		ended <- kvmd.Serve(t.Context(), listener, rig.Devices{Video: machine, Input: machine, Power: machine, Media: machine}, options)
	}()
	t.Cleanup(func() { check(t, <-ended) })
	return linktest.NewCable(t, listener.Addr().String())
}

func open(t *testing.T, cable *linktest.Cable, user string) (*pikvm.Device, error) {
	client, err := dial.HTTPClient("")
	check(t, err)
	address := &url.URL{Scheme: "http", Host: cable.Address, User: url.UserPassword(user, password)}
	device, err := pikvm.Open(t.Context(), pikvm.Options{URL: address, Client: client, Timeout: time.Minute})
	if err == nil {
		t.Cleanup(func() { device.Close() })
	}
	return device, err
}

func connect(t *testing.T, machine *linktest.Machine, options kvmd.Options) *pikvm.Device {
	device, err := open(t, serve(t, machine, options), "admin")
	check(t, err)
	return device
}

func TestVideoFollowsModeAndSignal(t *testing.T) {
	machine := &linktest.Machine{}
	watcher := linktest.Watch(t, connect(t, machine, kvmd.Options{}))
	watcher.Await("the first mode", func(f *frame.Frame) bool { return f.Size == image.Pt(64, 48) })
	machine.Show(nil)
	watcher.Await("no signal", func(f *frame.Frame) bool { return !f.Signal })
	machine.Show(frame.NewPicture(image.Pt(96, 64)))
	watcher.Await("the second mode", func(f *frame.Frame) bool { return f.Size == image.Pt(96, 64) })
}

func TestTypingAndPointing(t *testing.T) {
	machine := &linktest.Machine{}
	device := connect(t, machine, kvmd.Options{})
	de, _ := hid.LayoutNamed("de")
	const text = "Zürich <@> é\n"
	_, err := device.Play(t.Context(), linktest.Typing(de, text, 0))
	if check(t, err); machine.Typed(de) != text {
		t.Errorf("typed %q", machine.Typed(de))
	}
	for _, report := range []hid.Report{
		{Kind: hid.AbsolutePointer, X: 0, Y: hid.AbsoluteRange - 1, Buttons: hid.RightButton},
		{Kind: hid.AbsolutePointer, X: 12345, Y: 1, Buttons: hid.MiddleButton, Wheel: 2},
	} {
		if check(t, device.Send(t.Context(), report)); !slices.Contains(machine.Reports(), report) {
			t.Errorf("%+v did not arrive", report)
		}
	}
	if err := device.Send(t.Context(), hid.Report{Kind: hid.RelativePointer, X: 1}); !errors.Is(err, hid.ErrUnsupported) {
		t.Errorf("a relative move gave %v", err)
	}
	if check(t, device.Close()); !machine.Released() {
		t.Error("Close left a button down")
	}
}

func TestARelativeMouse(t *testing.T) {
	machine := &linktest.Machine{}
	device := connect(t, machine, kvmd.Options{RelativeMouse: true})
	if err := device.Send(t.Context(), hid.Report{Kind: hid.AbsolutePointer}); !errors.Is(err, hid.ErrUnsupported) {
		t.Errorf("an absolute move gave %v", err)
	}
	move := hid.Report{Kind: hid.RelativePointer, X: -127, Y: 4}
	if check(t, device.Send(t.Context(), move)); !slices.Contains(machine.Reports(), move) {
		t.Errorf("got %+v", machine.Reports())
	}
}

func TestKeysAreRefusedWhileUSBIsDownAndFlowWhenItIsBack(t *testing.T) {
	var plugged atomic.Bool
	machine := &linktest.Machine{Refuse: func(hid.Report) error {
		if !plugged.Load() {
			return hid.ErrOffline
		}
		return nil
	}}
	device := connect(t, machine, kvmd.Options{})
	us, _ := hid.LayoutNamed("us")
	if _, err := device.Play(t.Context(), linktest.Typing(us, "a", 0)); !errors.Is(err, hid.ErrOffline) {
		t.Errorf("got %v", err)
	}
	plugged.Store(true)
	linktest.Eventually(t, "the keyboard", func() bool {
		_, err := device.Play(t.Context(), linktest.Typing(us, "b", 0))
		return err == nil
	})
	if machine.Typed(us) != "b" {
		t.Errorf("typed %q", machine.Typed(us))
	}
}

func TestADroppedLinkReleasesKeysAndComesBack(t *testing.T) {
	machine := &linktest.Machine{}
	cable := serve(t, machine, kvmd.Options{})
	device, err := open(t, cable, "admin")
	check(t, err)
	check(t, device.Send(t.Context(), hid.Report{Modifiers: hid.LeftCtrl}))
	cable.Cut()
	linktest.Eventually(t, "the release", machine.Released)
	check(t, device.Check(t.Context()))
	check(t, device.Send(t.Context(), hid.Report{Modifiers: hid.LeftCtrl}))
	if presses := slices.DeleteFunc(machine.Reports(), func(r hid.Report) bool { return !r.Holds() }); len(presses) != 2 {
		t.Errorf("the presses are %+v", presses)
	}
}

func TestAWrongUserIsTheLabFilesMistake(t *testing.T) {
	_, err := open(t, serve(t, &linktest.Machine{}, kvmd.Options{}), "root")
	if err == nil || status.Of(err) != status.Wrong || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestPower(t *testing.T) {
	for _, comet := range []bool{false, true} {
		machine := &linktest.Machine{}
		device := connect(t, machine, kvmd.Options{Comet: comet})
		for _, action := range []power.Action{power.On, power.Off, power.Off, power.On, power.Reset, power.Shutdown} {
			check(t, device.Power(t.Context(), action))
		}
		if want := []string{"off", "on", "reset", "shutdown"}; !slices.Equal(machine.Operations(), want) {
			t.Errorf("got %q", machine.Operations())
		}
		if err := device.Power(t.Context(), power.Reset); err == nil {
			t.Error("a reset that kvmd would ignore passed")
		}
	}
}

func TestAnImageIsUploadedOncePerRevision(t *testing.T) {
	machine := &linktest.Machine{}
	device := connect(t, machine, kvmd.Options{})
	image := filepath.Join(t.TempDir(), "os & co.iso")
	insert := func(want string) (stored string) {
		check(t, device.Insert(t.Context(), image))
		stored = machine.Operations()[len(machine.Operations())-1]
		if content, err := os.ReadFile(stored); string(content) != want {
			t.Errorf("the drive has %q, %v", content, err)
		}
		return stored
	}
	check(t, os.WriteFile(image, []byte("first"), 0o600))
	first := insert("first")
	check(t, os.WriteFile(first, []byte("kept"), 0o600))
	insert("kept")
	check(t, os.WriteFile(image, []byte("the second"), 0o600))
	insert("the second")
	if _, err := os.Stat(first); err == nil {
		t.Error("the earlier revision stays")
	}
	check(t, errors.Join(device.Eject(t.Context()), device.Eject(t.Context())))
}

func TestWakingTheMouseKeepsAKeyDown(t *testing.T) {
	var mouseIsRead atomic.Bool
	machine := &linktest.Machine{Refuse: func(report hid.Report) error {
		if report.Kind != hid.Keyboard && !mouseIsRead.Load() {
			return hid.ErrOffline
		}
		return nil
	}}
	device := connect(t, machine, kvmd.Options{})
	check(t, device.Send(t.Context(), hid.Report{Kind: hid.AbsolutePointer, X: 9})) // shows kvmd that the mouse is offline
	mouseIsRead.Store(true)
	ctrl, click := hid.Report{Modifiers: hid.LeftCtrl}, hid.Report{Kind: hid.AbsolutePointer, Buttons: hid.LeftButton}
	_, err := device.Play(t.Context(), []hid.Step{{Report: ctrl}, {Report: click}})
	check(t, err)
	keys := slices.DeleteFunc(machine.Reports(), func(r hid.Report) bool { return r.Kind != hid.Keyboard })
	if keys[len(keys)-1] != ctrl || !slices.Contains(machine.Reports(), click) {
		t.Errorf("got %+v", machine.Reports())
	}
}

func TestOnlyABridgeReportsTheSignal(t *testing.T) {
	for _, dongle := range []bool{false, true} {
		if connect(t, &linktest.Machine{}, kvmd.Options{USBDongle: dongle}).Devices().SensesSignal == dongle {
			t.Errorf("with a dongle %v, it says %[1]v", dongle)
		}
	}
}

func TestAV4TurnsToItsRelativeMouseAndBack(t *testing.T) {
	var inFirmware atomic.Bool
	machine := &linktest.Machine{Refuse: func(report hid.Report) error {
		if report.Kind == hid.AbsolutePointer && inFirmware.Load() {
			return hid.ErrOffline
		}
		return nil
	}}
	cable := serve(t, machine, kvmd.Options{V4: true})
	absolute, relative := hid.Report{Kind: hid.AbsolutePointer, X: 9}, hid.Report{Kind: hid.RelativePointer, X: 5}
	for range 2 { // the second finds the PiKVM as the first did
		device, err := open(t, cable, "admin")
		check(t, err)
		for _, report := range []hid.Report{absolute, relative, absolute} {
			check(t, device.Send(t.Context(), report))
			if reports := machine.Reports(); reports[len(reports)-1] != report {
				t.Errorf("%+v arrived as %+v", report, reports[len(reports)-1])
			}
		}
		inFirmware.Store(true)
		_ = device.Send(t.Context(), absolute) // shows kvmd that nothing reads it
		if err := device.Send(t.Context(), absolute); !errors.Is(err, hid.ErrUnsupported) {
			t.Errorf("in firmware, an absolute move gave %v", err)
		}
		check(t, device.Send(t.Context(), relative))
		inFirmware.Store(false)
		check(t, device.Close())
	}
}

func TestAnotherKindOfDriveIsPluggedInAgain(t *testing.T) {
	machine := &linktest.Machine{}
	device := connect(t, machine, kvmd.Options{V4: true})
	for _, name := range []string{"stick.img", "disc.iso"} {
		image := filepath.Join(t.TempDir(), name)
		check(t, os.WriteFile(image, []byte(name), 0o600))
		check(t, device.Insert(t.Context(), image))
		if !slices.ContainsFunc(machine.Operations(), func(seen string) bool { return strings.HasSuffix(seen, name) }) {
			t.Errorf("the machine has %q", machine.Operations())
		}
	}
}
