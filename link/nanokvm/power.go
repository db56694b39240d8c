package nanokvm

import (
	"cmp"
	"context"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// presses are of the buttons on the machine's front. ATX cuts the power after four seconds.
var presses = map[power.Action]struct {
	button string
	held   time.Duration
}{
	power.On: {"power", 800 * time.Millisecond}, power.Shutdown: {"power", 800 * time.Millisecond},
	power.Off: {"power", 6 * time.Second}, power.Reset: {"reset", 800 * time.Millisecond},
}

func (d *Device) atx() power.Switch {
	sensed := power.Sensed{
		Read: func(ctx context.Context) (bool, error) {
			var lamps struct{ Pwr bool }
			err := d.api.get(ctx, "vm/gpio", &lamps)
			return lamps.Pwr, err
		},
		Do: func(ctx context.Context, action power.Action) error {
			return d.api.post(ctx, "vm/gpio", fields{"type": presses[action].button, "duration": presses[action].held.Milliseconds()})
		},
	}
	return atx{sensed}
}

type atx struct{ power.Sensed }

// Power refuses a reset that would be left out, since a LED that is not wired looks like a machine that is off.
func (a atx) Power(ctx context.Context, action power.Action) error {
	if action == power.Reset {
		if on, err := a.IsOn(ctx); err != nil || !on {
			return cmp.Or(err, status.Broken.Errorf("the machine's power LED is dark, so there is nothing to reset; turn it on, or check the ATX wiring"))
		}
	}
	return a.Sensed.Power(ctx, action)
}
