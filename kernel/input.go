package kernel

import (
	"context"
	"errors"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
)

// deliveryLimit bounds one gesture, beyond its own pauses.
const deliveryLimit = 15 * time.Second

// gesture is reports that no handler or cancellation comes between.
type gesture struct {
	steps []hid.Step
	// press is the index of the last press.
	press int
	// implicit marks the kernel's own input, which is no press of the script's.
	implicit bool
	// unreported keeps the reports from the observer.
	unreported bool
}

func (g *gesture) add(report hid.Report, pause time.Duration) {
	g.steps = append(g.steps, hid.Step{Report: report, Pause: pause})
}

func (g *gesture) addPress(report hid.Report, pause time.Duration) {
	g.press = len(g.steps)
	g.add(report, pause)
}

// beginInput starts an input operation. If send is false the operation is
// over: it failed, or it belongs to a handler whose pattern went while it queued.
func (n *Node) beginInput(ctx context.Context, what string) (send bool, err error) {
	if err := n.begin(ctx, n.devices.Input != nil, "a keyboard and mouse"); err != nil {
		return false, err
	}
	if n.muted() {
		n.locked(func() { n.counts.DroppedInputs++ })
		n.report(Event{Kind: EventDropped, Text: what})
		return false, nil
	}
	return true, nil
}

func (n *Node) muted() bool { return n.running != nil && n.running.muted }

// play delivers a gesture, and returns when its last press was delivered.
// hid.ErrOffline and hid.ErrUnsupported come back as failures that wrap them.
func (n *Node) play(g gesture) (Instant, error) {
	started := time.Now()
	length := deliveryLimit
	// The press cannot have arrived before the pauses ahead of it had passed.
	earliest := started
	for i, step := range g.steps {
		length += step.Pause
		if i < g.press {
			earliest = earliest.Add(step.Pause)
		}
	}
	if !g.implicit {
		n.locked(func() { n.Screen.expectPress(earliest) })
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(n.life), length)
	defer cancel()
	delivered, err := hid.Play(hid.WithLayout(ctx, n.Keyboard.layout), n.devices.Input, g.steps)

	if !g.unreported && !n.Keyboard.secret {
		n.reportDelivered(g.steps[:len(delivered)], started)
	}
	var at Instant
	if len(delivered) > g.press {
		const slowestReceipt = 250 * time.Millisecond
		at.Time = later(delivered[g.press], earliest)
		at.Doubt = min(at.Time.Sub(earliest), slowestReceipt)
	}
	if len(delivered) > 0 {
		n.locked(func() {
			n.lastInput = delivered[len(delivered)-1]
			if !g.implicit {
				n.inputs++
				n.lastPress = later(n.lastPress, at.earliest())
			}
		})
	}
	switch {
	case err == nil:
		return at, nil
	case errors.Is(err, hid.ErrOffline):
		// The device lets go of everything as soon as it can.
		n.Keyboard.held = hid.Report{}
		n.locked(func() { n.Mouse.buttons = 0 })
		fallthrough
	case errors.Is(err, hid.ErrUnsupported):
		return at, status.Failed.Errorf("the input was not delivered: %w", err)
	case status.Of(err) == status.Failed:
		return at, err // a recording refuses input that it did not get
	default:
		return at, n.breakRig("input", err)
	}
}

func (n *Node) reportDelivered(steps []hid.Step, at time.Time) {
	for _, step := range steps {
		n.report(Event{Time: at, Kind: EventReport, Report: step.Report})
		at = at.Add(step.Pause)
	}
}

// letGo sends a release. A machine without USB holds nothing, so that is no error.
func (n *Node) letGo(report hid.Report) error {
	var g gesture
	g.add(report, 0)
	g.implicit = true
	if _, err := n.play(g); status.Of(err) == status.Broken {
		return err
	}
	return nil
}

// ended finishes an input operation.
func (n *Node) ended(at Instant, err error, e Event) (Instant, error) {
	if err == nil {
		e.Time = at.Time
		n.report(e)
		n.reached(at)
	}
	return at, err
}

func wrong(format string, args ...any) error { return status.Wrong.Errorf(format, args...) }

// offline reports whether an operation's own input met a machine without USB.
func offline(err error) bool {
	_, inHandler := errors.AsType[*HandlerError](err)
	return !inHandler && errors.Is(err, hid.ErrOffline)
}
