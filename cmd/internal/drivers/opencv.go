package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/grabber/opencv"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["rtsp"] = Calibrated(openRTSP) }

func openRTSP(ctx context.Context, address *url.URL, _ configs.Node) (rig.Devices, error) {
	source, err := opencv.OpenLive(ctx, address.String())
	return rig.Devices{Video: source, Closer: source}, err
}

func openVideoFile(_ context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	if _, err := configs.Options(address); err != nil {
		return rig.Devices{}, err
	}
	source, err := opencv.OpenFile(node.Path(address))
	return rig.Devices{Video: source, SensesSignal: true, Closer: source}, err
}
