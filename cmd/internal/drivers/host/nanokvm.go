package host

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/link/nanokvm"
	"github.com/lootrig/lootrig/rig"
)

func init() {
	table["nanokvm"] = drivers.Calibrated(openNanoKVM)
	table["nanokvm+http"] = drivers.Calibrated(openNanoKVM)
}

func openNanoKVM(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	query, err := configs.Options(address, "fingerprint", "timeout")
	if err != nil {
		return rig.Devices{}, err
	}
	options := nanokvm.Options{Patience: drivers.Patience(node)}
	if options.Timeout, err = drivers.TimeoutOption(query); err != nil {
		return rig.Devices{}, err
	}
	if options.Client, options.URL, err = drivers.Controller(address); err != nil {
		return rig.Devices{}, err
	}
	device, err := nanokvm.Open(ctx, options)
	if err != nil {
		return rig.Devices{}, err
	}
	return device.Devices(), nil
}
