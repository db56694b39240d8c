package qmp

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// snapshotLimit allows for much memory on a slow disk.
const snapshotLimit = 30 * time.Minute

// Snapshot implements power.Snapshots, with snapshots inside the machine's qcow2 disks. It uses the human
// monitor's savevm and loadvm, which choose the disks themselves; QMP's own commands must be told each one.
func (q *Machine) Snapshot(ctx context.Context, action power.SnapshotAction, name string) error {
	if err := power.CheckSnapshotName(name); err != nil {
		return err
	}
	return q.do(ctx, func(m *monitor) {
		m.fail(m.conn.SetDeadline(time.Now().Add(snapshotLimit)))
		if action == power.Save {
			m.human("savevm " + name)
			return
		}
		m.mustHave(name) // loadvm would stop the machine before it found out
		var state struct{ Status string }
		m.execute("query-status", nil, &state)
		if state.Status == "suspended" || slices.Contains(needsReset, state.Status) {
			m.reset()
		}
		m.human("loadvm " + name)
		m.execute("cont", nil, nil)
	})
}

// mustHave fails unless some disk has the snapshot.
func (m *monitor) mustHave(name string) {
	var drives []struct {
		Inserted struct {
			Image struct{ Snapshots []struct{ Name string } }
		}
	}
	m.execute("query-block", nil, &drives)
	var names []string
	for _, drive := range drives {
		for _, snapshot := range drive.Inserted.Image.Snapshots {
			names = append(names, snapshot.Name)
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case len(names) == 0:
		m.fail(status.Wrong.Errorf("the machine has no snapshots"))
	case !slices.Contains(names, name):
		m.fail(status.Wrong.Errorf("the machine has no such snapshot, only %s", strings.Join(names, ", ")))
	}
}

// human runs a command of the human monitor that says nothing unless it fails.
func (m *monitor) human(line string) {
	var said string
	m.execute("human-monitor-command", arguments{"command-line": line}, &said)
	switch said = strings.TrimPrefix(strings.TrimSpace(said), "Error: "); {
	case strings.Contains(said, "support snapshots") || strings.Contains(said, "no block device") || strings.Contains(said, "No block device"):
		m.fail(status.Wrong.Errorf("%s; a snapshot needs a qcow2 disk, and every writable drive must be qcow2, UEFI's variables too", said))
	case said != "":
		m.fail(status.Broken.Errorf("%s", said))
	}
}
