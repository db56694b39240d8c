package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"strconv"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/pod"
	"github.com/lootrig/lootrig/link/pod/line"
	"github.com/lootrig/lootrig/link/pod/wire"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["pod"] = openPod }

// openPod opens pod://HOST[:PORT] over TCP, or pod:///dev/ttyUSB0 over a serial
// line. pod://HOST:PORT?baud=N is a serial line behind a terminal server.
func openPod(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "key", "baud", "pixels")
	if err != nil {
		return rig.Devices{}, err
	}
	overSerial := address.Host == "" || options.Has("baud")
	baud, err := strconv.Atoi(cmp.Or(options.Get("baud"), strconv.Itoa(line.DefaultBaud)))
	if err != nil || baud < line.MinBaud {
		return rig.Devices{}, status.Wrong.Errorf("baud must be a whole number from %d up, such as baud=%d", line.MinBaud, line.DefaultBaud)
	}
	pixels, known := map[string]bool{"": !overSerial, "auto": true, "never": false}[options.Get("pixels")]
	if !known {
		return rig.Devices{}, status.Wrong.Errorf("pixels must be auto or never")
	}
	connect, err := podConnector(address, node, baud)
	if err != nil {
		return rig.Devices{}, err
	}
	key, keyFile, err := podKey(options.Get("key"), node)
	if err != nil {
		return rig.Devices{}, status.Wrong.Mark(err)
	}
	stream, err := connect(ctx)
	if err != nil {
		return rig.Devices{}, err
	}
	if overSerial {
		stream = line.Dial(stream, baud)
	}
	client, err := pod.Open(ctx, stream, key, pixels)
	if errors.Is(err, wire.ErrWrongKey) {
		err = status.Wrong.Errorf("%w; %s must be a copy of the pod's key file", err, keyFile)
	}
	if err != nil {
		return rig.Devices{}, err
	}
	return client.Devices(), nil
}

func podConnector(address *url.URL, node configs.Node, baud int) (func(context.Context) (io.ReadWriteCloser, error), error) {
	if address.Host == "" && len(address.Path) > 1 {
		return func(context.Context) (io.ReadWriteCloser, error) { return dial.Serial(address.Path, baud) }, nil
	}
	server, err := drivers.Endpoint(address, node, wire.DefaultPort)
	if err != nil || server.Network != "tcp" || address.User != nil {
		return nil, status.Wrong.Errorf("expected pod://HOST[:PORT] or pod:///dev/ttyUSB0, with ?key=FILE for the pod's key")
	}
	return func(ctx context.Context) (io.ReadWriteCloser, error) { return server.Await(ctx) }, nil
}

func podKey(name string, node configs.Node) (key wire.Key, path string, err error) {
	if name != "" {
		path = node.Path(&url.URL{Path: name})
	} else if path, err = wire.DefaultKeyFile(); err != nil {
		return key, "", fmt.Errorf("name the pod's key with ?key=FILE: %w", err)
	}
	if key, err = wire.LoadKey(path); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no key at %s; copy the pod's key file there, or name it with ?key=FILE", path)
	}
	return key, path, err
}
