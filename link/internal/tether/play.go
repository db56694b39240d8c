package tether

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
)

// Send implements hid.Device.
func (l *Link[S]) Send(ctx context.Context, report hid.Report) error {
	_, err := l.Play(ctx, []hid.Step{{Report: report}})
	return err
}

// Play implements hid.Player. A release is written on time, whatever is still
// unconfirmed, so that a slow link does not stretch a press into auto-repeat.
func (l *Link[S]) Play(ctx context.Context, steps []hid.Step) ([]time.Time, error) {
	l.playing.Lock()
	defer l.playing.Unlock()
	session := l.Session()
	if session.Context().Err() != nil {
		return l.miss(ctx, steps)
	}
	delivered, err := l.play(ctx, session, steps)
	if err != nil && !errors.Is(err, hid.ErrUnsupported) {
		session.Release()
		l.held, l.pressed = hid.Report{}, 0
	}
	return delivered, err
}

// miss waits to learn whether the link is lost for good. Either way the steps
// are not sent, as they were meant for an earlier picture.
func (l *Link[S]) miss(ctx context.Context, steps []hid.Step) ([]time.Time, error) {
	l.held, l.pressed = hid.Report{}, 0
	if _, err := l.live(ctx); err != nil {
		return nil, err
	}
	if len(steps) == 1 && steps[0].Report == (hid.Report{}) {
		return []time.Time{time.Now()}, nil // a new session has released everything
	}
	return nil, fmt.Errorf("%s: the link was down for a moment: %w", l.name, hid.ErrOffline)
}

func (l *Link[S]) play(ctx context.Context, session S, steps []hid.Step) (delivered []time.Time, err error) {
	var receipt <-chan struct{}
	confirmed := 0
	settle := func() error {
		if confirmed == len(delivered) {
			return nil
		}
		if err := l.confirm(ctx, session, receipt); err != nil {
			return err
		}
		confirmed = len(delivered)
		return nil
	}
	write := func(report hid.Report) (written time.Time, err error) {
		presses := l.presses(report)
		if presses {
			err = settle()
		}
		if err == nil {
			err = session.Prepare(report)
		}
		if err == nil && presses {
			err = context.Cause(ctx)
		}
		if written = time.Now(); err == nil {
			err = session.Write(report, hid.ActiveLayout(ctx))
		}
		return written, err
	}
	for _, step := range steps {
		written, err := write(step.Report)
		if err != nil {
			if errors.Is(err, hid.ErrOffline) || errors.Is(err, hid.ErrUnsupported) {
				err = cmp.Or(settle(), err)
			}
			return delivered[:confirmed], err
		}
		if step.Report.Kind == hid.Keyboard {
			l.held = step.Report
		} else {
			l.pressed = step.Report.Buttons
		}
		delivered, receipt = append(delivered, written), session.Receipt()
		if err := pause.For(ctx, step.Pause); err != nil {
			return delivered, err
		}
	}
	err = settle()
	return delivered[:confirmed], err
}

// presses reports whether a report does more than let go.
func (l *Link[S]) presses(report hid.Report) bool {
	if report.Kind == hid.Keyboard {
		return slices.ContainsFunc(hid.KeyEvents(l.held, report), func(e hid.KeyEvent) bool { return e.Down })
	}
	return report.Buttons&^l.pressed != 0 || report.Buttons == l.pressed || report.Wheel != 0
}

func (l *Link[S]) confirm(ctx context.Context, session S, receipt <-chan struct{}) error {
	// A session notices silence itself. This is for a server that talks, but does not answer.
	limit := 3 * l.timeout
	select {
	case <-receipt:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(limit):
		session.End(fmt.Errorf("no answer for %v", limit))
	case <-session.Context().Done():
	}
	return l.broken("the link was lost while input was on its way: %v", context.Cause(session.Context()))
}
