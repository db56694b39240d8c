// Package nanokvm drives a machine through Sipeed's NanoKVM: its video, keyboard and
// mouse, ATX power and CD drive, by the web API of its server.
package nanokvm

import (
	"context"

	"github.com/lootrig/lootrig/grabber/mjpeg"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a NanoKVM.
type Options = tether.Options

// Device is a frame.Source, hid.Device, hid.Player and power.Media.
type Device struct {
	*tether.KVM[*session]
	api *api
	// feed is the KVM's Video, which each session feeds.
	feed *mjpeg.Source
}

// Open connects, and returns once the server has said how its capture fares.
func Open(ctx context.Context, options Options) (*Device, error) {
	d := &Device{KVM: tether.NewKVM[*session]("nanokvm", options), api: newAPI(options.Client, options.URL)}
	d.feed = mjpeg.Fed(d.Name())
	d.Video = d.feed
	if err := d.Open(ctx, options.Patience, d.connect); err != nil {
		return nil, err
	}
	return d, nil
}

// Devices are all that a NanoKVM has.
func (d *Device) Devices() rig.Devices { return d.With(d.atx(), d) }
