package tether

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/power"
	"github.com/lootrig/lootrig/rig"
)

// Options say how to reach a KVM that has a web API.
type Options struct {
	// URL is http or https, and has the user and password.
	URL    *url.URL
	Client *http.Client
	// Patience is how long to wait for the server to start listening.
	Patience time.Duration
	// Timeout is how long it may be silent, and then how long it may be away.
	Timeout time.Duration
}

// KVM is a Link that is also a frame.Source.
type KVM[S Session] struct {
	*Link[S]
	// Video is for the driver to set. Close closes it.
	Video interface {
		frame.Source
		io.Closer
	}
	client *http.Client
}

// NewKVM returns a KVM that Open must connect. Its name is the driver's scheme and the host.
func NewKVM[S Session](scheme string, options Options) *KVM[S] {
	return &KVM[S]{Link: New[S](scheme+"://"+options.URL.Host, cmp.Or(options.Timeout, DefaultTimeout)), client: options.Client}
}

// Stream implements frame.Source. It ends when the link is lost for good.
func (k *KVM[S]) Stream(ctx context.Context, deliver func(*frame.Frame)) error {
	ctx, unbind := k.Bind(ctx)
	defer unbind()
	return k.Video.Stream(ctx, deliver)
}

// Refresh implements frame.Source.
func (k *KVM[S]) Refresh() { k.Video.Refresh() }

// Close releases all keys and buttons, and disconnects.
func (k *KVM[S]) Close() error {
	defer k.client.CloseIdleConnections()
	return errors.Join(k.Link.Close(), k.Video.Close())
}

// With returns the KVM's video and input, with the driver's power and media.
func (k *KVM[S]) With(atx power.Switch, media power.Media) rig.Devices {
	return rig.Devices{Video: k, SensesSignal: true, Input: k, Lamps: k.WatchLEDs, Power: atx, Media: media, Check: k.Check, Closer: k}
}
