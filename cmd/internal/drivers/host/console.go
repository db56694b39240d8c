package host

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"strconv"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

func init() {
	table["serial"] = openSerialConsole
	table["tcp"] = openSocketConsole
	table["unix"] = openSocketConsole
}

// console opens a line that is opened again whenever it drops.
func console(ctx context.Context, node configs.Node, connect power.Connect) (rig.Devices, error) {
	line, closer, err := power.OpenConsole(ctx, drivers.Patience(node), connect)
	return rig.Devices{Console: line, Closer: closer}, err
}

func openSerialConsole(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "baud")
	if err != nil {
		return rig.Devices{}, err
	}
	baud, err := strconv.Atoi(cmp.Or(options.Get("baud"), "115200"))
	if err != nil || baud <= 0 {
		return rig.Devices{}, status.Wrong.Errorf("baud must be a whole number, such as baud=115200")
	}
	path := node.Path(address)
	if address.Path == "" {
		path = address.Host // COM3
	}
	return console(ctx, node, func(context.Context) (io.ReadWriteCloser, error) { return dial.Serial(path, baud) })
}

func openSocketConsole(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	if _, err := configs.Options(address); err != nil {
		return rig.Devices{}, err
	}
	socket, err := drivers.Endpoint(address, node, "")
	if err != nil || socket.Network != address.Scheme {
		return rig.Devices{}, status.Wrong.Errorf("expected tcp://HOST:PORT or unix:///PATH")
	}
	return console(ctx, node, func(ctx context.Context) (io.ReadWriteCloser, error) { return socket.Dial(ctx) })
}
