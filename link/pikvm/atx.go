package pikvm

import (
	"context"
	"fmt"
	"net/url"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

var atxActions = map[power.Action]string{power.On: "on", power.Off: "off_hard", power.Reset: "reset_hard", power.Shutdown: "off"}

type atxState struct {
	Enabled bool
	LEDs    struct{ Power bool }
	// Power is given by GL.iNet's Comet, whose LED is always off.
	Power string
}

func (s atxState) isOn() bool { return s.LEDs.Power || s.Power == "on" }

// IsOn implements power.Sensor.
func (d *Device) IsOn(ctx context.Context) (bool, error) {
	var state atxState
	err := d.api.get(ctx, "/atx", nil, &state)
	if err == nil && !state.Enabled {
		err = fmt.Errorf("%w: ATX is disabled on %s", power.ErrUnsupported, d.api.name())
	}
	return state.isOn(), err
}

// Power implements power.Switch. On and Off return once the power LED agrees.
func (d *Device) Power(ctx context.Context, action power.Action) error {
	on, err := d.IsOn(ctx)
	if err != nil {
		return err
	}
	if action == power.Reset && !on {
		return status.Broken.Errorf("%s: kvmd resets only a machine whose power LED is lit; turn it on, or check the ATX wiring", d.api.name())
	}
	err = d.api.post(ctx, "/atx/power", url.Values{"action": {atxActions[action]}, "wait": {"1"}})
	if err != nil || action != power.On && action != power.Off {
		return err
	}
	return await(ctx, d.api, "/atx", "the machine's power LED did not follow; check the ATX wiring", func(s atxState) bool { return s.isOn() == (action == power.On) })
}
