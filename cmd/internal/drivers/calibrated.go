package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/rig"
)

// Calibrated gives a grabber's scheme the options that loot doctor writes.
func Calibrated(open rig.Driver) rig.Driver {
	return func(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
		calibration, err := correct.FromURL(address, node)
		if err != nil {
			return rig.Devices{}, err
		}
		devices, err := open(ctx, correct.Bare(address), node)
		if err == nil && devices.Video != nil {
			calibration.InventsNothing = calibration.InventsNothing || devices.SensesSignal
			devices.Video = calibration.Source(devices.Video)
		}
		return devices, err
	}
}
