package kernel

import (
	"context"
	"image"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/scene"
)

// HasSignal reports whether the machine shows a picture now.
func (s *Screen) HasSignal(ctx context.Context) (bool, error) {
	if err := s.node.begin(ctx, s.node.devices.Video != nil, "video"); err != nil {
		return false, err
	}
	var signal, suspect bool
	err := s.catchUp(ctx, nil, func() bool { signal, suspect = s.current.Signal, s.suspect(); return false })
	if err == nil && suspect {
		err = s.awaitSight(ctx, image.Rectangle{})
	}
	s.node.reached(now())
	return signal, err
}

// Size returns the video mode.
func (s *Screen) Size(ctx context.Context) (image.Point, error) {
	var size image.Point
	err := s.withPicture(ctx, func(r rule) bool {
		size = s.current.Size
		return !s.judged().Before(r.settled)
	})
	return size, err
}

// Scene returns the picture that counts now, for reading in a region, or anywhere if
// that is empty. It may show a secret, so it must not be stored.
func (s *Screen) Scene(ctx context.Context, region image.Rectangle) (on *scene.Scene, err error) {
	if err := s.awaitSight(ctx, region); err != nil {
		return nil, err
	}
	if len(s.node.options.Withheld) > 0 {
		picture, err := s.Shot(ctx)
		if err != nil {
			return nil, err
		}
		return scene.New(picture.Picture, nil), nil
	}
	s.node.locked(func() { on = s.reader.scene() })
	if on == nil {
		on, _, err = s.fetchScene(ctx)
	}
	if err == nil && on == nil {
		err = s.node.Fail(nil, noSignal)
	}
	return on, err
}

// Shot returns the picture that counts now with secrets blanked, for storing.
func (s *Screen) Shot(ctx context.Context) (*frame.Frame, error) {
	if _, err := s.Size(ctx); err != nil {
		return nil, err
	}
	picture, err := s.maskedPixels(ctx)
	if err == nil && picture == nil {
		err = s.node.Fail(nil, noSignal)
	}
	return picture, err
}

// awaitSight waits for a picture that is surely the machine's and shows a region, or fails.
func (s *Screen) awaitSight(ctx context.Context, region image.Rectangle) error {
	var offScreen string
	err := s.withPicture(ctx, func(r rule) bool {
		offScreen = s.blindness(region)
		return !s.judged().Before(r.settled) && !s.suspect()
	})
	if err == nil && offScreen != "" {
		return s.node.Fail(nil, "%s", offScreen)
	}
	return err
}

// Evidence returns the latest picture with secrets blanked, or nil if there is none.
func (s *Screen) Evidence() *frame.Frame {
	const slowestSnapshot = time.Minute
	ctx, cancel := context.WithTimeout(s.node.life, slowestSnapshot)
	defer cancel()
	picture, _ := s.maskedPixels(ctx) // a rig that broke says so elsewhere
	return picture
}

// withPicture waits for a signal and for answers, or fails.
func (s *Screen) withPicture(ctx context.Context, answers func(rule) bool) error {
	if err := s.node.begin(ctx, s.node.devices.Video != nil, "video"); err != nil {
		return err
	}
	c := s.node.startClock(Default)
	ok, err := s.look(ctx, c, nil, answers)
	if err == nil && !ok {
		return s.node.Fail(nil, "no picture came %v%s", c, s.blindNote(image.Rectangle{}))
	}
	s.node.reached(now())
	return err
}

// pixels copies the latest picture, fetching it if need be. It is nil without a signal.
func (s *Screen) pixels(ctx context.Context) (*frame.Frame, error) {
	var picture *frame.Frame
	s.node.locked(func() { picture = s.current.Clone() })
	if snapshot := s.node.devices.Snapshot; snapshot != nil && picture.Signal && picture.Picture == nil {
		fetched, err := snapshot(ctx)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if err != nil {
			return nil, s.node.breakRig("video", err)
		}
		picture = fetched.Clone()
	}
	if picture.Picture == nil {
		return nil, nil
	}
	return picture, nil
}
