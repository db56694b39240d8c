package power

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/status"
)

const (
	// switchLimit is how long a machine may take to follow On or Off, and pollGap how often it is asked.
	switchLimit, pollGap = time.Minute, 250 * time.Millisecond
	// drainTime is how long an outlet stays off in a reset, so that the machine's own supply runs down.
	drainTime = 5 * time.Second
)

// Sensor is a Switch that can tell whether its machine is on.
type Sensor interface {
	IsOn(ctx context.Context) (bool, error)
}

// Sensed makes a Switch and a Sensor of a controller that does as it is told, whatever the machine's state.
type Sensed struct {
	Read func(ctx context.Context) (on bool, err error)
	Do   func(ctx context.Context, action Action) error
}

// IsOn implements Sensor.
func (s Sensed) IsOn(ctx context.Context) (bool, error) {
	on, err := s.Read(ctx)
	return on, status.Broken.Mark(err)
}

// Power implements Switch. On and Off return once the controller reports that state. The others do nothing to a machine that is off.
func (s Sensed) Power(ctx context.Context, action Action) error {
	wanted := action == On
	on, err := s.IsOn(ctx)
	if err != nil || on == wanted {
		return err
	}
	if err := s.Do(ctx, action); err != nil || action != On && action != Off {
		return status.Broken.Mark(err)
	}
	for deadline := time.Now().Add(switchLimit); time.Now().Before(deadline); {
		// A controller may be too busy to answer while it switches.
		if on, err = s.IsOn(ctx); err == nil && on == wanted {
			return nil
		}
		if err := pause.For(ctx, pollGap); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	return status.Broken.Errorf("the power is not %s after %v", action, switchLimit)
}

// Outlet is the Switch of a power strip's outlet. Reset turns it off for a few seconds.
func Outlet(read func(context.Context) (bool, error), set func(ctx context.Context, on bool) error) Sensed {
	outlet := Sensed{Read: read}
	outlet.Do = func(ctx context.Context, action Action) error {
		switch action {
		case Shutdown:
			return fmt.Errorf("%w: a power strip cannot ask a machine to shut down", ErrUnsupported)
		case Reset:
			if err := outlet.Power(ctx, Off); err != nil {
				return err
			}
			if err := pause.For(ctx, drainTime); err != nil {
				return err
			}
			return outlet.Power(ctx, On)
		}
		return set(ctx, action == On)
	}
	return outlet
}

// Buttons is the Switch of a KVM that is wired to the power LED and the buttons of a machine.
// It refuses a reset that would be left out, since a LED that is not wired looks like a machine that is off.
type Buttons struct{ Sensed }

// Power implements Switch.
func (b Buttons) Power(ctx context.Context, action Action) error {
	if action == Reset {
		if on, err := b.IsOn(ctx); err != nil || !on {
			return cmp.Or(err, status.Broken.Errorf("the machine's power LED is dark, so there is nothing to reset; turn it on, or check the ATX wiring"))
		}
	}
	return b.Sensed.Power(ctx, action)
}
