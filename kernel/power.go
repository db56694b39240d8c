package kernel

import (
	"context"
	"errors"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// DefaultOffTime is how long Cycle leaves a machine off, for its supply to drain.
const DefaultOffTime = 2 * time.Second

// Power is a node's power control.
type Power struct{ node *Node }

// Do carries out an action. What was on the screen before counts only once it has gone.
func (p *Power) Do(ctx context.Context, action power.Action) (Instant, error) {
	n := p.node
	if err := n.begin(ctx, n.devices.Power != nil, "power control"); err != nil {
		return Instant{}, err
	}
	started, err := n.Screen.expectPower(ctx)
	if err != nil {
		return Instant{}, err
	}
	n.locked(func() {
		n.lastPower, n.Mouse.sure = started, false
		n.Console.forget()
	})
	if err := n.control(ctx, "power "+string(action), n.devices.Power.Power(ctx, action)); err != nil {
		return Instant{}, err
	}
	at := Instant{Time: time.Now(), Doubt: time.Since(started)}
	n.locked(func() { n.lastInput, n.powerDone = at.Time, at.Time })
	n.report(Event{Time: started, Kind: EventPower, Text: string(action)})
	n.reached(at)
	return at, nil
}

// Cycle turns the machine off, and on again after offTime.
func (p *Power) Cycle(ctx context.Context, offTime time.Duration) (Instant, error) {
	if offTime == Default {
		offTime = DefaultOffTime
	}
	if _, err := p.Do(ctx, power.Off); err != nil {
		return Instant{}, err
	}
	if err := p.node.Time.Sleep(ctx, offTime); err != nil {
		return Instant{}, err
	}
	return p.Do(ctx, power.On)
}

// Media is a node's virtual drive.
type Media struct{ node *Node }

// Insert puts in the image that the lab file has under name.
func (m *Media) Insert(ctx context.Context, name, image string) (Instant, error) {
	return m.change(ctx, "insert "+name, func() error { return m.node.devices.Media.Insert(ctx, image) })
}

// Eject empties the drive.
func (m *Media) Eject(ctx context.Context) (Instant, error) {
	return m.change(ctx, "eject", func() error { return m.node.devices.Media.Eject(ctx) })
}

func (m *Media) change(ctx context.Context, what string, do func() error) (Instant, error) {
	n := m.node
	if err := n.begin(ctx, n.devices.Media != nil, "virtual media"); err != nil {
		return Instant{}, err
	}
	err := n.control(ctx, "media "+what, do())
	return n.ended(now(), err, Event{Kind: EventMedia, Text: what})
}

// control says whose fault a controller's error is.
func (n *Node) control(ctx context.Context, what string, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, power.ErrUnsupported):
		return wrong("%s: %w", what, err)
	case status.Of(err) == status.Failed:
		return err
	default:
		return n.breakRig(what, err)
	}
}
