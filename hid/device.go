// Package hid plays a machine's keyboard and mouse: reports, key names,
// layouts, and the interface of the devices that deliver them.
package hid

import (
	"context"
	"errors"
	"time"

	"github.com/lootrig/lootrig/internal/pause"
)

// Device delivers reports to one machine. Any error other than ErrOffline and
// ErrUnsupported means that the rig is broken.
type Device interface {
	// Send returns once the report is delivered. After an error the report is
	// never sent again or late, and the device releases all keys and buttons
	// as soon as it can.
	Send(ctx context.Context, report Report) error
	// Close releases all keys and buttons, then the device.
	Close() error
}

var (
	// ErrOffline means that the machine takes no USB input at present.
	ErrOffline = errors.New("the machine takes no USB input")
	// ErrUnsupported means that this kind of report cannot reach the machine at
	// present, such as an absolute pointer in firmware. Nothing was sent.
	ErrUnsupported = errors.New("the machine does not take this kind of input")
)

type layoutKey struct{}

// WithLayout says which layout the machine has active while reports are sent under ctx.
// Only a link that carries symbols beside positions needs to know.
func WithLayout(ctx context.Context, layout *Layout) context.Context {
	return context.WithValue(ctx, layoutKey{}, layout)
}

// ActiveLayout is what WithLayout was given, or nil.
func ActiveLayout(ctx context.Context) *Layout {
	layout, _ := ctx.Value(layoutKey{}).(*Layout)
	return layout
}

// Step is a report and the pause that follows it.
type Step struct {
	Report Report
	Pause  time.Duration
}

// Player is a Device that times steps itself, so that a stalled link cannot
// stretch a key press into auto-repeat. Play returns after the last pause.
type Player interface {
	Play(ctx context.Context, steps []Step) (delivered []time.Time, err error)
}

// Play sends steps in order, stopping at the first error, and returns the time
// of delivery of each one that was sent.
func Play(ctx context.Context, device Device, steps []Step) ([]time.Time, error) {
	if player, ok := device.(Player); ok {
		return player.Play(ctx, steps)
	}
	delivered := make([]time.Time, 0, len(steps))
	for _, step := range steps {
		if err := device.Send(ctx, step.Report); err != nil {
			return delivered, err
		}
		delivered = append(delivered, time.Now())
		if err := pause.For(ctx, step.Pause); err != nil {
			return delivered, err
		}
	}
	return delivered, nil
}
