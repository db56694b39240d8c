package pod

import (
	"context"
	"errors"
	"image"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/link/pod/wire"
)

// Video is a pod's frame.Source. Its frames have no Picture while the line is
// too slow for one; their matches never wait more than wire.PixelPatience.
type Video struct {
	client     *Client
	withPixels bool
	frames     chan *arrival
	pixels     chan *wire.Pixels
	// seen is the number of the frame last delivered.
	seen atomic.Uint64

	// These belong to Stream.
	live     wire.Canvas
	ahead    *wire.Pixels // have come before their frame
	due      uint64
	stamp    wire.Stamp
	previous frame.Frame
	// painted is what changed in live since the last frame.
	painted []image.Rectangle

	snapshotTurn chan struct{}
	snapshot     wire.Canvas
}

type arrival struct {
	// stream is set on the first frame after a Video message, to that message's ID.
	stream uint64
	*wire.Frame
	at time.Time
}

func newVideo(c *Client, pixels bool) *Video {
	return &Video{
		client: c, withPixels: pixels, snapshotTurn: make(chan struct{}, 1),
		frames: make(chan *arrival, wire.Backlog), pixels: make(chan *wire.Pixels, wire.Backlog),
	}
}

// Video returns the pod's video.
func (c *Client) Video() *Video { return c.video }

// Stream implements frame.Source, for one caller at a time.
func (v *Video) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	c := v.client
	stream := c.ids.Add(1)
	c.conn.Send(wire.Main, &wire.Message{ID: stream, Video: &wire.Video{Frames: true, Pixels: v.withPixels}})
	defer c.conn.Send(wire.Main, &wire.Message{Video: &wire.Video{}})
	for begun := false; ; {
		next, err := v.next(ctx)
		if err != nil {
			return err
		}
		// What an earlier Stream left behind is out of date.
		if begun = begun || next.stream == stream; !begun {
			continue
		}
		f := v.convert(next.Frame, &v.live)
		// The pod lists only real changes. Between two pictures, noise is a change too.
		if f.Picture != nil && v.previous.Picture != nil && next.stream == 0 {
			f.Changed = v.painted
		}
		v.keepOrder(f, next.Captured)
		v.previous, v.stamp, v.painted = *f, next.Captured, v.painted[:0]
		c.watcher.apply(next.Results)
		v.seen.Store(next.Number)
		deliver(f)
	}
}

// next returns the next frame, once its pixels are painted or overdue.
func (v *Video) next(ctx context.Context) (*arrival, error) {
	var next *arrival
	var overdue <-chan time.Time
	for late := false; ; {
		if err := v.paintDue(); err != nil {
			v.client.conn.Fail(err)
			return nil, v.client.stopped(ctx)
		}
		if next != nil && (late || next.Pixels <= v.live.Number()) {
			return next, nil
		}
		frames, pixels := v.frames, v.pixels
		if next != nil {
			frames, overdue = nil, time.After(time.Until(next.at.Add(wire.PixelPatience)))
		}
		if v.ahead != nil {
			pixels = nil
		}
		select {
		case next = <-frames:
			v.due = max(v.due, next.Pixels)
		case v.ahead = <-pixels:
		case <-overdue:
			late = true
		case <-ctx.Done():
			return nil, v.client.stopped(ctx)
		case <-v.client.ended():
			return nil, v.client.stopped(ctx)
		}
	}
}

// paintDue paints the pixels that have come, up to those of the latest frame.
func (v *Video) paintDue() error {
	for {
		if v.ahead == nil && len(v.pixels) > 0 {
			v.ahead = <-v.pixels
		}
		if v.ahead == nil || v.ahead.Number > v.due {
			return nil
		}
		if err := v.live.Paint(v.ahead); err != nil {
			return err
		}
		for _, area := range v.ahead.Areas {
			v.painted = append(v.painted, area.Rectangle())
		}
		v.client.conn.Send(wire.Control, &wire.Message{Painted: v.ahead.Number})
		v.ahead = nil
	}
}

func (v *Video) convert(sent *wire.Frame, pixels *wire.Canvas) *frame.Frame {
	f := &frame.Frame{Picture: pixels.Of(sent), Size: sent.Size(), Signal: sent.Size() != image.Point{}, Suspect: sent.Suspect, Skipped: int(sent.Skipped)}
	f.Captured, f.Doubt = v.client.clock.toHost(sent.Captured)
	f.Doubt += max(sent.Doubt, 0)
	for _, rect := range sent.Changed {
		if area := rect.Rectangle().Intersect(f.Bounds()); !area.Empty() {
			f.Changed = append(f.Changed, area)
		}
	}
	return f
}

// keepOrder stops a better reading of the pod's clock from moving time backwards,
// or from making a frame that is sent again look newer.
func (v *Video) keepOrder(f *frame.Frame, stamp wire.Stamp) {
	if last := v.previous.Captured; stamp == v.stamp && !last.IsZero() {
		f.Captured, f.Doubt = last, v.previous.Doubt
	} else if f.Captured.Before(last) {
		f.Captured, f.Doubt = last, f.Doubt+last.Sub(f.Captured)
	}
}

// Refresh implements frame.Source.
func (v *Video) Refresh() {
	_, after := v.client.clock.toPod(time.Now())
	v.client.conn.Send(wire.Main, &wire.Message{Refresh: &after})
}

// Snapshot fetches the pod's latest frame with its pixels, which the caller may
// keep. Only what differs from the last snapshot crosses the line.
func (v *Video) Snapshot(ctx context.Context) (*frame.Frame, error) {
	select {
	case v.snapshotTurn <- struct{}{}:
		defer func() { <-v.snapshotTurn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	reply, err := v.client.ask(ctx, wire.Main, &wire.Message{Snapshot: new(v.snapshot.Number())})
	if err == nil && reply.Frame == nil {
		err = errors.New("the pod's snapshot has no frame")
	}
	if err == nil && reply.Pixels != nil {
		err = v.snapshot.Paint(reply.Pixels)
	}
	if err != nil {
		return nil, err
	}
	return v.convert(reply.Frame, &v.snapshot).Clone(), nil
}
