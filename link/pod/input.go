package pod

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/link/pod/wire"
)

const (
	// Prompt is how long input may take to reach the pod, whatever happens on screen.
	Prompt = 500 * time.Millisecond
	// Patience is how long it may take while nothing that the host watches changes.
	Patience = 3 * time.Second
)

// Input is a pod's keyboard and mouse, and a hid.Player.
type Input struct {
	client *Client
	turn   chan struct{}
	lamps  hid.Lamps
	// touches is the queue of the WatchOperator that runs, if one does.
	touches atomic.Pointer[chan *wire.Touch]
}

func newInput(c *Client) *Input {
	return &Input{client: c, turn: make(chan struct{}, 1)}
}

// Input returns the pod's keyboard and mouse.
func (c *Client) Input() *Input { return c.input }

// Send implements hid.Device.
func (i *Input) Send(ctx context.Context, report hid.Report) error {
	_, err := i.Play(ctx, []hid.Step{{Report: report}})
	return err
}

// Play implements hid.Player. It does not return while a step can still be
// sent, so with a stalled link it outlasts ctx by up to wire.Silence.
func (i *Input) Play(ctx context.Context, steps []hid.Step) ([]time.Time, error) {
	c := i.client
	select {
	case i.turn <- struct{}{}:
		defer func() { <-i.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if err := c.watcher.awaitPatterns(ctx); err != nil {
		return nil, err
	}
	if ctx.Err() != nil || c.conn.Context().Err() != nil {
		return nil, c.stopped(ctx)
	}

	now := time.Now()
	startBy, hurried := within(ctx, now.Add(Patience))
	play := &wire.Play{Seen: c.video.seen.Load()}
	play.Prompt, _ = c.clock.toPod(now.Add(Prompt))
	play.StartBy, _ = c.clock.toPod(startBy)
	if layout := hid.ActiveLayout(ctx); layout != nil {
		play.Layout = layout.Name()
	}
	var length time.Duration
	for _, step := range steps {
		play.Steps = append(play.Steps, wire.Step{Report: wire.Report(step.Report), Pause: step.Pause})
		length += step.Pause
	}
	started := c.request(wire.Main, func() *wire.Message { return &wire.Message{Play: play} })
	defer context.AfterFunc(ctx, func() { c.conn.Send(wire.Main, &wire.Message{Cancel: started.id}) })()

	reply, err := c.await(context.Background(), started)
	if err != nil {
		// The steps may still be on their way, unless the pod itself has ended the link.
		if !errors.Is(context.Cause(c.conn.Context()), io.EOF) {
			time.Sleep(time.Until(startBy.Add(min(length, wire.Silence))))
		}
		return nil, fmt.Errorf("input may or may not have been delivered: %w", err)
	}
	delivered := make([]time.Time, min(len(reply.Delivered), len(steps)))
	for n := range delivered {
		delivered[n], _ = c.clock.toHost(reply.Delivered[n])
	}
	err = reply.Err()
	switch {
	case err == nil && len(delivered) < len(steps):
		err = errors.New("the pod did not confirm every step")
	case err != nil && ctx.Err() != nil, hurried && errors.Is(err, wire.ErrLate) && time.Until(startBy) < Prompt:
		// The pod's deadline is the earliest that ctx's can be, so it may come first.
		<-ctx.Done()
		err = context.Cause(ctx)
	}
	return delivered, err
}

// within returns limit, or the deadline of ctx if that is sooner.
func within(ctx context.Context, limit time.Time) (deadline time.Time, sooner bool) {
	if deadline, has := ctx.Deadline(); has && deadline.Before(limit) {
		return deadline, true
	}
	return limit, false
}

// Close closes the whole link.
func (i *Input) Close() error { return i.client.Close() }

// WatchOperator lets the real keyboard and mouse that are plugged into the pod
// through to the machine, and calls touched with each of their reports once it
// is delivered. It returns when ctx ends or the link is lost. It has one caller at a time.
func (i *Input) WatchOperator(ctx context.Context, touched func(hid.Report, time.Time)) error {
	c := i.client
	touches := make(chan *wire.Touch, wire.Backlog)
	i.touches.Store(&touches)
	defer i.touches.Store(nil)
	c.conn.Send(wire.Main, &wire.Message{Operator: new(true)})
	defer c.conn.Send(wire.Main, &wire.Message{Operator: new(false)})
	for {
		select {
		case touch := <-touches:
			delivered, _ := c.clock.toHost(touch.Delivered)
			touched(hid.Report(touch.Report), delivered)
		case <-ctx.Done():
			return c.stopped(ctx)
		case <-c.ended():
			return c.stopped(ctx)
		}
	}
}

func (i *Input) watchLEDs(ctx context.Context, changed func(hid.LEDs)) error {
	return cmp.Or(i.lamps.Watch(ctx, i.client.ended(), changed), i.client.stopped(ctx))
}
