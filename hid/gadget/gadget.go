// Package gadget makes a Linux board's USB device port a machine's keyboard,
// mice and, on request, its drive.
package gadget

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"sync"
	"time"

	"github.com/lootrig/lootrig/hid"
)

// enumeration is how long a machine gets to take up a gadget that was just plugged in.
const enumeration = 3 * time.Second

// Options are a gadget's settings. The zero value has the defaults.
type Options struct {
	// Controller names the USB device port, if the board has several.
	Controller string
	// NoAbsolute and NoRelative leave a mouse out, for firmware that it confuses.
	NoAbsolute, NoRelative bool
}

// Gadget is a hid.Device and a power.Media. It is safe for concurrent use.
type Gadget struct {
	system          System
	dir, controller string
	kinds           []hid.Kind
	lock            io.Closer
	lamps           hid.Lamps
	reader          sync.WaitGroup

	// turn guards what follows. It is held through waits, so it is no mutex.
	turn      chan struct{}
	endpoints [len(functions)]*endpoint
	medium    *medium
	// err is why the gadget is not plugged in.
	err error
}

var errClosed = errors.New("the USB gadget is closed")

// Open plugs in a new gadget, in place of any that an earlier run has left, and
// so with no key down. It gives the machine a moment to take it up.
func Open(ctx context.Context, system System, options Options) (*Gadget, error) {
	controller, err := findController(system, options.Controller)
	if err != nil {
		return nil, err
	}
	g := &Gadget{
		system: system, controller: controller, dir: path.Join(gadgets, "lootrig-"+controller),
		kinds: []hid.Kind{hid.Keyboard}, turn: make(chan struct{}, 1),
	}
	if !options.NoRelative {
		g.kinds = append(g.kinds, hid.RelativePointer)
	}
	if !options.NoAbsolute {
		g.kinds = append(g.kinds, hid.AbsolutePointer)
	}
	switch err := system.Mkdir(g.dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; run modprobe libcomposite", err)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("%w; only root can set up a USB gadget", err)
	case err != nil && !errors.Is(err, fs.ErrExist):
		return nil, err
	}
	if g.lock, err = system.Lock(g.dir); err != nil {
		return nil, fmt.Errorf("another program has the USB gadget: %w", err)
	}
	if err := g.replug(); err != nil {
		g.Close()
		return nil, err
	}
	g.awaitHost(ctx)
	return g, nil
}

func (g *Gadget) take(ctx context.Context) error {
	select {
	case g.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if err := errors.Join(g.err, context.Cause(ctx)); err != nil {
		<-g.turn
		return err
	}
	return nil
}

// replug drops every queued report, and makes the machine let go of all keys and buttons.
func (g *Gadget) replug() error {
	if g.err = g.unplug(); g.err == nil {
		g.err = g.plug()
	}
	if g.err != nil {
		g.err = fmt.Errorf("setting up the USB gadget: %w", g.err)
	}
	return g.err
}

func (g *Gadget) plug() error {
	if err := g.build(); err != nil {
		return err
	}
	for _, kind := range g.kinds {
		node, err := g.node(functions[kind])
		if err != nil {
			return err
		}
		port, err := g.system.OpenPort(node)
		if err != nil {
			return err
		}
		g.endpoints[kind] = &endpoint{Port: port, last: hid.Report{Kind: kind}}
	}
	keyboard := g.endpoints[hid.Keyboard]
	g.reader.Go(func() { g.readLamps(keyboard) })
	return nil
}

func (g *Gadget) readLamps(keyboard io.Reader) {
	const retry = 50 * time.Millisecond
	for report := make([]byte, 8); ; {
		length, err := keyboard.Read(report)
		switch {
		case errors.Is(err, fs.ErrClosed):
			return
		case err != nil: // some kernels fail every read from a reset of the bus until the machine takes the keyboard again
			time.Sleep(retry)
		case length > 0:
			g.lamps.Set(hid.LEDs(report[0]))
		}
	}
}

// WatchLEDs tells of the keyboard's lamps, as hid.Lamps does, across replugging.
func (g *Gadget) WatchLEDs(ctx context.Context, changed func(hid.LEDs)) error {
	return g.lamps.Watch(ctx, nil, changed)
}

func (g *Gadget) unplug() error {
	// The nodes go with the gadget, so they are closed first.
	for kind, e := range g.endpoints {
		if e != nil {
			e.Close()
			g.endpoints[kind] = nil
		}
	}
	g.reader.Wait()
	return g.dismantle()
}

// awaitHost waits until the machine reads the keyboard. One that is off never does.
func (g *Gadget) awaitHost(ctx context.Context) {
	const retry, mice = 20 * time.Millisecond, 200 * time.Millisecond
	for end := time.Now().Add(enumeration); ctx.Err() == nil && time.Now().Before(end); time.Sleep(retry) {
		if g.keyboardIsRead() {
			time.Sleep(mice) // their drivers load after the keyboard's
			return
		}
	}
}

// Close unplugs the gadget, which releases all keys and buttons.
func (g *Gadget) Close() error {
	g.turn <- struct{}{}
	defer func() { <-g.turn }()
	if errors.Is(g.err, errClosed) {
		return nil
	}
	if g.err == nil {
		g.releaseHeld()
	}
	g.err = errClosed
	err := g.unplug()
	return errors.Join(err, g.system.Remove(g.dir), g.lock.Close())
}
