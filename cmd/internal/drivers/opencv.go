package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/grabber/opencv"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/runner"
)

func init() { table["rtsp"] = calibrated(openRTSP) }

func openRTSP(ctx context.Context, address *url.URL, _ configs.Node) (runner.Rig, error) {
	source, err := opencv.OpenLive(ctx, address.String())
	return runner.Rig{Devices: kernel.Devices{Video: source}, Closer: source}, err
}

func openVideoFile(_ context.Context, address *url.URL, node configs.Node) (runner.Rig, error) {
	if _, err := configs.Options(address); err != nil {
		return runner.Rig{}, err
	}
	source, err := opencv.OpenFile(node.Path(address))
	return runner.Rig{Devices: kernel.Devices{Video: source}, Closer: source}, err
}
