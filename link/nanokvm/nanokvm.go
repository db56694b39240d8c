// Package nanokvm drives a machine through Sipeed's NanoKVM: its video, keyboard and
// mouse, ATX power and CD drive, by the web API of its server.
package nanokvm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a NanoKVM.
type Options struct {
	// URL is http or https, and has the user and password.
	URL    *url.URL
	Client *http.Client
	// Patience is how long to wait for the server to start listening.
	Patience time.Duration
	// Timeout is how long it may be silent, and then how long it may be away.
	Timeout time.Duration
}

// Device is a frame.Source, hid.Device, hid.Player and power.Media.
type Device struct {
	*tether.Link[*session]
	api     *api
	timeout time.Duration
	video   *mjpeg.Source
}

// Open connects, and returns once the server has said how its capture fares.
func Open(ctx context.Context, options Options) (*Device, error) {
	d := &Device{api: newAPI(options.Client, options.URL), timeout: cmp.Or(options.Timeout, tether.DefaultTimeout)}
	d.Link, d.video = tether.New[*session](d.api.name(), d.timeout), mjpeg.Fed(d.api.name())
	if err := d.Open(ctx, options.Patience, d.connect); err != nil {
		return nil, err
	}
	return d, nil
}

// Devices are all that a NanoKVM has.
func (d *Device) Devices() rig.Devices {
	return rig.Devices{Video: d, SensesSignal: true, Input: d, Lamps: d.WatchLEDs, Power: d.atx(), Media: d, Check: d.Check, Closer: d}
}

// Stream implements frame.Source.
func (d *Device) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	ctx, unbind := d.Bind(ctx)
	defer unbind()
	return d.video.Stream(ctx, deliver)
}

// Refresh does nothing: the server sends frames unasked.
func (*Device) Refresh() {}

// Close releases all keys and buttons, and disconnects.
func (d *Device) Close() error {
	defer d.api.client.CloseIdleConnections()
	return errors.Join(d.Link.Close(), d.video.Close())
}
