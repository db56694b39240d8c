package host

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/link/pikvm"
	"github.com/lootrig/lootrig/rig"
)

func init() { addKVM("pikvm", pikvm.Open) }

// addKVM adds a KVM with a web API under its scheme, which is HTTPS, and under scheme+http. They all take a PiKVM's options.
func addKVM[D interface{ Devices() rig.Devices }](scheme string, open func(context.Context, pikvm.Options) (D, error)) {
	driver := drivers.Calibrated(func(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
		query, err := configs.Options(address, "fingerprint", "timeout")
		if err != nil {
			return rig.Devices{}, err
		}
		options := pikvm.Options{Patience: drivers.Patience(node)}
		if options.Timeout, err = drivers.TimeoutOption(query); err != nil {
			return rig.Devices{}, err
		}
		if options.Client, options.URL, err = drivers.Controller(address); err != nil {
			return rig.Devices{}, err
		}
		device, err := open(ctx, options)
		if err != nil {
			return rig.Devices{}, err
		}
		return device.Devices(), nil
	})
	table[scheme], table[scheme+"+http"] = driver, driver
}
