package host

import (
	"context"
	"net/url"
	"strings"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/vnc"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["vnc"], table["vnc+ws"], table["vnc+wss"] = openVNC, openVNC, openVNC }

func openVNC(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	query, err := configs.Options(address, "encoding", "fingerprint", "timeout")
	if err != nil {
		return rig.Devices{}, err
	}
	options := vnc.Options{Encoding: query.Get("encoding"), Fingerprint: query.Get("fingerprint"), User: address.User.Username()}
	var hasPassword bool
	if options.Password, hasPassword = address.User.Password(); !hasPassword && address.User != nil {
		return rig.Devices{}, status.Wrong.Errorf("the URL has a user name but no password; add ?password_secret=NAME. A password alone follows a colon, as in vnc://:PASSWORD@HOST")
	}
	server, defaultPort := *address, "5900"
	if scheme, web := strings.CutPrefix(address.Scheme, "vnc+"); web {
		options.WebSocket = &url.URL{Scheme: scheme, Host: address.Host, Path: address.Path}
		server.Path, defaultPort = "", map[string]string{"ws": "80", "wss": "443"}[scheme]
	} else if port := address.Port(); len(port) == 1 || len(port) == 2 {
		return rig.Devices{}, status.Wrong.Errorf("a URL takes a port, not a display number; display :%s is at port 59%02s", port, port)
	}
	if options.Endpoint, err = drivers.Endpoint(&server, node, defaultPort); err != nil {
		return rig.Devices{}, err
	}
	if options.Timeout, err = drivers.TimeoutOption(query); err != nil {
		return rig.Devices{}, err
	}
	if options.Layout, err = hid.LayoutNamed(node.Layout); err != nil {
		return rig.Devices{}, status.Wrong.Mark(err)
	}
	client, err := vnc.Dial(ctx, options)
	if err != nil {
		return rig.Devices{}, err
	}
	return client.Devices(), nil
}
