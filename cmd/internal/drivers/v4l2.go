package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/grabber/v4l2"
	"github.com/lootrig/lootrig/grabber/v4l2/videodev"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["v4l2"] = Calibrated(openV4L2) }

func openV4L2(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	if address.Host != "" || len(address.Path) < 2 {
		return rig.Devices{}, status.Wrong.Errorf("expected the device's path after three slashes, such as v4l2:///dev/video0")
	}
	options, err := v4l2.ParseOptions(address, node)
	if err != nil {
		return rig.Devices{}, err
	}
	grabber, err := v4l2.Open(ctx, func() (videodev.Device, error) { return videodev.Open(address.Path) }, options)
	if err != nil {
		return rig.Devices{}, err
	}
	return rig.Devices{Video: grabber, SensesSignal: grabber.ReportsSignal(), Closer: grabber}, nil
}
