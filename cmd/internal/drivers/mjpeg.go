package drivers

import (
	"context"
	"net/url"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
)

func init() {
	table["http"] = Calibrated(openMJPEG)
	table["https"] = Calibrated(openMJPEG)
}

func openMJPEG(ctx context.Context, address *url.URL, _ configs.Node) (rig.Devices, error) {
	if address.Host == "" {
		return rig.Devices{}, status.Wrong.Errorf("expected the URL of an MJPEG stream, such as http://HOST:8080/stream")
	}
	source, err := mjpeg.Open(ctx, mjpeg.Config{URL: address.String()})
	if err != nil {
		return rig.Devices{}, err
	}
	return rig.Devices{Video: source, Closer: source}, nil
}
