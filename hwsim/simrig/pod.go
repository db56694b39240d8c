package simrig

import (
	"context"
	"errors"
	"image"
	"io/fs"
	"time"

	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/grabber/v4l2"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/fpga"
	"github.com/lootrig/lootrig/hwsim/simpod"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/link/pod/line"
	"github.com/lootrig/lootrig/link/pod/wire"
)

// pod runs the pod's firmware on its V4L2 driver, with an HDMI bridge beneath
// it, or a dongle if the kit has a size.
func (s *site) pod() error {
	options := s.capture()
	// Bytes go wrong on the link, and it is the grabber that is unplugged.
	options.Faults.LostBytes, options.Faults.CorruptBytes = 0, 0
	options.Bridge = s.kit.Size == image.Point{}
	capture := dongle.New(s.machine.Video, options)
	s.run(capture.Run)
	// A real pod was running long before a script asks it for a picture. One whose frames are all dropped never warms.
	const longestWarmUp = 10 * time.Second
	fault.Sleep(capture.Warm(), longestWarmUp)
	// The grabber's first outage may have begun already.
	grabber, err := dial.Retry(s.life, longestWarmUp+s.kit.Faults.Unplug.Length, func(ctx context.Context) (*v4l2.Grabber, error) {
		return v4l2.Open(ctx, capture.Open, v4l2.Options{})
	}, func(err error) bool { return errors.Is(err, fs.ErrNotExist) })
	if err != nil {
		return err
	}
	s.closers = append(s.closers, grabber)

	pod, lag := simpod.Pod{Devices: s.behindUSB()}, lagOf(s.machine, s.kit.Faults)
	pod.Video, pod.Watcher, pod.Lag = grabber, nil, func() time.Duration { return lag }
	if !options.Bridge {
		pod.Video = correct.Calibration{NoSignal: capture.OwnPicture()}.Source(grabber)
	}
	if s.kit.Correlator != "" {
		board, err := fpga.Attach(s.life, s.kit.Correlator, pod.Video)
		if err != nil {
			return err
		}
		pod.Video, pod.Watcher = board.Video, board.Watcher
		s.closers = append(s.closers, board)
	}
	link := s.kit.Faults
	link.Unplug = fault.Outages{}
	if s.kit.Serial || link.LostBytes+link.CorruptBytes > 0 {
		pod.Baud = line.DefaultBaud
	}
	pod.Key = wire.NewKey()
	if err := pod.Key.Save(s.file(".key")); err != nil {
		return err
	}
	listener, err := listen()
	if err != nil {
		return err
	}
	s.run(func(ctx context.Context) error { return pod.Serve(ctx, link.Link().Listener(listener)) })
	s.node.Link.URL = pod.URL(listener.Addr(), s.file(".key"))
	return nil
}
