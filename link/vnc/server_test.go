package vnc

import (
	"bytes"
	"context"
	"errors"
	"image"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/link/linktest"
)

// plainViewer is a viewer of the oldest kind, which has only what a test writes for it.
func plainViewer(t *testing.T, address string) (net.Conn, *wire) {
	conn := must(net.Dial("tcp", address))
	t.Cleanup(func() { conn.Close() })
	in := newWire(conn)
	in.version()
	must(conn.Write(message{}.version(3).flag(true)))
	if security := in.u32(); security != securityNone {
		t.Fatalf("security type %d", security)
	}
	in.point()
	in.pixelFormat()
	in.reason()
	return conn, in
}

func (m message) key(down bool, keysym uint32) message {
	return m.u8(msgKey).flag(down).u16(0).u32(keysym)
}

func TestSymbolsBecomeTheKeysOfTheMachinesLayout(t *testing.T) {
	de := must(hid.LayoutNamed("de"))
	machine, address := serve(t, &Server{Layout: de})
	conn, _ := plainViewer(t, address)
	var m message
	for _, keysym := range []uint32{'z', 'Y', '@', keysymOfRune('€'), 'é', 0xFE52, 'o', 0xFF0D} {
		m = m.key(true, keysym).key(false, keysym)
	}
	// On the viewer's keyboard # needs Shift, which it lets go of first.
	const shift = 0xFFE1
	must(conn.Write(m.key(true, shift).key(true, 'a').key(false, 'a').key(true, '#').key(false, shift).key(false, '3').key(true, '.').key(false, '.')))
	linktest.Eventually(t, "the text", func() bool { return machine.Typed(de) == "zY@€éô\nA#." && machine.Released() })
}

func TestAViewersCapsLockDoesNotTurnItsLettersOver(t *testing.T) {
	machine, address := serve(t, &Server{})
	conn, _ := plainViewer(t, address)
	const capsLock = 0xFFE5
	var m message
	for _, keysym := range []uint32{capsLock, 'A', 'b', '1', capsLock, 'c'} {
		m = m.key(true, keysym).key(false, keysym)
	}
	must(conn.Write(m))
	linktest.Eventually(t, "the keys", func() bool { return len(machine.Reports()) == 12 })
	if got := machine.Typed(must(hid.LayoutNamed("us"))); got != "Ab1c" {
		t.Errorf("typed %q", got)
	}
}

func TestBothScancodesOfPrintScreenPressIt(t *testing.T) {
	for _, scancode := range []uint32{0x54, 0xB7} {
		machine := &linktest.Machine{}
		newHands(&Server{Input: machine}, nil).key(t.Context(), true, 0, scancode)
		if got := machine.Reports(); len(got) != 1 || got[0].Keys[0] != hid.KeyPrintScreen {
			t.Errorf("%#x gave %+v", scancode, got)
		}
	}
}

func TestAViewerThatLeavesLetsGo(t *testing.T) {
	machine, address := serve(t, &Server{})
	conn, _ := plainViewer(t, address)
	must(conn.Write(message{}.key(true, 'A').pointer(maskLeft, image.Pt(5, 5))))
	linktest.Eventually(t, "the presses", func() bool { return len(machine.Reports()) == 2 })
	conn.Close()
	linktest.Eventually(t, "the releases", machine.Released)
}

func TestAMachineWithARelativeMouseGetsMovements(t *testing.T) {
	machine, address := serve(t, &Server{})
	machine.Refuse = func(report hid.Report) error {
		if report.Kind == hid.AbsolutePointer {
			return hid.ErrUnsupported
		}
		return nil
	}
	conn, _ := plainViewer(t, address)
	must(conn.Write(message{}.pointer(0, image.Pt(10, 10)).pointer(maskLeft, image.Pt(190, 5))))
	want := []hid.Report{{Kind: hid.RelativePointer}, {Kind: hid.RelativePointer, X: 127, Y: -5}, {Kind: hid.RelativePointer, X: 53, Buttons: hid.LeftButton}}
	linktest.Eventually(t, "the movements", func() bool { return slices.Equal(machine.Reports(), want) })
}

func TestAViewerGetsItsOwnPixelFormat(t *testing.T) {
	machine, address := serve(t, &Server{})
	picture := greys(200, 100, 0)
	picture.Y[0], picture.Y[1] = 255, 132
	machine.Show(picture)
	conn, in := plainViewer(t, address)
	rgb565 := pixelFormat{Bits: 16, Depth: 16, BigEndian: 1, TrueColour: 1, Max: [3]uint16{31, 63, 31}, Shift: [3]uint8{11, 5, 0}}
	must(conn.Write(message{msgSetPixelFormat, 0, 0, 0}.pixelFormat(rgb565).request(false, picture.Rect)))
	in.skip(4 + 12)
	if pixels := in.fill(make([]byte, 4)); !bytes.Equal(pixels, []byte{0xFF, 0xFF, 0x84, 0x30}) {
		t.Errorf("got % x, %v", pixels, in.err)
	}
}

func TestOffLoopbackAPasswordIsNeeded(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", "[::]:0"} {
		if _, err := new(Server).Listen(address); err == nil || status.Of(err) != status.Wrong {
			t.Errorf("%s gave %v", address, err)
		}
	}
}

func TestAFailedDeviceEndsTheServer(t *testing.T) {
	unplugged := errors.New("unplugged")
	machine := &linktest.Machine{Refuse: func(hid.Report) error { return unplugged }}
	machine.Show(nil)
	listener, ended := linktest.Listen(t), make(chan error)
	go func() { ended <- (&Server{Video: machine, Input: machine}).Serve(t.Context(), listener) }()
	conn, _ := plainViewer(t, listener.Addr().String())
	must(conn.Write(message{}.key(true, 'a')))
	if err := <-ended; !errors.Is(err, unplugged) || status.Of(err) != status.Broken {
		t.Errorf("got %v", err)
	}
}

// recording is a connection that says what it is given, and hears nothing.
type recording struct {
	net.Conn
	said *bytes.Reader
}

func (r recording) Read(p []byte) (int, error)     { return r.said.Read(p) }
func (recording) Write(p []byte) (int, error)      { return len(p), nil }
func (recording) Close() error                     { return nil }
func (recording) SetReadDeadline(time.Time) error  { return nil }
func (recording) SetWriteDeadline(time.Time) error { return nil }

func FuzzWhatAViewerSays(f *testing.F) {
	f.Add([]byte(message{}.key(true, 'A').pointer(9, image.Pt(3, 900)).request(false, image.Rect(0, 0, 999, 9)).fence(fenceRequest, []byte{1})))
	f.Add([]byte(offer(append([]int32{encodingZRLE}, otherEncodings...), bgrx).u8(msgSetPixelFormat, 0, 0, 0).pixelFormat(bgrx).u8(msgQEMU, 0, 0, 1).u32(0).u32(0x1D)))
	f.Fuzz(func(t *testing.T, said []byte) {
		machine := &linktest.Machine{}
		server := &Server{Video: machine, Input: machine}
		server.frames.Publish(frame.Of(greys(20, 10, 1), time.Now().Add(time.Hour)))
		conn := recording{said: bytes.NewReader(message{}.version(8).u8(securityNone, 1).u8(said...))}
		if _ = server.serveViewer(t.Context(), conn, func(error) {}); !machine.Released() {
			t.Error("something stays down")
		}
	})
}

func FuzzWhatAServerSays(f *testing.F) {
	for _, sample := range samples {
		greeting := message{}.version(8).u8(1, securityNone).u32(0).point(sampleArea.Max).pixelFormat(bgrx).text("")
		f.Add([]byte(greeting.u8(msgUpdate, 0).u16(1).rect(sampleArea).u32(uint32(sample.encoding)).u8(sample.data...)))
	}
	f.Fuzz(func(t *testing.T, said []byte) {
		client := &Client{Link: tether.New[*session]("", time.Minute), trust: must(dial.Trust("")), options: Options{User: "user", Password: "password"}}
		s := &session{client: client, conn: recording{said: bytes.NewReader(said)}, Life: tether.NewLife(context.Background()), shown: make(chan struct{})}
		if s.read(false) == nil {
			t.Error("the end of the connection went unnoticed")
		}
	})
}
