package simrig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/configs"
)

// LabFile is the usual name of a stand's lab file, beside the lab's own.
const LabFile = "lab.sim.yaml"

const heading = "# Written by loot sim, and good only while it runs.\n"

// LabText is a lab file that reaches nodes, with all else as lab has it.
func LabText(lab *configs.Lab, nodes []configs.Node) ([]byte, error) {
	through := *lab
	through.Nodes, through.Schedules = nodes, slices.Clone(lab.Schedules)
	for i := range through.Schedules {
		through.Schedules[i].Webhook = "" // a rehearsal alarms nobody
	}
	text, err := through.Marshal()
	return append([]byte(heading), text...), err
}

// MayReplace refuses a file that a stand did not write.
func MayReplace(path string) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || bytes.HasPrefix(old, []byte(heading)) {
		return nil
	}
	if err == nil {
		err = fmt.Errorf("%s is not from loot sim, so it stays as it is; name another file with --save", path)
	}
	return err
}

// SaveLab writes a LabText that only its owner can read, since it holds passwords.
func SaveLab(path string, text []byte) error {
	if err := MayReplace(path); err != nil {
		return err
	}
	// A file that is replaced would hand on its permissions.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return maybe.WriteFile(path, text, 0o600)
}
