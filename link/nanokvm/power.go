package nanokvm

import (
	"context"
	"time"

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
	return power.Buttons{Sensed: sensed}
}
