package host

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power/ipmi"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["ipmi"], table["ipmi+sol"] = openIPMI, openIPMI }

func openIPMI(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "privilege")
	if err != nil {
		return rig.Devices{}, err
	}
	operator, known := map[string]bool{"": false, "administrator": false, "operator": true}[options.Get("privilege")]
	if !known {
		return rig.Devices{}, status.Wrong.Errorf("privilege must be administrator or operator")
	}
	controller := ipmi.Controller{Operator: operator}
	controller.User, controller.Password = credentials(address)
	if controller.Host, controller.Port, err = hostAndPort(address, node, "623"); err != nil {
		return rig.Devices{}, err
	}
	if address.Scheme == "ipmi+sol" {
		return console(ctx, node, controller.Console)
	}
	return answering(ctx, node, controller.Switch())
}
