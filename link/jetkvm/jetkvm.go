// Package jetkvm drives a machine through a JetKVM: its H.264 video, keyboard and mouse,
// power and drive, by the WebRTC session that its own web page uses.
package jetkvm

import (
	"context"
	"image"
	"io"
	"sync/atomic"

	"github.com/lootrig/lootrig/frame/h264"
	"github.com/lootrig/lootrig/internal/ffmpeg"
	"github.com/lootrig/lootrig/internal/rtc"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/link/internal/tether"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a JetKVM. It has a password, and no user.
type Options = tether.Options

// Peer is a connection to a JetKVM. Its messages are JSON-RPC.
type Peer = rtc.Stream[io.Reader]

// Decoder is an h264.Decoder, or what stands in for one.
type Decoder interface {
	Decode(unit []byte) (*image.YCbCr, h264.Change, error)
	Close()
}

// Transport is WebRTC and H.264, which a simulation in memory replaces.
type Transport struct {
	Connect    func(context.Context) (Peer, error)
	NewDecoder func() Decoder
}

// Device is a frame.Source, hid.Device, hid.Player and power.Media.
type Device struct {
	*tether.KVM[*session]
	web       *web
	transport Transport
	// screen is the KVM's Video, which each session feeds.
	screen *screen
	power  power.Switch
	// displaced says that another client has taken the JetKVM's only session.
	displaced atomic.Bool
}

// Open connects, and returns once the JetKVM answers calls.
func Open(ctx context.Context, options Options) (*Device, error) {
	if err := ffmpeg.Need("a JetKVM's video"); err != nil {
		return nil, status.Wrong.Mark(err)
	}
	return OpenOver(ctx, options, Transport{newWeb(options).connect, func() Decoder { return new(h264.Decoder) }})
}

// OpenOver is Open over any transport.
func OpenOver(ctx context.Context, options Options, transport Transport) (*Device, error) {
	d := &Device{KVM: tether.NewKVM[*session]("jetkvm", options), web: newWeb(options), transport: transport}
	d.screen = &screen{name: d.Name()}
	d.Video = d.screen
	if err := d.Open(ctx, options.Patience, d.connect); err != nil {
		return nil, err
	}
	var extension string
	if err := d.call(ctx, "getActiveExtension", nil, &extension); err != nil {
		d.Close()
		return nil, err
	}
	d.power = d.switchOf(extension)
	return d, nil
}

// Devices are all that a JetKVM has. It has power only with an extension for that.
func (d *Device) Devices() rig.Devices { return d.With(d.power, d) }
