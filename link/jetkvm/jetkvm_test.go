package jetkvm

import (
	"image"
	"image/color"
	"image/draw"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	simulated "github.com/lootrig/lootrig/hwsim/jetkvm"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/ffmpeg"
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

// serve starts a JetKVM on loopback, with a machine that shows nothing, and returns a way to connect with a password.
func serve(t *testing.T, options simulated.Options) (*linktest.Machine, func(string) (*Device, error)) {
	if err := ffmpeg.Need("this test"); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	machine, listener, ended := &linktest.Machine{}, linktest.Listen(t), make(chan error)
	server := simulated.New(rig.Devices{Video: machine, Input: machine, Power: machine, Media: machine}, options)
	go func() { ended <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { check(t, <-ended) })
	return machine, func(given string) (*Device, error) {
		client, _ := dial.HTTPClient("")
		address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
		if given != "" {
			address.User = url.UserPassword("", given)
		}
		device, err := Open(t.Context(), Options{URL: address, Client: client, Timeout: time.Minute})
		if err == nil {
			t.Cleanup(func() { device.Close() })
		}
		return device, err
	}
}

func connect(t *testing.T, options simulated.Options) (*Device, *linktest.Machine) {
	options.Password = password
	machine, open := serve(t, options)
	device, err := open(password)
	check(t, err)
	return device, machine
}

func TestAWrongOrMissingPasswordIsTheLabFilesMistake(t *testing.T) {
	_, open := serve(t, simulated.Options{Password: password})
	for _, given := range []string{"hunter2", ""} {
		if _, err := open(given); err == nil || status.Of(err) != status.Wrong || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", given, err)
		}
	}
}

func TestWithoutFFmpegThePackageIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Open(t.Context(), Options{}); status.Of(err) != status.Wrong || !strings.Contains(err.Error(), "apt-get install ffmpeg") {
		t.Errorf("got %v", err)
	}
}

func TestVideoFollowsModeAndSignalThroughLostPackets(t *testing.T) {
	var options simulated.Options
	options.Capture.Faults.LostBytes = 0.1 // one packet in about fifty
	device, machine := connect(t, options)
	watcher := linktest.Watch(t, device)
	noSignal := func(f *frame.Frame) bool { return !f.Signal }
	watcher.Await("no signal", noSignal)
	for i, size := range []image.Point{{64, 48}, {96, 64}, {96, 64}} {
		picture := image.NewRGBA(image.Rectangle{Max: size})
		draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{uint8(255 - 100*i)}), image.Point{}, draw.Src)
		machine.Show(frame.FromImage(picture))
		watcher.Await("the picture", func(f *frame.Frame) bool {
			return f.Size == size && max(f.Picture.Y[0], 3)-3 <= picture.Pix[0] && f.Picture.Y[0] >= picture.Pix[0]-3
		})
		watcher.Fresh()
	}
	machine.Show(nil)
	watcher.Await("no signal again", noSignal)
}

func TestInputArrivesInOrderAndANewSessionReleasesIt(t *testing.T) {
	device, machine := connect(t, simulated.Options{})
	_, err := device.Play(t.Context(), linktest.Typing(us(), "in this order", 0))
	if check(t, err); machine.Typed(us()) != "in this order" {
		t.Errorf("typed %q", machine.Typed(us()))
	}
	pointed := hid.Report{Kind: hid.AbsolutePointer, X: 12345, Y: hid.AbsoluteRange - 1, Buttons: hid.MiddleButton}
	reports := []hid.Report{{Modifiers: hid.RightAlt, Keys: [6]hid.Key{hid.KeyQ}}, {Kind: hid.RelativePointer, X: -127, Y: 4}, pointed, pointed}
	reports[3].Wheel = -2
	for _, report := range slices.Delete(slices.Clone(reports), 2, 3) {
		check(t, device.Send(t.Context(), report))
	}
	if got := machine.Reports(); !slices.Equal(got[len(got)-len(reports):], reports) {
		t.Errorf("got %+v", got)
	}
	device.Session().End(os.ErrClosed)
	linktest.Eventually(t, "the release", machine.Released)
	check(t, device.Check(t.Context()))
	check(t, device.Send(t.Context(), reports[0]))
	if check(t, device.Close()); !machine.Released() {
		t.Error("Close left a key down")
	}
}

func us() *hid.Layout {
	layout, _ := hid.LayoutNamed("us")
	return layout
}

func TestAnotherClientIsLeftTheSession(t *testing.T) {
	machine, open := serve(t, simulated.Options{})
	first, err := open("a password that it does not ask for")
	check(t, err)
	second, err := open("")
	check(t, err)
	if err := <-linktest.Watch(t, first).Ended; status.Of(err) != status.Broken || !strings.Contains(err.Error(), "another client") {
		t.Errorf("got %v", err)
	}
	if check(t, second.Send(t.Context(), hid.Report{Modifiers: hid.LeftShift})); machine.Released() {
		t.Error("the second client's key did not arrive")
	}
	if second.Devices().Power != nil {
		t.Error("it has power without an extension")
	}
}

func TestPower(t *testing.T) {
	for extension, want := range map[string][]string{"atx-power": {"off", "on", "reset", "shutdown"}, "dc-power": {"off", "on"}} {
		t.Run(extension, func(t *testing.T) {
			device, machine := connect(t, simulated.Options{Extension: extension})
			for _, action := range append([]string{"on", "off"}, want...) {
				check(t, device.Devices().Power.Power(t.Context(), power.Action(action)))
			}
			if !slices.Equal(machine.Operations(), want) {
				t.Errorf("got %q", machine.Operations())
			}
		})
	}
}

func TestAnImageIsUploadedOncePerRevisionAndResumed(t *testing.T) {
	device, machine := connect(t, simulated.Options{})
	image := filepath.Join(t.TempDir(), "os & co..img")
	last := func() string { return machine.Operations()[len(machine.Operations())-1] }
	insert := func(want string) (stored string) {
		t.Helper()
		check(t, device.Insert(t.Context(), image))
		if content, err := os.ReadFile(last()); string(content) != want {
			t.Errorf("the drive has %q, not %q: %v", content, want, err)
		}
		return last()
	}
	check(t, os.WriteFile(image, []byte("first"), 0o600))
	first := insert("first")
	check(t, os.WriteFile(first, []byte("kept"), 0o600))
	insert("kept")
	check(t, os.Remove(first))
	check(t, os.WriteFile(first+".incomplete", []byte("FI"), 0o600))
	insert("FIrst")
	check(t, os.WriteFile(image, []byte("the second"), 0o600))
	insert("the second")
	if _, err := os.Stat(first); err == nil {
		t.Error("the earlier revision stays")
	}
	const remote = "http://images.invalid/os.iso"
	if check(t, device.Insert(t.Context(), remote)); last() != remote {
		t.Errorf("got %q", machine.Operations())
	}
}
