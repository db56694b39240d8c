// Package evdev reads Linux's real keyboards and mice as HID reports.
package evdev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/pause"
)

// rescan is the time between looks for devices that have been plugged in.
const rescan = 500 * time.Millisecond

// Follow delivers, one at a time until ctx ends, the reports of all devices
// whose paths match a glob, as they come and go. It takes each for itself, so
// that its keys do not also reach this computer. What a device holds when it
// goes is released.
func Follow(ctx context.Context, globs []string, deliver func(hid.Report)) error {
	ctx, stop := context.WithCancel(ctx)
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	var open sync.Map
	shared, refused := &desk{deliver: deliver}, map[string]bool{}
	for {
		paths, err := expand(globs)
		if err != nil {
			return err
		}
		for _, path := range paths {
			if _, isOpen := open.Load(path); isOpen {
				continue
			}
			device, err := grab(path)
			if err != nil {
				// A device that is just being plugged in or out cannot be opened for a moment.
				if !refused[path] && !errors.Is(err, fs.ErrNotExist) {
					zerolog.Ctx(ctx).Warn().Err(err).Msgf("cannot pass %s through", path)
				}
				refused[path] = true
				continue
			}
			delete(refused, path)
			open.Store(path, true)
			zerolog.Ctx(ctx).Info().Msgf("passing %s through", path)
			readers.Go(func() {
				defer open.Delete(path)
				read(ctx, device, shared)
			})
		}
		if err := pause.For(ctx, rescan); err != nil {
			return err
		}
	}
}

// expand lists the devices that the globs name, by their own paths.
func expand(globs []string) (paths []string, err error) {
	for _, glob := range globs {
		names, err := filepath.Glob(glob)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", glob, err)
		}
		for _, name := range names {
			if path, err := filepath.EvalSymlinks(name); err == nil {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

func read(ctx context.Context, device io.ReadCloser, shared *desk) {
	defer device.Close()
	defer context.AfterFunc(ctx, func() { device.Close() })()
	t := &translator{desk: shared}
	defer t.releaseAll()
	for events := make([]byte, 64*eventSize); ; {
		length, err := device.Read(events)
		if err != nil {
			return
		}
		for at := 0; at+eventSize <= length; at += eventSize {
			t.take(parse(events[at:]), at+eventSize < length)
		}
	}
}
