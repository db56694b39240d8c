// Package proxy gives a job's process the devices that its daemon holds.
//
// Each operation is carried out as it stands, and a frame's delivery returns when the job has
// judged it. So a script meets the same drivers as in a local run, while the daemon goes on
// showing the screen, and can release the keys whatever becomes of the job.
package proxy

import (
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/power"
)

func init() { ipc.Register(hid.ErrOffline, hid.ErrUnsupported, power.ErrUnsupported) }

// Abilities says which of its fields a rig.Devices has.
type Abilities struct {
	Video, Watcher, Snapshot, SensesSignal, Input, Lamps, Power, Snapshots, Media, Console, Check bool

	Lag time.Duration
	// Echoes is the JSON of its mask.Memory.
	Echoes []byte
}

// The job calls these, each Of a node.
const (
	stream      ipc.Action[ipc.None]            = "stream"
	refresh     ipc.Notice[ipc.None]            = "refresh"
	watch       ipc.Notice[watched]             = "watch"
	unwatch     ipc.Notice[int]                 = "unwatch"
	snapshot    ipc.Method[ipc.None, sentFrame] = "snapshot"
	play        ipc.Method[gesture, played]     = "play"
	lamps       ipc.Action[ipc.None]            = "lamps"
	switchTo    ipc.Action[power.Action]        = "power"
	useSnapshot ipc.Action[snapshotUse]         = "use snapshot"
	insert      ipc.Action[string]              = "insert"
	eject       ipc.Action[ipc.None]            = "eject"
	listen      ipc.Action[bool]                = "listen"
	write       ipc.Method[[]byte, int]         = "write"
	check       ipc.Action[ipc.None]            = "check"
	echoes      ipc.Action[[]byte]              = "echoes"
)

// The daemon calls these.
const (
	deliver ipc.Action[sentFrame] = "deliver"
	lit     ipc.Action[hid.LEDs]  = "lit"
	hear    ipc.Action[heard]     = "hear"
)

type watched struct {
	ID      int
	Pattern []byte
}

type snapshotUse struct {
	Action power.SnapshotAction
	Name   string
}

type gesture struct {
	Steps  []hid.Step
	Layout string
}

type played struct{ Delivered []ipc.Stamp }

type heard struct {
	Output []byte
	Lost   *ipc.Error
}
