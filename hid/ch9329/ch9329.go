// Package ch9329 plays keyboard and mouse through WCH's CH9329, a chip that
// turns packets on a serial line into USB reports.
//
// Only releases are ever repeated. After any failure the driver releases all
// keys and buttons, and goes on trying to, opening the port again if need be.
package ch9329

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
)

// DefaultBaud is the chip's speed from the factory.
const DefaultBaud = 9600

// Bauds are the speeds that the chip can be set to.
var Bauds = []int{1200, 2400, 4800, 9600, 14400, 19200, 38400, 57600, 115200}

const (
	// idlePoll is how often an idle line asks for the lamps and the state of USB.
	idlePoll = 100 * time.Millisecond
	// busyPoll is the same between keys. The chip may accept reports that no
	// machine takes, so only asking shows that USB has gone.
	busyPoll = 300 * time.Millisecond
	// A chip is reset once it has failed for wedged, and then after each resetGap, which is time enough to restart.
	wedged, resetGap = 2 * time.Second, 10 * time.Second
)

var errClosed = errors.New("the device is closed")

// Config describes a chip and the machine that it is plugged into.
type Config struct {
	// Name starts each error.
	Name string
	// Dial opens the line, at first and again after each loss.
	Dial func() (Line, error)
	Baud int
	// RelativeOnly refuses absolute reports, which the chip accepts even when
	// the machine ignores them.
	RelativeOnly bool
	// RelativeClicks sends buttons and wheel through the relative mouse, for
	// the Linux machines that take only movement from the absolute one.
	RelativeClicks bool
	// MayBeOff takes a silent chip for one whose machine, and so whose power, is off.
	MayBeOff bool
}

// Device is a hid.Device and hid.Player.
type Device struct {
	config Config
	life   context.Context
	stop   context.CancelFunc
	polled chan struct{}
	lamps  hid.Lamps

	// turn guards what follows. Unlike a mutex, it can be waited for with a context.
	turn    chan struct{}
	session *session
	// held is the last report of each kind that may have arrived.
	held [3]hid.Report
	// unsure is set until a release of everything has reached the machine.
	unsure bool
	// dropped is why held keys were released behind the caller's back.
	dropped      error
	probed, used time.Time
	// resetDue is when a chip that goes on failing is next reset, or zero while it works.
	resetDue time.Time
}

// Open connects and releases all keys. It succeeds whether or not the machine takes USB input.
func Open(config Config) (*Device, error) {
	life, stop := context.WithCancel(context.Background())
	d := &Device{
		config: config, life: life, stop: stop, polled: make(chan struct{}),
		turn: make(chan struct{}, 1), unsure: true,
	}
	if err := d.explain(d.prepare(0)); err != nil && !errors.Is(err, hid.ErrOffline) {
		stop()
		d.hangUp()
		return nil, err
	}
	go d.poll()
	return d, nil
}

// Close implements hid.Device.
func (d *Device) Close() error {
	d.stop()
	<-d.polled
	d.turn <- struct{}{}
	defer func() { <-d.turn }()
	defer d.hangUp()
	if !d.holding() {
		return nil
	}
	d.unsure = true
	if err := d.explain(d.prepare(0)); err != nil && !errors.Is(err, hid.ErrOffline) {
		return fmt.Errorf("keys may still be down: %w", err)
	}
	return nil
}

// Send implements hid.Device.
func (d *Device) Send(ctx context.Context, report hid.Report) error {
	_, err := d.Play(ctx, []hid.Step{{Report: report}})
	return err
}

// Play implements hid.Player. The packets' time on the wire counts towards each pause.
func (d *Device) Play(ctx context.Context, steps []hid.Step) ([]time.Time, error) {
	if d.config.RelativeOnly && slices.ContainsFunc(steps, func(s hid.Step) bool { return s.Report.Kind == hid.AbsolutePointer }) {
		return nil, hid.ErrUnsupported
	}
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if d.life.Err() != nil {
		return nil, d.explain(errClosed)
	}
	delivered := make([]time.Time, 0, len(steps))
	for i, step := range steps {
		at, err := d.step(ctx, step.Report, steps[i+1:])
		if err == nil {
			delivered = append(delivered, at)
			due := at.Add(step.Pause)
			if i+1 < len(steps) {
				due = due.Add(-wire(len(encode(steps[i+1].Report).data), d.config.Baud))
			}
			err = pause.For(ctx, time.Until(due))
		}
		if err != nil && !d.unsure && d.holding() {
			d.unsure = true
			_ = d.prepare(0) // on failure the poller goes on trying
		}
		if err != nil {
			return delivered, err
		}
	}
	return delivered, nil
}

func (d *Device) step(ctx context.Context, report hid.Report, later []hid.Step) (delivered time.Time, err error) {
	if err := d.mayPlay(ctx, report); err != nil {
		return delivered, err
	}
	for _, part := range d.route(report) {
		var release *hid.Report
		if onlyReleases(d.held[part.Kind], part) {
			release = &part
		} else if part.Kind == hid.Keyboard && len(later) > 0 && later[0].Report.Kind == hid.Keyboard && onlyReleases(part, later[0].Report) {
			release = &later[0].Report
		}
		if part.Holds() {
			d.held[part.Kind] = part
		}
		if delivered, err = d.session.deliver(part, release); err != nil {
			return delivered, d.recoverFrom(err)
		}
		d.held[part.Kind] = part
	}
	d.used = time.Now()
	return delivered, nil
}

// mayPlay readies the line for a report, or says why it must not be sent.
func (d *Device) mayPlay(ctx context.Context, report hid.Report) error {
	maxAge := busyPoll
	if d.holding() {
		maxAge = time.Hour // a release must not wait for a probe
	}
	err := d.prepare(maxAge)
	if dropped := d.dropped; err == nil && dropped != nil && report.Holds() {
		// Sending what the caller still takes for held would press it a second time.
		err = fmt.Errorf("held keys were released: %w", dropped)
	}
	d.dropped = nil
	if err == nil && ctx.Err() != nil && report.Holds() {
		return context.Cause(ctx)
	}
	return d.explain(err)
}

// route splits a report into those that this machine takes.
func (d *Device) route(report hid.Report) []hid.Report {
	if !d.config.RelativeClicks || report.Kind != hid.AbsolutePointer {
		return []hid.Report{report}
	}
	parts := []hid.Report{report.Released()}
	if report.Buttons != d.held[hid.RelativePointer].Buttons || report.Wheel != 0 {
		parts = append(parts, hid.Report{Kind: hid.RelativePointer, Buttons: report.Buttons, Wheel: report.Wheel})
	}
	return parts
}

// onlyReleases reports whether next presses and moves nothing, so that it can arrive twice.
func onlyReleases(last, next hid.Report) bool {
	for _, key := range next.Keys {
		if key != 0 && !slices.Contains(last.Keys[:], key) {
			return false
		}
	}
	still := last.Released()
	return next.Modifiers&^last.Modifiers == 0 && next.Buttons&^last.Buttons == 0 && next.Wheel == 0 && next.X == still.X && next.Y == still.Y
}

func (d *Device) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrSilent) && d.config.MayBeOff:
		err = fmt.Errorf("%w: %w", hid.ErrOffline, err)
	case errors.Is(err, ErrSilent):
		err = fmt.Errorf("%w at %d baud; check the speed, the wiring, and that the machine powers the chip", err, d.config.Baud)
	}
	return fmt.Errorf("CH9329 on %s: %w", d.config.Name, err)
}
