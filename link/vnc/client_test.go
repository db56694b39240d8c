package vnc

import (
	"context"
	"errors"
	"image"
	"image/color"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/link/linktest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// greys is a picture that survives the trip through RGB unchanged.
func greys(width, height, seed int) *image.YCbCr {
	picture := frame.NewPicture(image.Pt(width, height))
	for i := range picture.Y[:len(picture.Y)/2] {
		picture.Y[i] = uint8(i*seed + i/7)
	}
	return picture
}

func shows(want *image.YCbCr) func(*frame.Frame) bool {
	return func(f *frame.Frame) bool {
		return f.Signal && f.Picture.Rect == want.Rect && slices.Equal(f.Picture.Y, want.Y)
	}
}

// serve runs a server of a machine until the test ends, and returns its address.
func serve(t *testing.T, server *Server) (*linktest.Machine, string) {
	machine := &linktest.Machine{}
	machine.Show(greys(200, 100, 1))
	server.Video, server.Input = machine, machine
	listener, ended := must(server.Listen(":0")), make(chan error)
	go func() { ended <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return machine, listener.Addr().String()
}

func at(address string) dial.Endpoint { return dial.Endpoint{Network: "tcp", Address: address} }

func connect(t *testing.T, address string, options Options) *Client {
	if options.Endpoint = at(address); options.Timeout == 0 {
		options.Timeout = time.Minute
	}
	client := must(Dial(t.Context(), options))
	t.Cleanup(func() { client.Close() })
	return client
}

var keyA = hid.Report{Keys: [6]hid.Key{hid.KeyA}}

func TestThePictureFollowsTheMachine(t *testing.T) {
	for _, encoding := range []string{"raw", "zrle"} {
		t.Run(encoding, func(t *testing.T) {
			machine, address := serve(t, &Server{})
			watcher := linktest.Watch(t, connect(t, address, Options{Encoding: encoding}))
			for _, picture := range []*image.YCbCr{greys(200, 100, 1), greys(200, 100, 3), greys(333, 211, 5), greys(17, 9, 7)} {
				machine.Show(picture)
				watcher.Await("the new picture", shows(picture))
				watcher.Fresh()
			}
			red := frame.NewPicture(image.Pt(17, 9))
			red.Y[0], red.Cb[0], red.Cr[0] = color.RGBToYCbCr(200, 20, 20)
			machine.Show(red)
			watcher.Await("red", func(f *frame.Frame) bool { return f.Picture.Cr[0] > 200 })
			machine.Show(nil)
			watcher.Await("black", shows(frame.NewPicture(image.Pt(17, 9))))
		})
	}
}

func TestInputArrivesAsItWasSent(t *testing.T) {
	machine, address := serve(t, &Server{})
	client := connect(t, address, Options{})
	x, y := hid.ToAbsolute(150, 200), hid.ToAbsolute(20, 100)
	reports := []hid.Report{
		{Modifiers: hid.RightAlt},
		{Modifiers: hid.RightAlt, Keys: [6]hid.Key{hid.KeyDelete}},
		{Modifiers: hid.RightAlt},
		{},
		{Kind: hid.AbsolutePointer, X: x, Y: y},
		{Kind: hid.AbsolutePointer, X: x, Y: y, Buttons: hid.RightButton},
		{Kind: hid.AbsolutePointer, X: x, Y: y, Buttons: hid.RightButton, Wheel: -1},
	}
	for i, report := range reports {
		if err := client.Send(t.Context(), report); err != nil || !slices.Equal(machine.Reports(), reports[:i+1]) {
			t.Fatalf("after %+v: %v, %+v", report, err, machine.Reports())
		}
	}
	if err := client.Send(t.Context(), hid.Report{Kind: hid.RelativePointer, X: 5}); !errors.Is(err, hid.ErrUnsupported) {
		t.Errorf("a relative move on an absolute pointer gave %v", err)
	}
	if client.Close(); !machine.Released() {
		t.Error("Close left a button down")
	}
}

func TestACancelledPressIsReleased(t *testing.T) {
	machine, address := serve(t, &Server{})
	client := connect(t, address, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := client.Play(ctx, []hid.Step{{Report: keyA, Pause: time.Hour}, {}})
		ended <- err
	}()
	linktest.Eventually(t, "the press", func() bool { return !machine.Released() })
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	linktest.Eventually(t, "the release", machine.Released)
}

func TestAStalledLinkConfirmsNoPicture(t *testing.T) {
	machine, address := serve(t, &Server{})
	cable := linktest.NewCable(t, address)
	client := connect(t, cable.Address, Options{})
	watcher := linktest.Watch(t, client)
	watcher.Fresh()

	held, resume := cable.Stall()
	defer resume()
	stale, current := greys(200, 100, 3), greys(200, 100, 5)
	machine.Show(stale)
	<-held
	machine.Show(current)
	asked := time.Now()
	client.Session().locked(client.Session().probe)
	time.AfterFunc(200*time.Millisecond, resume)
	confirmed := watcher.Await("a confirmation", func(f *frame.Frame) bool { return !f.Captured.Add(-f.Doubt).Before(asked) })
	if !shows(current)(confirmed) {
		t.Error("a picture from before the stall passed as current")
	}
}

func TestAStalledLinkGetsNoFurtherPress(t *testing.T) {
	machine, address := serve(t, &Server{})
	cable := linktest.NewCable(t, address)
	client, us := connect(t, cable.Address, Options{}), must(hid.LayoutNamed("us"))
	_, resume := cable.Stall()
	defer resume()
	ended := make(chan error)
	go func() {
		_, err := client.Play(t.Context(), linktest.Typing(us, "abc", 0))
		ended <- err
	}()
	linktest.Eventually(t, "the first key's release", func() bool { return len(machine.Reports()) == 2 })
	cable.Cut()
	resume()
	if err := <-ended; status.Of(err) != status.Broken {
		t.Errorf("input in doubt gave %v", err)
	}
	if err := client.Check(t.Context()); err != nil || machine.Typed(us) != "a" {
		t.Errorf("typed %q, %v", machine.Typed(us), err)
	}
}

func TestAReconnectionIsSkippedFramesAndReleasesAll(t *testing.T) {
	machine, address := serve(t, &Server{})
	cable := linktest.NewCable(t, address)
	client := connect(t, cable.Address, Options{})
	watcher := linktest.Watch(t, client)
	watcher.Fresh()
	if err := client.Send(t.Context(), keyA); err != nil {
		t.Fatal(err)
	}

	_, resume := cable.Stall()
	defer resume()
	cable.Cut()
	<-client.Session().Context().Done()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := client.Send(ctx, hid.Report{Keys: [6]hid.Key{hid.KeyB}}); err == nil {
		t.Error("a key was taken with the link down")
	}
	resume()
	linktest.Eventually(t, "a count of the gap", func() bool {
		return slices.ContainsFunc(watcher.Seen(), func(f frame.Frame) bool { return f.Skipped > 0 })
	})
	if slices.ContainsFunc(watcher.Seen(), func(f frame.Frame) bool { return !f.Signal }) {
		t.Error("the lost link passed for no signal")
	}
	watcher.Await("the picture", shows(greys(200, 100, 1)))
	linktest.Eventually(t, "the release", machine.Released)
	if err := client.Check(t.Context()); err != nil || len(machine.Reports()) != 2 {
		t.Errorf("%v, %+v", err, machine.Reports())
	}
}

func TestALinkThatStaysDownIsABrokenRig(t *testing.T) {
	for name, kill := range map[string]func(*linktest.Cable, *testing.T){
		"refused": func(cable *linktest.Cable, _ *testing.T) { cable.Remove() },
		"silent": func(cable *linktest.Cable, t *testing.T) {
			_, resume := cable.Stall()
			t.Cleanup(resume)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, address := serve(t, &Server{})
			cable := linktest.NewCable(t, address)
			// An overloaded machine can miss so short a timeout, so the first connection is retried.
			client := must(dial.Retry(t.Context(), time.Minute, func(ctx context.Context) (*Client, error) {
				return Dial(ctx, Options{Endpoint: at(cable.Address), Timeout: 300 * time.Millisecond})
			}, func(error) bool { return true }))
			defer client.Close()
			watcher := linktest.Watch(t, client)
			kill(cable, t)
			for _, err := range []error{<-watcher.Ended, client.Check(t.Context()), client.Send(t.Context(), keyA)} {
				if status.Of(err) != status.Broken {
					t.Errorf("got %v", err)
				}
			}
		})
	}
}

func TestAnExcusedServerMayBeSilentPastItsTimeout(t *testing.T) {
	const timeout = 300 * time.Millisecond
	_, address := serve(t, &Server{})
	cable := linktest.NewCable(t, address)
	// An overloaded machine can miss so short a timeout before the excuse is made.
	client := must(dial.Retry(t.Context(), time.Minute, func(ctx context.Context) (*Client, error) {
		client, err := Dial(ctx, Options{Endpoint: at(cable.Address), Timeout: timeout})
		if err == nil {
			client.Excuse()
			if err = client.Check(ctx); err == nil && !client.Session().isExcused() {
				err = errors.New("it has reconnected")
			}
			if err != nil {
				client.Close()
			}
		}
		return client, err
	}, func(error) bool { return true }))
	defer client.Close()
	session := client.Session()
	_, resume := cable.Stall()
	defer resume()
	time.Sleep(3 * timeout)
	if err := context.Cause(session.Context()); err != nil {
		t.Error(err)
	}
}

func TestPasswords(t *testing.T) {
	t.Parallel()
	_, address := serve(t, &Server{Password: "sesame"})
	connect(t, address, Options{Password: "sesame"})
	for password, want := range map[string]string{"": "wants a password", "hunter2": "refused the password"} {
		_, err := Dial(t.Context(), Options{Endpoint: at(address), Password: password, Timeout: time.Minute})
		if status.Of(err) != status.Wrong || !strings.Contains(err.Error(), want) {
			t.Errorf("password %q gave %v", password, err)
		}
	}
}

func TestDialWaitsForAServerThatIsStarting(t *testing.T) {
	socket := t.TempDir() + "/s"
	machine := &linktest.Machine{}
	machine.Show(nil)
	time.AfterFunc(100*time.Millisecond, func() {
		_ = (&Server{Video: machine}).Serve(t.Context(), must(net.Listen("unix", socket)))
	})
	client := must(Dial(t.Context(), Options{Endpoint: dial.Endpoint{Network: "unix", Address: socket, Patience: time.Minute}, Timeout: time.Minute}))
	defer client.Close()
	if size := linktest.Watch(t, client).Fresh().Size; size != blankSize {
		t.Errorf("the screen is %v", size)
	}
}

// A plain server has no fences or scancodes, like those of most management controllers.
func TestAPlainServerConfirmsInputByAProbe(t *testing.T) {
	de := must(hid.LayoutNamed("de"))
	machine, address := serve(t, &Server{Layout: de})
	client := &Client{
		Link:      tether.New[*session]("plain", time.Minute),
		options:   Options{Endpoint: at(address), Layout: must(hid.LayoutNamed("us")), Timeout: time.Minute},
		encodings: []int32{encodingRaw},
	}
	must(0, client.Open(t.Context(), 0, client.connect))
	defer client.Close()
	const text = "Zürich, 5 € <@> é ô\n"
	if _, err := client.Play(hid.WithLayout(t.Context(), de), linktest.Typing(de, text, 0)); err != nil || machine.Typed(de) != text || !machine.Released() {
		t.Errorf("typed %q, %v", machine.Typed(de), err)
	}
}

func TestLettersHaveTheKeysymsOfXsOwnLayouts(t *testing.T) {
	// The values are from X11/keysymdef.h.
	for letter, keysym := range map[rune]uint32{'é': 0xE9, 'ą': 0x1B1, 'Ž': 0x1AE, 'ů': 0x1F9, 'я': 0x6D1, 'Ё': 0x6B3, 'Ъ': 0x6FF, '€': 0x20AC, 'ə': 0x1000259} {
		if keysymOfRune(letter) != keysym || runeOfKeysym(keysym) != letter {
			t.Errorf("%c is %X, and %X is %c", letter, keysymOfRune(letter), keysym, runeOfKeysym(keysym))
		}
	}
}
