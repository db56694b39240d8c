package simrig

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"time"

	"github.com/lootrig/lootrig/grabber/correct"
	simulated "github.com/lootrig/lootrig/hwsim/nanokvm"
	"github.com/lootrig/lootrig/link/nanokvm"
)

func (r *Rig) attachNanoKVM(ctx context.Context, parts Parts) error {
	machine, port, network := r.Devices, parts.Faults.Port(r.Input), newNetwork(parts.Faults)
	lag, options := lagOf(machine, parts.Faults), simulated.Options{User: "sim", Password: "sim", Capture: parts.Dongle}
	machine.Input = port
	r.running.Go(func() {
		defer port.Close()
		_ = simulated.Serve(ctx, network, machine, options) // the driver reports that it has gone
	})
	address := &url.URL{Scheme: "http", User: url.UserPassword(options.User, options.Password), Host: "nanokvm"}
	device, err := nanokvm.Open(ctx, nanokvm.Options{URL: address, Client: network.client()})
	if err != nil {
		return err
	}
	r.closers = append(r.closers, device)
	r.Video, r.Watcher, r.SensesSignal = correct.Calibration{Levels: parts.Levels, InventsNothing: true}.Source(device), nil, true
	r.Input, r.Lamps, r.Check = device, device.WatchLEDs, device.Check
	r.Lag = func() time.Duration { return lag }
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
