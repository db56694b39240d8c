package gadget

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/lootrig/lootrig/hid"
)

const (
	// Deadline is how long the machine gets to collect a report.
	Deadline = 250 * time.Millisecond
	// lively is how long after a collection the machine is trusted to be reading still.
	lively = 100 * time.Millisecond
	// glance is the wait for a report that has outlived its deadline already.
	glance = 20 * time.Millisecond
)

var (
	errNotConfigured = errors.New("it has not configured the gadget")
	errNotCollected  = errors.New("it does not collect reports")
)

// endpoint is one interface. The kernel cannot take back a report that it has
// queued: it waits for the next reader, who may be an operating system minutes
// later. So a press is queued only behind a harmless report that was collected,
// and one that is left over all the same is dropped by unplugging the gadget.
type endpoint struct {
	Port
	// last is the latest report that was collected.
	last      hid.Report
	collected time.Time
	// stale says that a report which must not arrive may be queued.
	stale bool
}

// harmless reports whether r may arrive at any time: it presses, scrolls and nudges nothing.
func harmless(r hid.Report) bool { return r == r.Released() }

// Send implements hid.Device. It returns once the machine has collected the report.
func (g *Gadget) Send(ctx context.Context, report hid.Report) error {
	if err := g.take(ctx); err != nil {
		return err
	}
	defer func() { <-g.turn }()
	err := hid.ErrUnsupported
	if int(report.Kind) < len(g.endpoints) && g.endpoints[report.Kind] != nil {
		err = g.send(report)
	}
	if err == nil {
		return nil
	}
	switch {
	case errors.Is(err, errNotCollected) && report.Kind != hid.Keyboard && g.keyboardIsRead():
		err = fmt.Errorf("%w: it reads the keyboard, but not this mouse", hid.ErrUnsupported)
	case errors.Is(err, errNotCollected), errors.Is(err, errNotConfigured):
		err = fmt.Errorf("%w: %w", hid.ErrOffline, err)
	}
	if !g.releaseHeld() && g.replug() != nil {
		return g.err
	}
	return err
}

func (g *Gadget) send(report hid.Report) error {
	e := g.endpoints[report.Kind]
	// A hold must not be broken, so it leaves nothing harmless to send first.
	if time.Since(e.collected) > lively && !e.last.Holds() {
		probe := g.deliverTwice
		if report.Kind == hid.Keyboard {
			probe = g.deliver // nearly always read, and in a hurry
		}
		if err := probe(e, report.Released()); err != nil {
			return err
		}
	}
	return g.deliver(e, report)
}

// deliverTwice sees through a controller that takes one report into a buffer
// of its own, and calls it collected.
func (g *Gadget) deliverTwice(e *endpoint, report hid.Report) error {
	if err := g.deliver(e, report); err != nil {
		return err
	}
	return g.deliver(e, report)
}

func (g *Gadget) deliver(e *endpoint, report hid.Report) error {
	if g.state() != "configured" {
		return errNotConfigured
	}
	if !e.Drain(glance) {
		return errNotCollected
	}
	switch err := e.Queue(report.USB()); {
	case errors.Is(err, syscall.ESHUTDOWN), errors.Is(err, syscall.EAGAIN):
		return errNotConfigured
	case err != nil:
		return fmt.Errorf("writing to the USB gadget: %w", err)
	}
	if !e.Drain(Deadline) {
		// The report before it may be in the controller's buffer still.
		e.stale = !harmless(report) || !harmless(e.last)
		return errNotCollected
	}
	// A bus reset empties the queue too.
	if g.state() != "configured" {
		e.stale = true
		return errNotConfigured
	}
	e.last, e.collected = report, time.Now()
	return nil
}

func (g *Gadget) keyboardIsRead() bool {
	keyboard := g.endpoints[hid.Keyboard]
	return g.deliverTwice(keyboard, keyboard.last) == nil
}

// releaseHeld lets go of everything, and reports false if only unplugging can.
func (g *Gadget) releaseHeld() bool {
	// A machine that has reset its bus has forgotten what was held, and the queues are empty.
	state := g.state()
	remembers := state == "configured" || state == "suspended"
	for _, kind := range g.kinds {
		e := g.endpoints[kind]
		if remembers && (e.stale || e.last.Holds() && g.deliver(e, e.last.Released()) != nil) {
			return false
		}
		e.last, e.stale, e.collected = e.last.Released(), false, time.Time{}
	}
	return true
}
