package host

import (
	"context"
	"io"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/power/telnet"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["telnet"] = openTelnet }

func openTelnet(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	if _, err := configs.Options(address); err != nil {
		return rig.Devices{}, err
	}
	endpoint, err := server(address, node, "23")
	if err != nil {
		return rig.Devices{}, err
	}
	return console(ctx, node, func(ctx context.Context) (io.ReadWriteCloser, error) {
		conn, err := endpoint.Dial(ctx)
		if err != nil {
			return nil, err
		}
		return telnet.New(conn)
	})
}
