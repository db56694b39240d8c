package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/link/pikvm"
	"github.com/lootrig/lootrig/rig"
)

func init() {
	table["pikvm"] = Calibrated(openPiKVM)
	table["pikvm+http"] = Calibrated(openPiKVM)
}

func openPiKVM(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	query, err := configs.Options(address, "fingerprint", "timeout")
	if err != nil {
		return rig.Devices{}, err
	}
	options := pikvm.Options{Patience: Patience(node)}
	if options.Timeout, err = TimeoutOption(query); err != nil {
		return rig.Devices{}, err
	}
	if options.Client, options.URL, err = Controller(address); err != nil {
		return rig.Devices{}, err
	}
	device, err := pikvm.Open(ctx, options)
	if err != nil {
		return rig.Devices{}, err
	}
	return device.Devices(), nil
}
