package simrig

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"

	simulated "github.com/lootrig/lootrig/hwsim/nanokvm"
	"github.com/lootrig/lootrig/link/nanokvm"
	"github.com/lootrig/lootrig/rig"
)

func (r *Rig) attachNanoKVM(ctx context.Context, parts Parts) error {
	options := simulated.Options{User: "sim", Password: "sim", Capture: parts.Dongle}
	network := r.serveKVM(ctx, parts.Faults, func(machine rig.Devices) serve {
		return func(ctx context.Context, listener net.Listener) error {
			return simulated.Serve(ctx, listener, machine, options)
		}
	})
	address := &url.URL{Scheme: "http", User: url.UserPassword(options.User, options.Password), Host: "nanokvm"}
	device, err := nanokvm.Open(ctx, nanokvm.Options{URL: address, Client: network.client()})
	if err != nil {
		return err
	}
	r.useKVM(device.Devices(), parts)
	return nil
}

func (s *site) nanoKVM() error {
	listener, err := s.listenFaulty()
	if err != nil {
		return err
	}
	machine, options := s.behindUSB(), simulated.Options{User: "sim", Password: rand.Text(), Capture: s.capture()}
	s.run(func(ctx context.Context) error { return simulated.Serve(ctx, listener, machine, options) })
	s.node.Link.URL = fmt.Sprintf("nanokvm+http://%s:%s@%v", options.User, options.Password, listener.Addr())
	s.node.Lag = lagOf(s.machine, s.kit.Faults)
	return nil
}
