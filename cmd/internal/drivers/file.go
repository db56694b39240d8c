package drivers

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/still"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["file"] = openFile }

var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp"}

func openFile(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	path := node.Path(address)
	if !slices.Contains(pictureExtensions, strings.ToLower(filepath.Ext(path))) {
		return Calibrated(openVideoFile)(ctx, address, node)
	}
	if _, err := configs.Options(address); err != nil {
		return rig.Devices{}, err
	}
	picture, err := frame.Load(path)
	if err != nil {
		return rig.Devices{}, status.Wrong.Mark(err)
	}
	return rig.Devices{Video: still.New(picture), Lag: func() time.Duration { return 0 }}, nil
}
