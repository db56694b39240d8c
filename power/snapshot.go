package power

import (
	"context"
	"regexp"

	"github.com/lootrig/lootrig/internal/status"
)

// SnapshotAction is something done with a snapshot: a virtual machine's memory, devices and disks at one moment.
type SnapshotAction string

// Save replaces any snapshot of the same name. Load leaves the machine running.
const (
	Save SnapshotAction = "save"
	Load SnapshotAction = "load"
)

// Of describes the action on a snapshot, as a trace has it.
func (a SnapshotAction) Of(name string) string { return string(a) + " snapshot " + name }

// Snapshots saves or loads a snapshot. The machine stands still meanwhile.
type Snapshots func(ctx context.Context, action SnapshotAction, name string) error

// snapshotName starts with a letter, as QEMU takes a number for a snapshot's place in its list.
var snapshotName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]{0,63}$`)

// CheckSnapshotName refuses a name that is not safe in a monitor's command.
func CheckSnapshotName(name string) error {
	if !snapshotName.MatchString(name) {
		return status.Wrong.Errorf("%.70q cannot name a snapshot; start with a letter, and use at most 64 letters, digits, dots, hyphens and underscores", name)
	}
	return nil
}
