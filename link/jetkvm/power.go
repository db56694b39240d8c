package jetkvm

import (
	"context"

	"github.com/lootrig/lootrig/power"
)

// presses are of the buttons on the machine's front. The long one lasts five seconds.
var presses = map[power.Action]string{power.On: "power-short", power.Shutdown: "power-short", power.Off: "power-long", power.Reset: "reset"}

// switchOf returns nil for an extension that switches nothing. The JetKVM would take the calls all the same.
func (d *Device) switchOf(extension string) power.Switch {
	switch extension {
	case "atx-power":
		return power.Buttons{Sensed: power.Sensed{
			Read: func(ctx context.Context) (bool, error) {
				var lamps struct{ Power bool }
				err := d.call(ctx, "getATXState", nil, &lamps)
				return lamps.Power, err
			},
			Do: func(ctx context.Context, action power.Action) error {
				return d.call(ctx, "setATXPowerAction", fields{"action": presses[action]}, nil)
			},
		}}
	case "dc-power":
		read := func(ctx context.Context) (bool, error) {
			var supply struct{ IsOn bool }
			err := d.call(ctx, "getDCPowerState", nil, &supply)
			return supply.IsOn, err
		}
		return power.Outlet(read, func(ctx context.Context, on bool) error {
			return d.call(ctx, "setDCPowerState", fields{"enabled": on}, nil)
		})
	}
	return nil
}
