// Package v4l2 grabs video from USB dongles and HDMI bridges through Linux's
// V4L2 interface, without cgo. It follows changes of mode, loss of signal and
// replugging.
package v4l2

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/internal/pause"
)

const (
	// Patience is how long a device may be unplugged or silent before it counts as lost.
	Patience = 10 * time.Second
	// silence is how long a capture may give no frame before it is started again.
	silence = 2 * time.Second
	// senseGap spaces the questions to a device without a signal, checkGap to
	// one that has a signal and would not announce its loss.
	senseGap, checkGap = 25 * time.Millisecond, 100 * time.Millisecond
	// staleAge is the age at which a frame gives way to a newer one that is waiting.
	staleAge = 100 * time.Millisecond
)

var (
	errChanged = errors.New("the signal has changed")
	errFrozen  = errors.New("the capture is frozen: the device only repeats an old frame's time stamp or number")
)

// Grabber is a frame.Source. Stream has one caller at a time, and ends before Close.
type Grabber struct {
	open    videodev.Opener
	options Options
	card    *card
	bridge  bool

	// alive is when the last frame was delivered.
	alive   time.Time
	skipped int
	// interrupted says that frames have gone unseen since then.
	interrupted bool
	// newest is the last buffer, and frozen says that it repeated the one before.
	newest filled
	frozen bool
}

// Open checks that a device can capture as the options say.
func Open(_ context.Context, open videodev.Opener, options Options) (*Grabber, error) {
	c, err := openCard(open, options)
	if err == nil {
		if _, err = c.tune(); err == nil || errors.Is(err, errNoSignal) {
			return &Grabber{open: open, options: options, card: c, bridge: c.bridge}, nil
		}
		c.Close()
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		err = fmt.Errorf("%w; join the group video, or install configs/udev", err)
	case errors.Is(err, syscall.EBUSY):
		err = fmt.Errorf("%w; another program is capturing from it", err)
	}
	return nil, err
}

// ReportsSignal is true of a bridge. A dongle sends a picture of its own instead.
func (g *Grabber) ReportsSignal() bool { return g.bridge }

// Refresh does nothing: frames come steadily, with or without a signal.
func (*Grabber) Refresh() {}

// Close closes the device.
func (g *Grabber) Close() error {
	if g.card == nil {
		return nil
	}
	c := g.card
	g.card = nil
	return c.Close()
}

// Stream implements frame.Source. While the device is unplugged it delivers nothing.
func (g *Grabber) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	g.alive, g.skipped, g.interrupted = time.Now(), 0, false
	show := func(f *frame.Frame) {
		if g.interrupted {
			g.skipped += frame.Missed(time.Since(g.alive))
		}
		f.Skipped, g.skipped, g.interrupted = g.skipped, 0, false
		deliver(f)
		g.alive = time.Now()
	}
	var refused tooFast
	for {
		err := g.capture(ctx, show)
		mode, isTooFast := errors.AsType[tooFast](err)
		if isTooFast && mode != refused {
			zerolog.Ctx(ctx).Warn().Msg(mode.Error())
		}
		refused = mode
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.Is(err, errNoSignal):
			if errors.Is(err, errOutOfRange) {
				g.skipped += max(frame.Missed(time.Since(g.alive)), 1) // the machine shows something, which goes unseen
			}
			show(&frame.Frame{Captured: time.Now()})
		case time.Since(g.alive) > Patience:
			return fmt.Errorf("no frame for %v: %w", Patience, err)
		case errors.Is(err, errChanged):
			continue
		default:
			if !g.interrupted {
				zerolog.Ctx(ctx).Warn().Err(err).Msg("the grabber has stopped; opening it again")
			}
			g.interrupted = true
			g.Close()
		}
		gap := senseGap
		if isTooFast {
			gap = checkGap // each try costs buffers, and a line in the kernel's log
		}
		if err := pause.For(ctx, gap); err != nil {
			return err
		}
	}
}

// capture shows the frames of one video mode, and says what ended it.
func (g *Grabber) capture(ctx context.Context, show func(*frame.Frame)) (err error) {
	if g.card == nil {
		if g.card, err = openCard(g.open, g.options); err != nil {
			return err
		}
	}
	l, err := g.card.tune()
	if err != nil {
		return err
	}
	r, err := g.card.start(l)
	if err != nil {
		return err
	}
	defer r.stop()
	zerolog.Ctx(ctx).Debug().Msgf("capturing %v at %dx%d, limited range %t, BT.709 %t", l.format, l.size.X, l.size.Y, l.limited, l.rec709)

	run := &run{Grabber: g, ring: r, layout: l, decode: newDecoder(l), began: time.Now(), checked: time.Now()}
	for ctx.Err() == nil {
		if err := run.step(ctx, show); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// run is the state of one capture.
type run struct {
	*Grabber
	ring           *ring
	layout         layout
	decode         decoder
	began, checked time.Time
	last           *filled
}

func (r *run) step(ctx context.Context, show func(*frame.Frame)) error {
	state, err := r.card.Poll(ctx, checkGap)
	if err != nil {
		return err
	}
	ready, err := r.ring.take()
	if err != nil {
		return err
	}
	// Without a signal some devices go on filling buffers, so ask before trusting them.
	if err := r.checkSignal(len(ready) == 0); err != nil {
		return err
	}
	if len(ready) == 0 && state&videodev.Failed != 0 {
		return errors.New("the device reports an error")
	}
	for i, next := range ready {
		if f := r.read(next, i == len(ready)-1); f != nil {
			show(f)
		}
		if err := r.ring.giveBack(next.index); err != nil {
			return err
		}
	}
	if min(time.Since(r.alive), time.Since(r.began)) > silence {
		if r.frozen {
			return errFrozen
		}
		return errors.New("the device sends no whole frames")
	}
	return nil
}

func (r *run) checkSignal(idle bool) error {
	if r.card.drainEvents() {
		return errChanged
	}
	if r.card.announces && !idle || time.Since(r.checked) < checkGap {
		return nil
	}
	r.checked = time.Now()
	timings, err := r.card.sense()
	if err == nil && modeOf(timings) != r.layout.sensed {
		return errChanged
	}
	return err
}

// read turns a buffer into a frame, or counts it as skipped.
func (r *run) read(next filled, newest bool) *frame.Frame {
	last := r.last
	r.last = &next
	r.frozen, r.newest = next.repeats(r.newest), next
	if r.frozen {
		r.interrupted = true
		return nil
	}
	// A dongle's first frame can be left over from its last use.
	if last == nil && !r.card.bridge {
		return nil
	}
	if last != nil && next.sequence > last.sequence && !r.interrupted {
		r.skipped += int(next.sequence - last.sequence - 1)
	}
	if next.data != nil && (newest || time.Since(next.captured) < staleAge) {
		if picture, changed, ok := r.decode(next.data); ok {
			return &frame.Frame{Picture: picture, Size: picture.Rect.Size(), Signal: true, Captured: next.captured, Changed: changed}
		}
	}
	r.skipped++
	return nil
}
