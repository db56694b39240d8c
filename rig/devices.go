// Package rig describes a node's devices, and opens them from the lab file.
package rig

import (
	"context"
	"io"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/mask"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/power"
)

// Devices are the drivers of one machine. What the machine's rig cannot do is nil.
type Devices struct {
	Video frame.Source
	// Watcher correlates somewhere else, on a pod or in an FPGA; nil is software here.
	Watcher patterns.Watcher
	// Snapshot fetches the picture, from a source whose frames may come without their pixels.
	Snapshot func(context.Context) (*frame.Frame, error)
	// Lag returns how long after its delivery an input can take to show in the video.
	Lag func() time.Duration
	// SensesSignal says that the grabber knows when there is no signal, and makes up no picture.
	SensesSignal bool

	Input hid.Device
	// Symbols says that Input also carries characters that the layout lacks, though the machine may drop them.
	Symbols bool
	// Lamps is the WatchLEDs of a keyboard that reads its lamps back.
	Lamps func(ctx context.Context, changed func(hid.LEDs)) error
	// Operator lets a real keyboard and mouse through to the machine until ctx ends, and tells of each report.
	Operator func(ctx context.Context, touched func(hid.Report, time.Time)) error

	Power   power.Switch
	Media   power.Media
	Console power.Console
	// Snapshots are those of a virtual machine.
	Snapshots power.Snapshots
	// Excuse keeps a link from giving up on a server that is silent, until done is called.
	Excuse func() (done func())

	// Check returns nil once the link has answered, and an error once it is given up.
	Check func(context.Context) error
	// Echoes keeps a secret that is still on the screen masked for the next script.
	Echoes *mask.Memory
	// Closer releases all keys and buttons, then the devices.
	Closer io.Closer
}

// DefaultLag stands until the lag of a node has been measured.
const DefaultLag = 200 * time.Millisecond

// VideoLag is what Lag returns, or else DefaultLag.
func (d Devices) VideoLag() time.Duration {
	if d.Lag == nil {
		return DefaultLag
	}
	return d.Lag()
}

// Close releases all keys and buttons, then the devices.
func (d Devices) Close() error {
	if d.Closer == nil {
		return nil
	}
	return d.Closer.Close()
}
