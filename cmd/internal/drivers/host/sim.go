package host

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
)

// simulatedNetwork connects all the simulated machines of this process.
var simulatedNetwork agenda.Network

func init() {
	table["sim"] = func(_ context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
		if address.Host != "agenda" || address.Path != "" && address.Path != "/" {
			return rig.Devices{}, status.Wrong.Errorf("the only simulated machine is sim://agenda, with options such as sim://agenda?seed=2&theme=dark")
		}
		query := address.RawQuery
		if node.Layout != "" && !address.Query().Has("layout") {
			query += "&layout=" + url.QueryEscape(node.Layout)
		}
		machine, err := agenda.New(node.Name, query)
		if err != nil {
			return rig.Devices{}, err
		}
		simulatedNetwork.Join(machine)
		return machine.Devices(), nil
	}
}
