package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace/replay"
)

func init() { table["trace"] = openTrace }

var recordings replay.Shelf

func openTrace(_ context.Context, address *url.URL, node configs.Node) (runner.Rig, error) {
	query, err := configs.Options(address, "node", "test")
	if err != nil {
		return runner.Rig{}, err
	}
	machine, err := recordings.Machine(node.Path(address), query.Get("test"), query.Get("node"), node.Name)
	if err != nil {
		return runner.Rig{}, status.Wrong.Mark(err)
	}
	return runner.Rig{Devices: kernel.Devices{Video: machine, Input: machine, Power: machine, Media: machine}, Closer: machine}, nil
}
