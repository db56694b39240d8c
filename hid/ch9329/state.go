package ch9329

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
)

func (d *Device) holding() bool { return slices.ContainsFunc(d.held[:], hid.Report.Holds) }

// prepare returns nil once the line is open, the machine is known within maxAge
// to take input, and it holds only what the caller knows of.
func (d *Device) prepare(maxAge time.Duration) error {
	err := d.synchronise(maxAge)
	d.resetIfWedged(err)
	if err != nil {
		d.fail(err)
	}
	return err
}

// resetIfWedged restarts a chip that stays silent or refuses releases, as some do once their machine has rebooted.
func (d *Device) resetIfWedged(err error) {
	switch _, refused := errors.AsType[refusal](err); {
	case !refused && !errors.Is(err, ErrSilent):
		d.resetDue = time.Time{}
	case d.resetDue.IsZero():
		d.resetDue = time.Now().Add(wedged)
	case time.Now().After(d.resetDue):
		d.session.reset()
		d.resetDue = time.Now().Add(resetGap)
	}
}

func (d *Device) synchronise(maxAge time.Duration) error {
	if d.session == nil {
		line, err := d.config.Dial()
		if err != nil {
			return err
		}
		d.session = newSession(line, d.config.Baud)
	}
	if d.unsure {
		// A key that is down cannot wait for the probe, though only after the
		// probe is an answer surely this release's own.
		if err := d.release(hid.Report{}); err != nil && !errors.Is(err, hid.ErrOffline) {
			return err
		}
	}
	if d.unsure || d.session.strays || time.Since(d.probed) >= maxAge {
		info, err := d.session.probe()
		if err != nil {
			return err
		}
		if d.probed = time.Now(); !info.Online {
			return hid.ErrOffline
		}
		d.lamps.Set(info.LEDs)
	}
	if d.unsure {
		return d.releaseAll()
	}
	return nil
}

func (d *Device) release(report hid.Report) error {
	_, err := d.session.deliver(report, &report)
	return err
}

func (d *Device) releaseAll() error {
	releases := []hid.Report{{}, {Kind: hid.RelativePointer}}
	// An absolute report moves the pointer, so it goes only where one is held.
	if pointer := d.held[hid.AbsolutePointer]; pointer.Holds() {
		releases = append(releases, pointer.Released())
	}
	for _, report := range releases {
		if err := d.release(report); err != nil {
			return err
		}
		d.held[report.Kind] = report
	}
	d.unsure = false
	if d.session.strays {
		return d.synchronise(0)
	}
	return nil
}

func (d *Device) fail(err error) {
	if !d.unsure && d.holding() {
		d.dropped = err
	}
	d.unsure = true
	if _, refused := errors.AsType[refusal](err); !refused && !errors.Is(err, hid.ErrOffline) {
		d.hangUp()
	}
}

// recoverFrom releases everything after a report has failed, and lays the
// failure at the machine's door if it turns out to have dropped USB.
func (d *Device) recoverFrom(err error) error {
	d.fail(err)
	d.dropped = nil
	switch again := d.prepare(0); {
	case errors.Is(again, hid.ErrOffline):
		err = again
	case again == nil && errors.Is(err, ErrSilent):
		err = errors.New("a report or its answer was lost on the serial line")
	}
	return d.explain(err)
}

func (d *Device) hangUp() {
	if d.session != nil {
		d.session.close()
		d.session = nil
	}
}

func (d *Device) poll() {
	defer close(d.polled)
	for pause.For(d.life, idlePoll) == nil {
		select {
		case d.turn <- struct{}{}:
			if d.unsure || time.Since(d.used) >= idlePoll {
				_ = d.prepare(0) // the next report meets the same error
			}
			<-d.turn
		default:
		}
	}
}

// WatchLEDs tells of the keyboard's lamps, as hid.Lamps does.
func (d *Device) WatchLEDs(ctx context.Context, changed func(hid.LEDs)) error {
	return cmp.Or(d.lamps.Watch(ctx, d.life.Done(), changed), d.explain(errClosed))
}
