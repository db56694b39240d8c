package rig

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
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/power"
)

// Driver opens whichever devices stand behind a URL. ctx bounds only the
// opening. A mistake in the URL is a status.Wrong error; any other error is a
// broken rig. Opening sends no input other than a release of all keys.
type Driver func(ctx context.Context, address *url.URL, node configs.Node) (Devices, error)

// Drivers is the table of URL schemes.
type Drivers map[string]Driver

// role is one key of a node that names a device.
type role struct {
	key     string
	address configs.Address
}

func rolesOf(node configs.Node) []role {
	roles := []role{{"link", node.Link}, {"video", node.Video}, {"input", node.Input}, {"power", node.Power}, {"media", node.Media}, {"console", node.Console}}
	return slices.DeleteFunc(roles, func(r role) bool { return r.address.URL == "" })
}

// take copies the device of a role with its abilities, and reports whether there is one.
func (d *Devices) take(key string, from Devices) (has bool) {
	switch key {
	case "link":
		*d, has = from, from.Video != nil || from.Input != nil
	case "video":
		d.Video, d.Watcher, d.Snapshot, d.Lag, d.SensesSignal, has = from.Video, from.Watcher, from.Snapshot, from.Lag, from.SensesSignal, from.Video != nil
	case "input":
		d.Input, d.Symbols, d.Lamps, d.Operator, has = from.Input, from.Symbols, from.Lamps, from.Operator, from.Input != nil
	case "power":
		d.Power, d.Snapshots, has = from.Power, from.Snapshots, from.Power != nil
	case "media":
		d.Media, has = from.Media, from.Media != nil
	case "console":
		d.Console, has = from.Console, from.Console != nil
	}
	return has
}

// Verify finds what is wrong with a node's settings without touching anything.
func (d Drivers) Verify(node configs.Node) error {
	for _, role := range rolesOf(node) {
		if _, _, err := d.lookUp(node, role.address); err != nil {
			return err
		}
	}
	_, _, err := Keyboard(node)
	return err
}

// Keyboard returns a node's layout and pace of typing.
func Keyboard(node configs.Node) (*hid.Layout, hid.Pace, error) {
	layout, err := hid.LayoutNamed(node.Layout)
	if err != nil {
		return nil, hid.Pace{}, status.Wrong.Errorf("%s: %w", node.Place("layout"), err)
	}
	pace, err := hid.PaceNamed(node.Pace)
	if err != nil {
		return nil, pace, status.Wrong.Errorf("%s: %w", node.Place("pace"), err)
	}
	return layout, pace, nil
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
func (d Drivers) Open(ctx context.Context, node configs.Node, secrets *redact.Redactor) (Devices, error) {
	if err := d.Verify(node); err != nil {
		return Devices{}, err
	}
	var parts Closers
	devices, err := d.assemble(ctx, node, secrets, &parts)
	if err != nil {
		_ = parts.Close() // the first error is the one to fix
		return Devices{}, err
	}
	devices.Echoes, devices.Closer = new(mask.Memory), parts
	if len(node.PowerCommands) > 0 {
		devices.Power = power.Commands{Words: node.PowerCommands, Dir: node.Dir}
	}
	if len(node.MediaCommands) > 0 {
		devices.Media = power.Commands{Words: node.MediaCommands, Dir: node.Dir}
	}
	if node.Lag > 0 {
		devices.Lag = func() time.Duration { return node.Lag }
	}
	return devices, nil
}

// OpenLink opens only a node's link, with whatever devices stand behind that URL.
func (d Drivers) OpenLink(ctx context.Context, node configs.Node, secrets *redact.Redactor) (Devices, error) {
	driver, address, err := d.lookUp(node, node.Link)
	if err != nil {
		return Devices{}, err
	}
	password, _ := address.User.Password()
	secrets.Add(password)
	locks, err := lockDevices(node, []role{{"link", node.Link}})
	if err != nil {
		return Devices{}, err
	}
	devices, err := driver(ctx, address, node)
	if err != nil {
		return Devices{}, errors.Join(status.Broken.Mark(err), locks.Close())
	}
	locks = append(locks, devices)
	devices.Closer = locks
	return devices, nil
}

func (d Drivers) assemble(ctx context.Context, node configs.Node, secrets *redact.Redactor, parts *Closers) (devices Devices, err error) {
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
	opened := map[string]Devices{}
	for _, role := range roles {
		if _, done := opened[role.address.URL]; !done {
			driver, address, _ := d.lookUp(node, role.address) // verified above
			password, _ := address.User.Password()
			secrets.Add(password)
			part, err := driver(ctx, address, node)
			if err != nil && ctx.Err() != nil {
				return devices, context.Cause(ctx)
			}
			if err != nil {
				return devices, fmt.Errorf("%s: %s: %w", role.address.Place, role.address, status.Broken.Mark(err))
			}
			opened[role.address.URL], *parts = part, append(*parts, part)
		}
		if !devices.take(role.key, opened[role.address.URL]) {
			return devices, status.Wrong.Errorf("%s: %s cannot be a node's %s; put it under another key", role.address.Place, role.address, role.key)
		}
	}
	if len(node.ConsoleCommand) > 0 {
		console, closer, err := power.OpenConsole(ctx, 0, power.Program(node.ConsoleCommand, node.Dir))
		if err != nil {
			return devices, fmt.Errorf("%s: %w", node.Place("console"), status.Broken.Mark(err))
		}
		devices.Console, *parts = console, append(*parts, closer)
	}
	if plain := devices.Snapshots; plain != nil {
		// QEMU's VNC server is silent for as long as a snapshot takes.
		devices.Snapshots = func(ctx context.Context, action power.SnapshotAction, name string) error {
			for _, part := range opened {
				if part.Excuse != nil {
					defer part.Excuse()()
				}
			}
			return plain(ctx, action, name)
		}
	}
	devices.Check = func(ctx context.Context) (err error) {
		for _, part := range opened {
			if err == nil && part.Check != nil {
				err = part.Check(ctx)
			}
		}
		return err
	}
	return devices, nil
}

// Closers close in the reverse of their order.
type Closers []io.Closer

// Close closes them all.
func (c Closers) Close() error {
	var errs []error
	for _, closer := range slices.Backward(c) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}
