package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/power"
)

// role is one key of a node that names a device.
type role struct {
	key     string
	address configs.Address
	// take copies the role's device, and reports whether there is one.
	take func(to *kernel.Devices, from kernel.Devices) bool
	// exclusive devices are locked against other processes.
	exclusive bool
}

func rolesOf(node configs.Node) []role {
	roles := []role{
		{"link", node.Link, func(to *kernel.Devices, from kernel.Devices) bool {
			*to = from
			return from.Video != nil || from.Input != nil
		}, true},
		{"video", node.Video, func(to *kernel.Devices, from kernel.Devices) bool {
			to.Video, to.Watcher, to.Lag = from.Video, from.Watcher, from.Lag
			return from.Video != nil
		}, true},
		{"input", node.Input, func(to *kernel.Devices, from kernel.Devices) bool { to.Input = from.Input; return from.Input != nil }, true},
		{"power", node.Power, func(to *kernel.Devices, from kernel.Devices) bool { to.Power = from.Power; return from.Power != nil }, false},
		{"media", node.Media, func(to *kernel.Devices, from kernel.Devices) bool { to.Media = from.Media; return from.Media != nil }, false},
		{"console", node.Console, func(to *kernel.Devices, from kernel.Devices) bool {
			to.Console = from.Console
			return from.Console != nil
		}, false},
	}
	return slices.DeleteFunc(roles, func(r role) bool { return r.address.URL == "" })
}

// Verify finds what is wrong with a node's settings without touching anything.
func (d Drivers) Verify(node configs.Node) error {
	for _, role := range rolesOf(node) {
		if _, _, err := d.lookUp(node, role.address); err != nil {
			return err
		}
	}
	_, err := KernelOptions(node)
	return err
}

// KernelOptions are the settings of the kernel that come from a node's lab file entry.
func KernelOptions(node configs.Node) (options kernel.Options, err error) {
	if options.Layout, err = hid.LayoutNamed(node.Layout); err != nil {
		return options, status.Wrong.Errorf("%s: %w", node.Place("layout"), err)
	}
	if options.Pace, err = hid.PaceNamed(node.Pace); err != nil {
		return options, status.Wrong.Errorf("%s: %w", node.Place("pace"), err)
	}
	return options, nil
}

func (d Drivers) lookUp(node configs.Node, address configs.Address) (Driver, *url.URL, error) {
	parsed, err := node.URL(address)
	if err != nil {
		return nil, nil, status.Wrong.Mark(err)
	}
	driver := d[parsed.Scheme]
	if driver == nil {
		schemes := slices.Sorted(maps.Keys(d))
		return nil, nil, status.Wrong.Errorf("%s: unknown scheme %q%s; the schemes are %s",
			address.Place, parsed.Scheme, suggest.Hint(parsed.Scheme, schemes), strings.Join(schemes, ", "))
	}
	return driver, parsed, nil
}

// Open locks a node's devices, runs its start command and opens it. Passwords
// in its URLs are added to secrets. ctx bounds only the opening.
func (d Drivers) Open(ctx context.Context, node configs.Node, secrets *redact.Redactor) (Rig, error) {
	if err := d.Verify(node); err != nil {
		return Rig{}, err
	}
	var parts closers
	devices, err := d.assemble(ctx, node, secrets, &parts)
	if err != nil {
		_ = parts.Close() // the first error is the one to fix
		return Rig{}, err
	}
	devices.Veil = new(kernel.Veil)
	if len(node.PowerCommands) > 0 {
		devices.Power = power.NewCommands(node.PowerCommands, node.Dir)
	}
	if node.Lag > 0 {
		devices.Lag = func() time.Duration { return node.Lag }
	}
	return Rig{Devices: devices, Closer: parts}, nil
}

func (d Drivers) assemble(ctx context.Context, node configs.Node, secrets *redact.Redactor, parts *closers) (devices kernel.Devices, err error) {
	roles := rolesOf(node)
	locks, err := lockDevices(node, roles)
	if *parts = locks; err != nil {
		return devices, err
	}
	if len(node.Start) > 0 {
		taken := slices.ContainsFunc(roles, func(r role) bool { return portTaken(node, r.address) })
		command, err := startCommand(ctx, node)
		if err != nil {
			return devices, err
		}
		*parts = append(*parts, command)
		var stop func()
		ctx, stop = command.whileRunning(ctx)
		defer stop()
		if taken {
			// If the command was to listen there it fails now, before another machine is taken for this one.
			if err := pause.For(ctx, timeToFail); err != nil {
				return devices, err
			}
		}
	}
	opened := map[string]kernel.Devices{}
	for _, role := range roles {
		if _, done := opened[role.address.URL]; !done {
			driver, address, _ := d.lookUp(node, role.address) // verified above
			password, _ := address.User.Password()
			secrets.Add(password)
			rig, err := driver(ctx, address, node)
			if err != nil && ctx.Err() != nil {
				return devices, context.Cause(ctx)
			}
			if err != nil {
				return devices, fmt.Errorf("%s: %s: %w", role.address.Place, role.address, status.Broken.Mark(err))
			}
			opened[role.address.URL], *parts = rig.Devices, append(*parts, rig)
		}
		if !role.take(&devices, opened[role.address.URL]) {
			return devices, status.Wrong.Errorf("%s: %s cannot be a node's %s; put it under another key", role.address.Place, role.address, role.key)
		}
	}
	return devices, nil
}

// Close releases all keys and buttons, then the devices.
func (r Rig) Close() error {
	if r.Closer == nil {
		return nil
	}
	return r.Closer.Close()
}

// closers close in the reverse of their order.
type closers []io.Closer

func (c closers) Close() error {
	var errs []error
	for _, closer := range slices.Backward(c) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}
