package nanokvm

import (
	"bytes"
	"image"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	simulated "github.com/lootrig/lootrig/hwsim/nanokvm"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/linktest"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

const password = "sixteen+bytes ü"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open starts with a machine that shows nothing.
func open(t *testing.T, options simulated.Options, given string) (*Device, *linktest.Machine, *linktest.Cable, error) {
	machine, listener, ended := &linktest.Machine{}, linktest.Listen(t), make(chan error)
	options.User, options.Password = "admin", password
	go func() {
		ended <- simulated.Serve(t.Context(), listener, rig.Devices{Video: machine, Input: machine, Power: machine, Media: machine}, options)
	}()
	t.Cleanup(func() { check(t, <-ended) })
	cable := linktest.NewCable(t, listener.Addr().String())
	client, _ := dial.HTTPClient("")
	device, err := Open(t.Context(), Options{URL: &url.URL{Scheme: "http", Host: cable.Address, User: url.UserPassword("admin", given)}, Client: client, Timeout: time.Minute})
	if err == nil {
		t.Cleanup(func() { device.Close() })
	}
	return device, machine, cable, err
}

func connect(t *testing.T, options simulated.Options) (*Device, *linktest.Machine, *linktest.Cable) {
	device, machine, cable, err := open(t, options, password)
	check(t, err)
	return device, machine, cable
}

func TestOpenSSLReadsThePassword(t *testing.T) {
	if _, err := exec.LookPath("openssl"); err != nil {
		t.Skip("openssl is not installed")
	}
	cmd := exec.CommandContext(t.Context(), "openssl", "enc", "-d", "-aes-256-cbc", "-md", "md5", "-a", "-A", "-k", "nanokvm-sipeed-2024")
	cmd.Stdin = strings.NewReader(obscure(password))
	if read, err := cmd.Output(); string(read) != password {
		t.Errorf("got %q, %v", read, err)
	}
}

func TestAWrongPasswordIsTheLabFilesMistake(t *testing.T) {
	if _, _, _, err := open(t, simulated.Options{}, "hunter2"); err == nil || status.Of(err) != status.Wrong || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestVideoFollowsModeAndSignal(t *testing.T) {
	for _, older := range []bool{false, true} {
		device, machine, _ := connect(t, simulated.Options{Older: older})
		watcher := linktest.Watch(t, device)
		for _, size := range []image.Point{{64, 48}, {96, 64}} {
			// Older software cannot tell no signal from a capture that has stopped.
			watcher.Await("no signal", func(f *frame.Frame) bool { return !f.Signal && f.Skipped > 0 == older })
			machine.Show(frame.NewPicture(size))
			watcher.Await("a picture", func(f *frame.Frame) bool { return f.Size == size })
			machine.Show(nil)
		}
	}
}

func TestInputArrivesAndADroppedLinkReleasesIt(t *testing.T) {
	device, machine, cable := connect(t, simulated.Options{})
	reports := []hid.Report{
		{Modifiers: hid.RightAlt, Keys: [6]hid.Key{hid.KeyQ}},
		{Kind: hid.RelativePointer, X: -127, Y: 4, Wheel: -1},
		{Kind: hid.AbsolutePointer, X: 12345, Y: hid.AbsoluteRange - 1, Buttons: hid.MiddleButton, Wheel: 2},
	}
	for _, report := range reports {
		check(t, device.Send(t.Context(), report))
	}
	if !slices.Equal(machine.Reports(), reports) {
		t.Errorf("got %+v", machine.Reports())
	}
	cable.Cut()
	linktest.Eventually(t, "the release", machine.Released)
	check(t, device.Check(t.Context()))
	check(t, device.Send(t.Context(), reports[0]))
	if check(t, device.Close()); !machine.Released() {
		t.Error("Close left a key down")
	}
}

func TestPower(t *testing.T) {
	device, machine, _ := connect(t, simulated.Options{})
	atx := device.Devices().Power
	for _, action := range []power.Action{power.On, power.Off, power.Off, power.Shutdown, power.On, power.Reset, power.Shutdown} {
		check(t, atx.Power(t.Context(), action))
	}
	if want := []string{"off", "on", "reset", "shutdown"}; !slices.Equal(machine.Operations(), want) {
		t.Errorf("got %q", machine.Operations())
	}
	if err := atx.Power(t.Context(), power.Reset); err == nil {
		t.Error("a reset behind a dark LED passed")
	}
}

func TestAnImageIsUploadedOncePerRevision(t *testing.T) {
	device, machine, _ := connect(t, simulated.Options{})
	image := filepath.Join(t.TempDir(), "os & co..ISO")
	iso := func(text string) []byte { return append(make([]byte, 0x8001), "CD001"+text...) }
	insert := func(want string) (stored string) {
		check(t, device.Insert(t.Context(), image))
		stored = machine.Operations()[len(machine.Operations())-1]
		if content, err := os.ReadFile(stored); !bytes.Equal(content, iso(want)) {
			t.Errorf("the drive has %d bytes, not %q: %v", len(content), want, err)
		}
		return stored
	}
	check(t, os.WriteFile(image, iso("first"), 0o600))
	first := insert("first")
	check(t, os.WriteFile(first, iso("kept"), 0o600))
	insert("kept")
	check(t, os.WriteFile(image, iso("the second"), 0o600))
	insert("the second")
	if _, err := os.Stat(first); err == nil {
		t.Error("the earlier revision stays")
	}
	check(t, os.WriteFile(image, []byte("no disc"), 0o600))
	if err := device.Insert(t.Context(), image); err == nil || !strings.Contains(err.Error(), "not a valid ISO") {
		t.Errorf("got %v", err)
	}
}
