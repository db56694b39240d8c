package host

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/power/qmp"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["qmp"] = openQMP }

func openQMP(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "drive")
	if err != nil {
		return rig.Devices{}, err
	}
	socket, err := drivers.Endpoint(address, node, "")
	if err != nil {
		return rig.Devices{}, err
	}
	machine, err := qmp.Open(ctx, socket, options.Get("drive"))
	if err != nil {
		return rig.Devices{}, err
	}
	return rig.Devices{Power: machine, Media: machine, Snapshots: machine.Snapshot}, nil
}
