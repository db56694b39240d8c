// Package dongle simulates capture hardware in front of any machine's video,
// beneath the production grabbers: a V4L2 device, and ustreamer serving one.
package dongle

import (
	"cmp"
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hwsim/fault"
)

// Options describe the hardware. The zero value is a sound USB dongle.
type Options struct {
	// Bridge is an HDMI bridge such as the TC358743, which never scales and
	// reports loss of signal. A USB dongle sends a picture of its own instead.
	Bridge bool
	// MostPixels, if set, is the largest mode that a bridge's lanes carry. Its capture does not start in a larger one.
	MostPixels int
	// Size is what a dongle scales every mode to. With none, its HTTP stream
	// follows the mode, and its V4L2 device offers the usual sizes.
	Size image.Point
	// FPS is frames a second; zero is 30.
	FPS int
	// Black makes the dongle's own picture black, in place of colour bars, and Logo puts one in its middle.
	Black, Logo bool
	Faults      fault.Plan
}

// Dongle samples a machine's video at a steady rate while Run runs.
type Dongle struct {
	video                    frame.Source
	options                  Options
	started                  time.Time
	noSignal, frozen, unplug fault.Schedule

	mu      sync.Mutex
	mirror  frame.Mirror
	current *frame.Frame
	dirty   bool
	viewers map[chan shot]struct{}
	// sent is the picture of the latest shot.
	sent *image.YCbCr
	// warm is closed by the first shot.
	warm   chan struct{}
	warmed sync.Once
}

// shot is one frame on its way to the host.
type shot struct {
	// picture never changes, and is shared by the shots of a still screen. It is
	// nil without a signal.
	picture  *image.YCbCr
	sequence uint32
	// stamp is the time of capture, as the hardware gives it. due is later only when it is frozen.
	stamp, due time.Time
}

// New plugs a dongle into a machine's video output.
func New(video frame.Source, options Options) *Dongle {
	options.FPS = cmp.Or(options.FPS, 30)
	faults := options.Faults
	return &Dongle{
		video: video, options: options, started: time.Now(), viewers: map[chan shot]struct{}{}, warm: make(chan struct{}),
		noSignal: faults.Schedule("signal", faults.NoSignal), frozen: faults.Schedule("frozen", faults.Frozen),
		unplug: faults.Schedule("unplug", faults.Unplug),
	}
}

// Run captures until ctx ends or the machine's video is lost.
func (d *Dongle) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	delayed := make(chan shot, 2+int(d.options.Faults.Lag/d.interval()))
	group.Go(func() error { return d.video.Stream(ctx, d.take) })
	group.Go(func() error { d.sample(ctx, delayed); return nil })
	group.Go(func() error {
		for next := range delayed {
			if fault.Sleep(ctx.Done(), time.Until(next.due)) {
				d.broadcast(next)
			}
		}
		return nil
	})
	return group.Wait()
}

// Warm is closed once a frame has come through. Until then a bridge reports no signal.
func (d *Dongle) Warm() <-chan struct{} { return d.warm }

func (d *Dongle) interval() time.Duration { return time.Second / time.Duration(d.options.FPS) }

func (d *Dongle) take(f *frame.Frame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.current = d.mirror.Apply(f)
	d.dirty = d.dirty || len(d.current.Changed) > 0 || !f.Signal
}

func (d *Dongle) sample(ctx context.Context, delayed chan<- shot) {
	defer close(delayed)
	ticks := time.NewTicker(d.interval())
	defer ticks.Stop()
	drops := d.options.Faults.Random("frames")
	var screen *image.YCbCr
	var last shot
	for sequence := uint32(0); ; sequence++ {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		// A virtual machine looks at its screen less often the longer it is left alone.
		if refreshEvery := uint32(max(d.options.FPS/10, 1)); sequence%refreshEvery == 0 {
			d.video.Refresh()
		}
		due := time.Now().Add(d.options.Faults.Lag)
		next := shot{sequence: sequence, stamp: due, due: due}
		var started bool
		if screen, started = d.screen(screen); !d.noSignal.Active() {
			next.picture = screen
		}
		if d.frozen.Active() && !last.stamp.IsZero() {
			next, next.due = last, due
		}
		if drops.Float64() >= d.options.Faults.DroppedFrames && started {
			last = next
			delayed <- next
		}
	}
}

// screen returns the machine's picture, which is last if nothing has changed.
func (d *Dongle) screen(last *image.YCbCr) (picture *image.YCbCr, started bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.dirty {
		return last, d.current != nil
	}
	d.dirty = false
	if current := d.current.Picture; current != nil {
		picture = new(*current)
		picture.Y, picture.Cb, picture.Cr = slices.Clone(current.Y), slices.Clone(current.Cb), slices.Clone(current.Cr)
		for range d.options.Faults.Squeezes {
			squeeze(picture)
		}
	}
	return picture, true
}

func (d *Dongle) broadcast(next shot) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sent = next.picture
	d.warmed.Do(func() { close(d.warm) })
	for viewer := range d.viewers {
		select {
		case viewer <- next:
		default: // the viewer's buffers are full
		}
	}
}

// watch returns the shots from now until stop.
func (d *Dongle) watch() (shots <-chan shot, stop func()) {
	viewer := make(chan shot, 4)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.viewers[viewer] = struct{}{}
	return viewer, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.viewers, viewer)
	}
}
