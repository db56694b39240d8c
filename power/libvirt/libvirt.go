// Package libvirt gives the power and the CD drive of one of libvirt's domains.
package libvirt

import (
	"context"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/digitalocean/go-libvirt"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

const operationLimit = 2 * time.Minute

// Domain is a power.Switch, power.Sensor and power.Media. It connects for each operation, and so outlasts a restart of the daemon.
type Domain struct {
	// URI is the daemon's, such as qemu:///system.
	URI  *url.URL
	Name string
	// Drive is the target of the drive for media, such as sda; "" is the first CD drive.
	Drive string
}

// connection is a daemon, and the domain with its state.
type connection struct {
	*libvirt.Libvirt
	domain libvirt.Domain
	state  libvirt.DomainState
}

// do runs an operation aside, as the library takes no context.
func (d Domain) do(ctx context.Context, operate func(connection) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, operationLimit, fmt.Errorf("libvirt gave no answer for %v", operationLimit))
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- d.converse(ctx, operate) }()
	select {
	case err := <-done:
		return status.Broken.Mark(err)
	case <-ctx.Done():
		return status.Broken.Mark(context.Cause(ctx))
	}
}

func (d Domain) converse(ctx context.Context, operate func(connection) error) error {
	daemon, err := libvirt.ConnectToURI(d.URI)
	if err != nil {
		return err
	}
	defer daemon.Disconnect() //nolint:errcheck // the operation has its outcome
	domain, err := daemon.DomainLookupByName(d.Name)
	if libvirt.IsNotFound(err) {
		return status.Wrong.Errorf("libvirt has no domain %q; virsh list --all names them", d.Name)
	}
	if err != nil {
		return err
	}
	state, _, err := daemon.DomainGetState(domain, 0)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx) // the caller has gone on, so it is too late to act
	}
	return operate(connection{daemon, domain, libvirt.DomainState(state)})
}

// IsOn implements power.Sensor.
func (d Domain) IsOn(ctx context.Context) (bool, error) {
	var on atomic.Bool
	err := d.do(ctx, func(c connection) error {
		on.Store(c.state != libvirt.DomainShutoff && c.state != libvirt.DomainPaused)
		return nil
	})
	return on.Load(), err
}

// Power implements power.Switch. Off pauses the domain and resets it, so that On boots afresh while its VNC server and its console stay.
func (d Domain) Power(ctx context.Context, action power.Action) error {
	return d.do(ctx, func(c connection) error {
		switch action {
		case power.On:
			return c.turnOn()
		case power.Off:
			return c.turnOff()
		case power.Reset:
			return c.reset()
		}
		if c.state != libvirt.DomainRunning {
			return nil
		}
		return c.DomainShutdown(c.domain)
	})
}

func (c connection) turnOn() error {
	switch c.state {
	case libvirt.DomainShutoff:
		return c.DomainCreate(c.domain)
	case libvirt.DomainPaused:
		return c.DomainResume(c.domain)
	case libvirt.DomainPmsuspended:
		return c.DomainPmWakeup(c.domain, 0)
	case libvirt.DomainCrashed:
		return c.reset()
	default:
		return nil
	}
}

func (c connection) turnOff() error {
	switch c.state {
	case libvirt.DomainShutoff:
		return nil
	case libvirt.DomainRunning, libvirt.DomainPaused:
		if err := c.DomainSuspend(c.domain); err != nil {
			return err
		}
		return c.DomainReset(c.domain, 0)
	default:
		return c.DomainDestroy(c.domain)
	}
}

func (c connection) reset() error {
	switch c.state {
	case libvirt.DomainShutoff:
		return nil
	case libvirt.DomainRunning, libvirt.DomainPaused:
		return c.DomainReset(c.domain, 0)
	default:
		if err := c.DomainDestroy(c.domain); err != nil {
			return err
		}
		return c.DomainCreate(c.domain)
	}
}
