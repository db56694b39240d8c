// Package simrig puts simulated hardware in front of a machine, so that the
// production drivers are what a script meets. Attach does it in memory, for Go
// tests; Serve does it on sockets and terminals, for other processes.
package simrig

import (
	"cmp"
	"context"
	"errors"
	"image"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/grabber/v4l2"
	"github.com/lootrig/lootrig/hid/ch9329"
	"github.com/lootrig/lootrig/hwsim/chip"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/kvmd"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/link/pikvm"
	"github.com/lootrig/lootrig/link/vnc"
	"github.com/lootrig/lootrig/rig"
)

// Parts describe a rig of a dongle and a CH9329. The zero value has no faults.
type Parts struct {
	// Faults take the place of those in Dongle and Chip.
	Faults fault.Plan
	Dongle dongle.Options
	Chip   chip.Options
	// PiKVM, NanoKVM, JetKVM or VNC takes the place of both parts, for a machine with video and
	// input. VNC has only the faults of the link and of USB, and Frozen.
	PiKVM, NanoKVM, JetKVM, VNC bool
	// Comet makes the PiKVM GL.iNet's.
	Comet bool
	// Pod does so too. With NoPixels it sends only its matches, as on a serial line.
	Pod, NoPixels bool
	// V4L2 plugs the dongle into this host, in place of a ustreamer.
	V4L2 bool
	// Uncalibrated leaves the dongle's own picture unknown, as before loot doctor.
	Uncalibrated bool
	// Raw leaves the video as the grabber gives it.
	Raw    bool
	Levels correct.Levels
	// RelativePointer is the CH9329's option pointer=relative, or the PiKVM's relative mouse.
	RelativePointer bool
}

// Rig is the production drivers, on simulated parts.
type Rig struct {
	rig.Devices
	stop    context.CancelFunc
	running sync.WaitGroup
	closers rig.Closers
}

// Attach returns the machine's devices with its video behind a dongle and its
// input behind a CH9329. It works in a synctest bubble. Close leaves the machine open.
func Attach(ctx context.Context, machine rig.Devices, parts Parts) (*Rig, error) {
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	r := &Rig{Devices: machine, stop: stop}
	r.Closer = r
	parts.Dongle.Faults, parts.Chip.Faults = parts.Faults, parts.Faults
	var err error
	switch {
	case parts.PiKVM:
		err = r.attachPiKVM(life, parts)
	case parts.NanoKVM:
		err = r.attachNanoKVM(life, parts)
	case parts.JetKVM:
		err = r.attachJetKVM(life, parts)
	case parts.Pod:
		err = r.attachPod(life, parts)
	case parts.VNC:
		err = r.attachVNC(life, parts.Faults)
	default:
		if err = r.attachVideo(life, parts); err == nil {
			err = r.attachInput(parts)
		}
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// lagOf allows for the machine, the dongle's wait for its next frame, and a busy host.
func lagOf(machine rig.Devices, faults fault.Plan) time.Duration {
	lag := rig.DefaultLag + faults.Lag
	if machine.Lag != nil {
		lag += machine.Lag().Round(time.Millisecond)
	}
	return lag
}

func (r *Rig) attachVideo(ctx context.Context, parts Parts) error {
	if r.Video == nil {
		return nil
	}
	lag := lagOf(r.Devices, parts.Faults)
	if parts.V4L2 && !parts.Dongle.Bridge {
		parts.Dongle.Size = cmp.Or(parts.Dongle.Size, image.Pt(1920, 1080))
	}
	capture := dongle.New(r.Video, parts.Dongle)
	r.running.Go(func() { _ = capture.Run(ctx) }) // the grabber reports that frames have stopped
	grab := r.overHTTP
	if parts.V4L2 {
		grab = r.overV4L2
	}
	video, err := grab(ctx, capture, parts.Faults)
	if err != nil {
		return err
	}
	calibration := correct.Calibration{Levels: parts.Levels, InventsNothing: parts.Raw || parts.Dongle.Bridge}
	if !parts.Uncalibrated && !calibration.InventsNothing {
		calibration.NoSignal = capture.OwnPicture()
	}
	r.Video, r.Watcher, r.Lag = calibration.Source(video), nil, func() time.Duration { return lag }
	return nil
}

func (r *Rig) overV4L2(ctx context.Context, capture *dongle.Dongle, _ fault.Plan) (frame.Source, error) {
	grabber, err := v4l2.Open(ctx, capture.Open, v4l2.Options{})
	if err != nil {
		return nil, err
	}
	r.SensesSignal, r.closers = grabber.ReportsSignal(), append(r.closers, grabber)
	return grabber, nil
}

func (r *Rig) overHTTP(ctx context.Context, capture *dongle.Dongle, faults fault.Plan) (frame.Source, error) {
	network := newNetwork(faults)
	server := &http.Server{Handler: capture, ReadHeaderTimeout: time.Minute}
	r.running.Go(func() { _ = server.Serve(network) }) // until Close
	r.closers = append(r.closers, server)
	source, err := mjpeg.Open(ctx, mjpeg.Config{URL: "http://dongle/stream", Client: network.client()})
	if err != nil {
		return nil, err
	}
	r.closers = append(r.closers, source)
	return source, nil
}

// reliable is the plan for TCP, which stalls and breaks but delivers no wrong byte.
func reliable(faults fault.Plan) fault.Plan {
	faults.LostBytes, faults.CorruptBytes = 0, 0
	return faults
}

func (r *Rig) attachInput(parts Parts) error {
	if r.Input == nil {
		return nil
	}
	parts.Chip.Lamps = r.Lamps
	simulated := chip.New(r.Input, parts.Chip)
	r.closers = append(r.closers, simulated)
	device, err := ch9329.Open(ch9329.Config{Name: "a simulated line", Dial: simulated.Dial, Baud: simulated.Baud(), RelativeOnly: parts.RelativePointer})
	if err != nil {
		return err
	}
	r.Input, r.Lamps, r.closers = device, device.WatchLEDs, append(r.closers, device)
	return nil
}

func (r *Rig) attachPiKVM(ctx context.Context, parts Parts) error {
	options := kvmd.Options{User: "sim", Comet: parts.Comet, RelativeMouse: parts.RelativePointer, Capture: parts.Dongle}
	network := r.serveKVM(ctx, parts.Faults, func(machine rig.Devices) serve {
		return func(ctx context.Context, listener net.Listener) error {
			return kvmd.Serve(ctx, listener, machine, options)
		}
	})
	device, err := pikvm.Open(ctx, pikvm.Options{URL: &url.URL{Scheme: "http", User: url.User(options.User), Host: "pikvm"}, Client: network.client()})
	if err != nil {
		return err
	}
	r.useKVM(device.Devices(), parts)
	return nil
}

func (r *Rig) attachVNC(ctx context.Context, faults fault.Plan) error {
	network := r.serveKVM(ctx, faults, func(machine rig.Devices) serve {
		return (&vnc.Server{Video: faults.Video(machine.Video), Input: machine.Input}).Serve
	})
	client, err := vnc.Dial(ctx, vnc.Options{Endpoint: dial.Endpoint{Address: "memory", Connect: func(ctx context.Context) (net.Conn, error) { return network.dial(ctx, "", "") }}})
	if err != nil {
		return err
	}
	r.closers = append(r.closers, client)
	r.Video, r.Watcher, r.Lag = client, nil, client.Lag
	r.Input, r.Symbols, r.Lamps, r.Check = client, client.Devices().Symbols, client.WatchLEDs, client.Check
	return nil
}

// Close closes the drivers, and then takes the parts away.
func (r *Rig) Close() error {
	err := r.closers.Close()
	r.closers = nil
	r.stop()
	r.running.Wait()
	return err
}
