package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/power/redfish"
	"github.com/lootrig/lootrig/rig"
)

func init() {
	table["redfish"] = openRedfish
	table["redfish+http"] = openRedfish
}

func openRedfish(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "drive", "fingerprint")
	if err != nil {
		return rig.Devices{}, err
	}
	client, base, err := Controller(address)
	if err != nil {
		return rig.Devices{}, err
	}
	open := func(ctx context.Context) (*redfish.System, error) {
		return redfish.Open(ctx, client, base, options.Get("drive"))
	}
	system, err := dial.Retry(ctx, Patience(node), open, dial.IsAbsent)
	if err != nil {
		return rig.Devices{}, err
	}
	return rig.Devices{Power: system, Media: system, Closer: system}, nil
}
