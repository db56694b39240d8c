package remote

import (
	"context"
	"errors"
	"image"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

func TestARemoteNodeCarriesKeysAndTheSerialLineUntilItsLeaseEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine, err := agenda.New("far", "size=640x480&clock=off&blink=off")
		if err != nil {
			t.Fatal(err)
		}
		defer machine.Close()
		serial, echo := net.Pipe()
		defer serial.Close()
		go func() { _, _ = io.Copy(echo, echo) }()
		lease, end := context.WithCancel(t.Context())
		defer end()
		server := Server{Images: func(string) string { return "" }, Hold: func(id int64, _ string) (rig.Devices, context.Context, error) {
			if id != 7 {
				return rig.Devices{}, nil, errors.New("no such lease")
			}
			return rig.Devices{Input: machine, Console: power.NewConsole(serial)}, lease, nil
		}}
		dial := func(context.Context) (net.Conn, error) {
			near, far := net.Pipe()
			go func() { _ = server.attend(t.Context(), far); far.Close() }()
			return near, nil
		}
		if _, err := Open(t.Context(), dial, 8, "far"); err == nil || err.Error() != "no such lease" {
			t.Fatalf("another lease: %v", err)
		}
		rig, err := Open(t.Context(), dial, 7, "far")
		if err != nil {
			t.Fatal(err)
		}
		defer rig.Close()
		var heard []byte
		stop := rig.Console.Listen(func(output []byte, _ error) { heard = append(heard, output...) })
		_, written := io.WriteString(rig.Console, "login")
		synctest.Wait()
		stop()
		shift := hid.Report{Modifiers: hid.LeftShift}
		if err := errors.Join(written, rig.Input.Send(t.Context(), shift)); err != nil || string(heard) != "login" || machine.State().Released() {
			t.Fatalf("heard %q: %v", heard, err)
		}
		end()
		synctest.Wait()
		if late := rig.Input.Send(t.Context(), shift); late == nil || !machine.State().Released() {
			t.Errorf("after the lease: %v, %+v", late, machine.State().Modifiers)
		}
	})
}

const maskGrey = 96

func TestAnEchoStaysMaskedForTheNextScriptOnEitherHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		machine, err := agenda.New("far", "size=640x480&clock=off&blink=off")
		if err != nil {
			t.Fatal(err)
		}
		defer machine.Close()
		own := machine.Devices()
		own.Echoes, own.Closer = new(mask.Memory), nil
		lease, end := context.WithCancel(t.Context())
		defer end()
		server := Server{Images: func(string) string { return "" }, Hold: func(int64, string) (rig.Devices, context.Context, error) { return own, lease, nil }}
		connect := func() rig.Devices {
			devices, err := Open(t.Context(), func(context.Context) (net.Conn, error) {
				near, far := net.Pipe()
				go func() { _ = server.attend(lease, far); far.Close() }()
				return near, nil
			}, 7, "far")
			if err != nil {
				t.Fatal(err)
			}
			return devices
		}
		// script returns the screen as its evidence has it.
		script := func(devices rig.Devices, keys func(*kernel.Keyboard)) *frame.Frame {
			node := kernel.New(t.Context(), devices, kernel.Options{})
			keys(node.Keyboard)
			_, settling := node.Screen.WaitStill(t.Context(), image.Rectangle{}, time.Second, time.Minute)
			shot, err := node.Screen.Shot(t.Context())
			if err := errors.Join(settling, err, node.Close(), devices.Close()); err != nil {
				t.Fatal(err)
			}
			return shot
		}
		idle := func(*kernel.Keyboard) {}
		empty := script(own, func(k *kernel.Keyboard) { _, _ = k.Press(t.Context(), "Ctrl+F") })
		script(connect(), func(k *kernel.Keyboard) { _, _ = k.TypeSecret(t.Context(), "marmalade") })
		typed := script(rig.Devices{Video: machine}, idle)
		for name, open := range map[string]func() rig.Devices{"its own host": func() rig.Devices { return own }, "a client": connect} {
			shot := script(open(), idle)
			echo, shown := 0, 0
			for y := range typed.Size.Y {
				for x := range typed.Size.X {
					if luma := typed.Picture.YCbCrAt(x, y).Y; luma != empty.Picture.YCbCrAt(x, y).Y {
						echo++
						if luma == shot.Picture.YCbCrAt(x, y).Y && luma != maskGrey {
							shown++
						}
					}
				}
			}
			if echo < 100 || shown > 0 {
				t.Errorf("%s shows %d of the echo's %d pixels", name, shown, echo)
			}
		}
	})
}
