// Package pikvm drives a machine through a PiKVM: its video, keyboard and
// mouse, ATX power and mass storage, by the web API of kvmd.
package pikvm

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a PiKVM.
type Options = tether.Options

// Device is a frame.Source, hid.Device, hid.Player, power.Switch and power.Media.
type Device struct {
	*tether.KVM[*session]
	api    api
	bridge bool
	// ownersMouse is the absolute mouse that was in use, once the driver has turned to the relative one.
	ownersMouse atomic.Pointer[string]
}

// kvmd starts the streamer when the first WebSocket opens; until it is up, its URL fails.
const streamerStart = 15 * time.Second

// Open connects, and returns once the video runs.
func Open(ctx context.Context, options Options) (*Device, error) {
	d := &Device{KVM: tether.NewKVM[*session]("pikvm", options), api: newAPI(options.Client, options.URL)}
	if err := d.Open(ctx, options.Patience, d.connect); err != nil {
		return nil, err
	}
	var info struct {
		HW struct{ Platform struct{ Video string } }
	}
	d.bridge = d.api.get(ctx, "/info", url.Values{"fields": {"hw"}}, &info) == nil && info.HW.Platform.Video == "hdmi"
	stream := mjpeg.Config{URL: d.api.url("/streamer/stream", nil), Client: d.api.client, Header: d.api.header}
	open := func(ctx context.Context) (*mjpeg.Source, error) { return mjpeg.Open(ctx, stream) }
	video, err := dial.Retry(ctx, streamerStart, open, func(error) bool { return true })
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the streamer did not start (a Comet has none in its adaptive WebRTC mode): %w", err), d.Link.Close())
	}
	d.Video = video
	return d, nil
}

// Devices are all that a PiKVM has. It senses the signal if kvmd names an HDMI bridge as its grabber, and not a USB dongle.
func (d *Device) Devices() rig.Devices {
	devices := d.With(d, d)
	devices.SensesSignal, devices.Closer = d.bridge, d
	return devices
}

// Close releases all keys and buttons, disconnects, and gives the PiKVM its own mouse back.
func (d *Device) Close() error {
	defer d.api.client.CloseIdleConnections()
	defer d.restoreMouse()
	return d.KVM.Close()
}
