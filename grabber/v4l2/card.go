package v4l2

import (
	"errors"
	"fmt"
	"image"
	"syscall"

	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/internal/status"
)

var (
	errNoSignal   = errors.New("no signal")
	errOutOfRange = fmt.Errorf("%w that the bridge can take", errNoSignal)
)

// tooFast is a mode that a bridge takes, but cannot pass on to the board.
type tooFast struct{ size image.Point }

func (e tooFast) Error() string {
	return fmt.Sprintf("the machine's mode, %dx%d, needs more lanes than join the bridge to this board, so there is no picture; "+
		"set the machine to a lower rate or size (two lanes carry 1080p at 50 Hz, but not at 60)", e.size.X, e.size.Y)
}

func (tooFast) Unwrap() error { return errOutOfRange }

// card is a device from its opening until it is closed or unplugged.
type card struct {
	videodev.Device
	Options
	bufferType uint32
	// A bridge senses the machine's mode and must be told to follow it. A dongle scales.
	bridge bool
	// announces says that it raises an event when the signal changes.
	announces bool
}

func openCard(open videodev.Opener, options Options) (*card, error) {
	device, err := open()
	if err != nil {
		return nil, err
	}
	c := &card{Device: device, Options: options}
	if err := c.identify(); err != nil {
		device.Close()
		return nil, err
	}
	return c, nil
}

func (c *card) identify() error {
	var capability videodev.Capability
	if err := c.Ioctl(videodev.QueryCapability, &capability); errors.Is(err, syscall.ENOTTY) {
		return status.Wrong.Errorf("not a video device")
	} else if err != nil {
		return err
	}
	switch can := capability.DeviceCaps; {
	case can&videodev.CanStream == 0, can&(videodev.CanCapture|videodev.CanCapturePlanes) == 0:
		return status.Wrong.Errorf("this node captures no video; of a dongle's two nodes, take the one that ends in index0")
	case can&videodev.NeedsMediaGraph != 0:
		return status.Wrong.Errorf("this device is set up through the media controller, as on a Raspberry Pi 5, and the driver cannot do that; use a USB dongle, or a Raspberry Pi 4 with the tc358743 overlay")
	case can&videodev.CanCapture != 0:
		c.bufferType = videodev.Capture
	default:
		c.bufferType = videodev.CapturePlanes
	}
	// A device with one input may refuse to be asked for it.
	if err := c.Ioctl(videodev.SetInput, new(c.Input)); err != nil && c.Input != 0 {
		return status.Wrong.Errorf("input=%d: %w", c.Input, err)
	}
	c.announces = c.Ioctl(videodev.SubscribeEvent, &videodev.Subscription{Type: videodev.EventSourceChange, ID: c.Input}) == nil
	if err := c.loadEDID(); err != nil {
		return err
	}
	err := c.Ioctl(videodev.QueryTimings, &videodev.Timings{})
	c.bridge = err == nil || lacksSignal(err)
	return nil
}

// lacksSignal reports whether an answer to QueryTimings means no cable, no lock or a mode out of range.
func lacksSignal(err error) bool {
	return errors.Is(err, syscall.ENOLINK) || errors.Is(err, syscall.ENOLCK) || errors.Is(err, syscall.ERANGE)
}

// sense returns the timings that a bridge receives, or errNoSignal.
func (c *card) sense() (timings videodev.Timings, err error) {
	if c.bridge {
		err = c.Ioctl(videodev.QueryTimings, &timings)
		if errors.Is(err, syscall.ERANGE) {
			err = errOutOfRange
		} else if lacksSignal(err) {
			err = errNoSignal
		}
		return timings, err
	}
	const absent = videodev.InputNoPower | videodev.InputNoSignal | videodev.InputNoLock | videodev.InputNoSync
	input := videodev.Input{Index: c.Input}
	if err = c.Ioctl(videodev.EnumInputs, &input); errors.Is(err, syscall.ENODEV) {
		return timings, err
	}
	if err == nil && input.Status&absent != 0 {
		return timings, errNoSignal
	}
	return timings, nil
}

// drainEvents takes the events that are waiting, and reports whether there were any.
func (c *card) drainEvents() (some bool) {
	for c.announces && c.Ioctl(videodev.DequeueEvent, &videodev.Event{}) == nil {
		some = true
	}
	return some
}

// tune sets the device to the signal that it has now.
func (c *card) tune() (layout, error) {
	c.drainEvents()
	timings, err := c.sense()
	if err != nil {
		return layout{}, err
	}
	var size image.Point
	if c.bridge {
		size = modeOf(timings)
		// Some bridges follow the signal by themselves, and have no such request.
		if err := c.Ioctl(videodev.SetTimings, &timings); err != nil && !errors.Is(err, syscall.ENOTTY) {
			return layout{}, fmt.Errorf("following the mode %dx%d: %w", size.X, size.Y, err)
		}
	}
	chosen, err := c.choose(size)
	if err != nil {
		return layout{}, err
	}
	got, err := c.setFormat(chosen)
	if err != nil {
		return layout{}, err
	}
	if got.sensed = size; chosen.fps > 0 {
		// A device with one rate may refuse, and then runs at that rate.
		_ = c.Ioctl(videodev.SetParameters, &videodev.Parameters{Type: c.bufferType, PerFrame: videodev.Fraction{Numerator: 1, Denominator: uint32(chosen.fps)}})
	}
	return got, nil
}

func modeOf(timings videodev.Timings) image.Point {
	return image.Pt(int(timings.Width), int(timings.Height))
}
