package pod

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/link/pod/wire"
)

// cancelWait lets a Cancel that was held up together with its Play arrive.
const cancelWait = 20 * time.Millisecond

var errWatchdog = errors.New("the host was silent for too long, so the watchdog released all keys and buttons")

func (s *session) play(ctx context.Context, play *wire.Play, watching <-chan struct{}) *wire.Reply {
	if s.devices.Input == nil {
		return wire.ReplyOf(errors.New("there is no input device"))
	}
	if layout, err := hid.LayoutNamed(play.Layout); err == nil && play.Layout != "" {
		ctx = hid.WithLayout(ctx, layout)
	}
	var delivered []time.Time
	err := s.mayStart(ctx, play, watching)
	if err == nil {
		steps := make([]hid.Step, len(play.Steps))
		for i, step := range play.Steps {
			steps[i] = hid.Step{Report: hid.Report(step.Report), Pause: step.Pause}
		}
		delivered, err = hid.Play(ctx, s.hands, steps)
	}
	if err != nil {
		s.hands.release()
	}
	reply := wire.ReplyOf(err)
	for _, at := range delivered {
		reply.Delivered = append(reply.Delivered, at.Sub(s.began))
	}
	return reply
}

func (s *session) mayStart(ctx context.Context, play *wire.Play, watching <-chan struct{}) error {
	if s.now() > play.Prompt {
		time.Sleep(cancelWait)
	}
	if err := s.inTime(ctx, play.StartBy, watching); err != nil {
		return err
	}
	if s.cutShort.Swap(false) {
		return fmt.Errorf("not delivered: %w", errWatchdog)
	}
	if s.now() > play.Prompt && s.viewer.lastEvent.Load() > play.Seen {
		return fmt.Errorf("%w, and the screen has moved on", wire.ErrLate)
	}
	return nil
}

// inTime waits until the patterns that came before a request are being watched,
// so that none misses its effect, and then checks the request's deadline.
func (s *session) inTime(ctx context.Context, startBy wire.Stamp, watching <-chan struct{}) error {
	select {
	case <-watching:
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if s.now() > startBy {
		return wire.ErrLate
	}
	return nil
}

// guard is the watchdog. While the host is silent, nothing of its stays held.
func (s *session) guard(ctx context.Context) {
	// Input that ends the silence at this very moment is not to be stopped.
	silent := func() bool { return s.conn.Quiet() >= s.Watchdog }
	for s.conn.AwaitSilence(ctx, s.Watchdog) {
		s.cancel(errWatchdog, func(_ uint64, r request) bool { return r.input && silent() })
		s.queue(s.inputWork, func() {
			if silent() && s.hands.releaseHost() {
				s.cutShort.Store(true)
				zerolog.Ctx(ctx).Warn().Msg(errWatchdog.Error())
			}
		})
		_ = pause.For(ctx, wire.Heartbeat) // the loop's condition sees the end
	}
}
