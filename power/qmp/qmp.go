// Package qmp controls a QEMU machine's power, removable drive and snapshots.
package qmp

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/lootrig/lootrig/internal/dial"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// Machine is a power.Switch and power.Media. It connects for each operation,
// because a QMP socket serves one client at a time.
type Machine struct {
	endpoint dial.Endpoint
	drive    string
}

// Open checks that QEMU answers, and tells it not to exit when its guest shuts down. drive is the id of the drive for media; "" is the first CD drive.
func Open(ctx context.Context, endpoint dial.Endpoint, drive string) (*Machine, error) {
	conn, err := endpoint.Await(ctx)
	if err == nil {
		err = talk(ctx, conn, func(m *monitor) { m.attempt("set-action", arguments{"shutdown": "pause"}) })
	}
	if err != nil {
		return nil, status.Broken.Mark(err)
	}
	return &Machine{endpoint, drive}, nil
}

func (q *Machine) do(ctx context.Context, converse func(*monitor)) error {
	conn, err := q.endpoint.Dial(ctx)
	if err == nil {
		err = talk(ctx, conn, converse)
	}
	if err != nil {
		return status.Broken.Mark(fmt.Errorf("qmp://%s: %w", q.endpoint.Address, err))
	}
	return nil
}

// needsReset has the states of a guest that has shut down or crashed, and cannot just go on.
var needsReset = []string{"shutdown", "internal-error", "guest-panicked", "watchdog"}

func isOff(state string) bool { return state == "prelaunch" || state == "shutdown" }

// IsOn implements power.Sensor.
func (q *Machine) IsOn(ctx context.Context) (bool, error) {
	var state struct{ Status string }
	err := q.do(ctx, func(m *monitor) { m.execute("query-status", nil, &state) })
	return !isOff(state.Status), err
}

// Power implements power.Switch. Off stops the processors and resets the
// machine, so that On boots afresh while QEMU and its VNC server stay.
func (q *Machine) Power(ctx context.Context, action power.Action) error {
	return q.do(ctx, func(m *monitor) {
		var state struct{ Status string }
		m.execute("query-status", nil, &state)
		running, off := state.Status == "running", isOff(state.Status)
		switch {
		case action == power.Off && state.Status != "prelaunch":
			m.execute("stop", nil, nil)
			m.reset()
		case action == power.On && state.Status == "suspended":
			m.execute("system_wakeup", nil, nil)
		case action == power.On && !running:
			if slices.Contains(needsReset, state.Status) {
				m.reset()
			}
			m.execute("cont", nil, nil)
		case action == power.Reset:
			// A reset leaves stopped a machine that was not running, such as one asleep.
			if m.reset(); !running && !off {
				m.execute("cont", nil, nil)
			}
		case action == power.Shutdown && running:
			m.execute("system_powerdown", nil, nil)
		}
	})
}

// Insert implements power.Media. The path is one on QEMU's host.
func (q *Machine) Insert(ctx context.Context, image string) error {
	return q.do(ctx, func(m *monitor) {
		drive := q.eject(m)
		// Raw, or QEMU would follow whatever the image's header names.
		m.execute("blockdev-change-medium", arguments{"id": drive, "filename": image, "format": "raw", "read-only-mode": "read-only"}, nil)
	})
}

// Eject implements power.Media, even if the guest has locked the tray.
func (q *Machine) Eject(ctx context.Context) error {
	return q.do(ctx, func(m *monitor) { q.eject(m) })
}

// eject finds the drive, empties it and returns its name.
func (q *Machine) eject(m *monitor) string {
	var drives []struct {
		Device, Qdev string
		Removable    bool
		Tray         *bool `json:"tray_open"`
	}
	m.execute("query-block", nil, &drives)
	for _, drive := range drives {
		named := q.drive == drive.Device || q.drive == path.Base(drive.Qdev)
		if drive.Removable && (q.drive == "" && drive.Tray != nil || q.drive != "" && named) {
			m.execute("eject", arguments{"id": drive.Qdev, "force": true}, nil)
			return drive.Qdev
		}
	}
	m.fail(status.Wrong.Errorf("the machine has no such removable drive; give QEMU one with -device ide-cd,id=cd, and name it by ?drive=cd"))
	return ""
}
