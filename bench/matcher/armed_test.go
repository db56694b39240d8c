//go:build unix

package matcher

import (
	"context"
	"image"
	"testing"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/patterns/screentest"
	"github.com/lootrig/lootrig/rig"
)

// slides is a source that shows each picture that it is sent, and says when the node has taken it.
type slides struct {
	next           chan *image.YCbCr
	refresh, shown chan struct{}
}

func (s slides) Refresh() {
	select {
	case s.refresh <- struct{}{}:
	default:
	}
}

func (s slides) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	last := &frame.Frame{}
	for {
		select {
		case picture := <-s.next:
			last = frame.Of(picture, time.Now())
			deliver(last)
			s.shown <- struct{}{}
		case <-s.refresh:
			last.Captured, last.Changed = time.Now(), nil
			deliver(last)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// BenchmarkTwoThousandArmed times the whole path of a wholly new frame, through a node that has a handler for each pattern.
func BenchmarkTwoThousandArmed(b *testing.B) {
	w := setup(b)
	var all []*patterns.Pattern
	for seed := range uint64(4) {
		source := screentest.Desktop(fullHD, 10+seed)
		for _, area := range screentest.Cut(source, 500, 1) {
			all = append(all, cut(b, source, area))
		}
	}
	source := slides{make(chan *image.YCbCr), make(chan struct{}, 1), make(chan struct{})}
	node := kernel.New(b.Context(), rig.Devices{Video: source, Lag: func() time.Duration { return time.Minute }}, kernel.Options{})
	defer node.Close()
	show := func(i int) {
		source.next <- w.frames[i%len(w.frames)].Picture
		<-source.shown
	}
	node.Screen.FollowOnly(all...)
	show(1)
	show(2)
	start := processorTime()
	for _, p := range all {
		must(node.Arm(b.Context(), kernel.When{Trigger: kernel.Appear(locate.Picture(p)), Run: func(context.Context, kernel.Occurrence) error { return nil }}))(b)
	}
	arming := processorTime() - start
	measure(b, len(all), show)
	b.ReportMetric(arming.Seconds()*1000, "arming-cpu-ms")
}
