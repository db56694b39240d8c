// Package host adds to the table the schemes that only loot has, so that their libraries stay out of loot-pod.
// Each file wires the schemes of one driver.
package host

import (
	"context"
	"net"
	"net/url"
	"strconv"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

var table = drivers.Table()

// server reads scheme://HOST[:PORT].
func server(address *url.URL, node configs.Node, defaultPort string) (dial.Endpoint, error) {
	endpoint, err := drivers.Endpoint(address, node, defaultPort)
	if err != nil || endpoint.Network != "tcp" {
		return endpoint, status.Wrong.Errorf("expected %s://HOST or %[1]s://HOST:PORT, with a port up to 65535", address.Scheme)
	}
	return endpoint, nil
}

// hostAndPort is server for a library that takes the two apart.
func hostAndPort(address *url.URL, node configs.Node, defaultPort string) (host string, port int, err error) {
	endpoint, err := server(address, node, defaultPort)
	host, digits, _ := net.SplitHostPort(endpoint.Address) // server has checked both
	port, _ = strconv.Atoi(digits)
	return host, port, err
}

func credentials(address *url.URL) (user, password string) {
	password, _ = address.User.Password()
	return address.User.Username(), password
}

type sensingSwitch interface {
	power.Switch
	power.Sensor
}

// answering returns a switch once it has told the machine's state, which shows that its URL is right.
func answering(ctx context.Context, node configs.Node, device sensingSwitch) (rig.Devices, error) {
	_, err := dial.Retry(ctx, drivers.Patience(node), device.IsOn, dial.IsAbsent)
	return rig.Devices{Power: device}, err
}
