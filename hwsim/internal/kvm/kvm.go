// Package kvm runs what every simulated KVM has: a web server, a capture, and a keyboard's lamps.
package kvm

import (
	"context"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/dongle"
	"github.com/lootrig/lootrig/rig"
)

// Run serves until ctx ends or the video fails.
func Run(ctx context.Context, listener net.Listener, routes http.Handler, capture *dongle.Dongle, machine rig.Devices, showLEDs func(hid.LEDs)) error {
	group, life := errgroup.WithContext(ctx)
	web := &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life }}
	context.AfterFunc(life, func() { web.Close() })
	group.Go(func() error { return capture.Run(life) })
	group.Go(func() error { return web.Serve(listener) })
	if machine.Lamps != nil {
		group.Go(func() error {
			_ = machine.Lamps(life, showLEDs) // without it the lamps stay as they are
			return nil
		})
	}
	return group.Wait()
}
