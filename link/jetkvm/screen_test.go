package jetkvm

import (
	"context"
	"image"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/frame/h264"
)

func TestACoarsePictureIsNoNewerThanTheLastSharpOne(t *testing.T) {
	const ms, key, other = time.Millisecond, "\x00\x00\x01\x65", "\x00\x00\x01\x41"
	var s screen
	began, picture := time.Now(), frame.NewPicture(image.Pt(16, 16))
	for _, step := range []struct {
		at       time.Duration
		unit     string
		change   h264.Change
		earliest time.Duration
	}{
		{0, other, h264.Small, 0},
		{100 * ms, other, h264.Large, 0},
		{400 * ms, other, h264.Large, 0},
		{800 * ms, other, h264.Small, 300 * ms},
		{900 * ms, other, h264.Same, 900 * ms},
		{920 * ms, key, h264.Small, 900 * ms},
		{940 * ms, other, h264.Small, 900 * ms},
		{960 * ms, other, h264.Small, 960 * ms},
		{1200 * ms, key, h264.Small, 960 * ms},
	} {
		at := began.Add(step.at)
		s.show(news{unit: []byte(step.unit), captured: at, arrived: at}, picture, step.change)
		ctx, stop := context.WithCancel(t.Context())
		_ = s.Stream(ctx, func(f *frame.Frame) { // it is stopped here
			stop()
			if got := f.Captured.Add(-f.Doubt).Sub(began); got != step.earliest {
				t.Errorf("the frame of %v counts from %v", step.at, got)
			}
		})
	}
}
