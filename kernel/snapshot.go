package kernel

import (
	"context"
	"fmt"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// HasSnapshots reports whether the machine can be saved and loaded.
func (p *Power) HasSnapshots() bool { return p.node.devices.Snapshots != nil }

// Snapshot saves or loads the machine's state. It first lets go of all keys, so that no snapshot has one down.
// A load counts as a press and not as a power operation: what it brings back may be the very picture that was showing.
func (p *Power) Snapshot(ctx context.Context, action power.SnapshotAction, name string) (Instant, error) {
	n, what := p.node, action.Of(name)
	if err := n.begin(ctx, p.HasSnapshots(), "snapshots, which power: qmp://... gives"); err != nil {
		return Instant{}, err
	}
	for _, release := range []func() error{n.Keyboard.release, n.Mouse.release} {
		if err := release(); err != nil {
			return Instant{}, err
		}
	}
	const ever = 24 * time.Hour
	started := time.Now()
	n.locked(func() {
		n.stillUntil = started.Add(ever)
		if action == power.Load {
			n.Screen.expectPress(started)
			n.Console.forget()
		}
	})
	err := n.devices.Snapshots(ctx, action, name)
	at := Instant{Time: time.Now(), Doubt: time.Since(started)}
	n.locked(func() {
		n.stillUntil = at.Time
		if action == power.Load {
			n.lastPress, n.lastInput, n.Mouse.sure = started, at.Time, false
		}
	})
	if ctx.Err() == nil && status.Of(err) == status.Wrong && status.Marked(err) {
		return Instant{}, fmt.Errorf("%s: %w", what, err) // the machine is as it was
	}
	if err := n.control(ctx, what, err); err != nil {
		return Instant{}, err
	}
	n.report(Event{Time: started, Kind: EventPower, Text: what})
	n.reached(at)
	return at, nil
}
