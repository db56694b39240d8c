package main

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace/replay"
)

// Only loot plays traces, so that loot-pod needs no kernel.
func init() { drivers.Table()["trace"] = openTrace }

var recordings replay.Shelf

func openTrace(_ context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	query, err := configs.Options(address, "node", "test")
	if err != nil {
		return rig.Devices{}, err
	}
	machine, err := recordings.Machine(node.Path(address), query.Get("test"), query.Get("node"), node.Name)
	if err != nil {
		return rig.Devices{}, status.Wrong.Mark(err)
	}
	return rig.Devices{Video: machine, Input: machine, Power: machine, Media: machine, Snapshots: machine.Snapshot, Closer: machine}, nil
}
