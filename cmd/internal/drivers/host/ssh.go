package host

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power/ssh"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["ssh"] = openSSH }

func openSSH(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	query, err := configs.Options(address, "command", "fingerprint", "key", "known_hosts")
	if err != nil {
		return rig.Devices{}, err
	}
	options := ssh.Options{
		Command:     query.Get("command"),
		Fingerprint: withPluses(query.Get("fingerprint")),
		KnownHosts:  node.Path(&url.URL{Path: cmp.Or(query.Get("known_hosts"), "~/.ssh/known_hosts")}),
	}
	if query.Has("key") {
		options.KeyFile = node.Path(&url.URL{Path: query.Get("key")})
	}
	if options.User, options.Password = credentials(address); options.User == "" {
		return rig.Devices{}, status.Wrong.Errorf("expected ssh://USER@HOST, with ?password_secret=NAME or ?key=FILE")
	}
	if options.Endpoint, err = server(address, node, "22"); err != nil {
		return rig.Devices{}, err
	}
	connect, err := ssh.Connector(options)
	if err != nil {
		return rig.Devices{}, err
	}
	return console(ctx, node, connect)
}

// withPluses is for an option that has no spaces, and is pasted with the plus signs that a URL reads as such.
func withPluses(value string) string { return strings.ReplaceAll(value, " ", "+") }
