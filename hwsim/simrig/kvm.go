package simrig

import (
	"context"
	"net"
	"time"

	"github.com/lootrig/lootrig/grabber/correct"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/rig"
)

type serve = func(context.Context, net.Listener) error

// serveKVM runs a simulated KVM with the plan's faults of USB behind it, and returns the network that reaches it.
func (r *Rig) serveKVM(ctx context.Context, faults fault.Plan, build func(machine rig.Devices) serve) *network {
	machine, port, network := r.Devices, faults.Port(r.Input), newNetwork(faults)
	machine.Input = port
	server := build(machine)
	r.running.Go(func() {
		defer port.Close()
		_ = server(ctx, network) // the driver reports that it has gone
	})
	return network
}

// useKVM puts a driver's video and input in place of the machine's own.
func (r *Rig) useKVM(driver rig.Devices, parts Parts) {
	lag := lagOf(r.Devices, parts.Faults)
	r.closers = append(r.closers, driver.Closer)
	r.Video = correct.Calibration{Levels: parts.Levels, InventsNothing: driver.SensesSignal}.Source(driver.Video)
	r.Watcher, r.SensesSignal, r.Lag = nil, driver.SensesSignal, func() time.Duration { return lag }
	r.Input, r.Lamps, r.Check = driver.Input, driver.Lamps, driver.Check
}
