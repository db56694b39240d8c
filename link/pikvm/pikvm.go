// Package pikvm drives a machine through a PiKVM: its video, keyboard and
// mouse, ATX power and mass storage, by the web API of kvmd.
package pikvm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a PiKVM.
type Options struct {
	// URL is http or https, and has the user and password.
	URL    *url.URL
	Client *http.Client
	// Patience is how long to wait for kvmd to start listening.
	Patience time.Duration
	// Timeout is how long kvmd may be silent, and then how long it may be away.
	Timeout time.Duration
}

// Device is a frame.Source, hid.Device, hid.Player, power.Switch and power.Media.
type Device struct {
	*tether.Link[*session]
	api     api
	timeout time.Duration
	video   *mjpeg.Source
	bridge  bool
	// ownersMouse is the absolute mouse that was in use, once the driver has turned to the relative one.
	ownersMouse atomic.Pointer[string]
}

// kvmd starts the streamer when the first WebSocket opens; until it is up, its URL fails.
const streamerStart = 15 * time.Second

// Open connects, and returns once the video runs.
func Open(ctx context.Context, options Options) (*Device, error) {
	d := &Device{api: newAPI(options.Client, options.URL), timeout: cmp.Or(options.Timeout, tether.DefaultTimeout)}
	d.Link = tether.New[*session](d.api.name(), d.timeout)
	if err := d.Open(ctx, options.Patience, d.connect); err != nil {
		return nil, err
	}
	var info struct {
		HW struct{ Platform struct{ Video string } }
	}
	d.bridge = d.api.get(ctx, "/info", url.Values{"fields": {"hw"}}, &info) == nil && info.HW.Platform.Video == "hdmi"
	stream := mjpeg.Config{URL: d.api.url("/streamer/stream", nil), Client: d.api.client, Header: d.api.header}
	open := func(ctx context.Context) (*mjpeg.Source, error) { return mjpeg.Open(ctx, stream) }
	var err error
	if d.video, err = dial.Retry(ctx, streamerStart, open, func(error) bool { return true }); err != nil {
		return nil, errors.Join(fmt.Errorf("the streamer did not start (a Comet has none in its adaptive WebRTC mode): %w", err), d.Link.Close())
	}
	return d, nil
}

// Stream implements frame.Source.
func (d *Device) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	ctx, unbind := d.Bind(ctx)
	defer unbind()
	return d.video.Stream(ctx, deliver)
}

// Devices are all that a PiKVM has. It senses the signal if kvmd names an HDMI bridge as its grabber, and not a USB dongle.
func (d *Device) Devices() rig.Devices {
	return rig.Devices{Video: d, SensesSignal: d.bridge, Input: d, Lamps: d.WatchLEDs, Power: d, Media: d, Check: d.Check, Closer: d}
}

// Refresh implements frame.Source.
func (d *Device) Refresh() { d.video.Refresh() }

// Close releases all keys and buttons, and disconnects.
func (d *Device) Close() error {
	defer d.api.client.CloseIdleConnections()
	defer d.restoreMouse()
	return errors.Join(d.Link.Close(), d.video.Close())
}
