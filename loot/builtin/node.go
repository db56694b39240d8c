package builtin

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/power"
)

// Node is a machine as scripts see it.
type Node struct {
	*kernel.Node
	// Name is what Node.Name gives.
	Name   string
	Labels []string
	Vars   map[string]string
}

func init() {
	declare(
		Func{Signature: "String Node.Name()", Doc: "The node's name.",
			Run: func(c Call) (Value, error) { return c.Node.Name, nil }},
		Func{Signature: "Boolean Node.Has(label: String)", Doc: "Whether the node has a label.",
			Run: func(c Call) (Value, error) { return slices.Contains(c.Node.Labels, c.Args[0].(string)), nil }},
		Func{Signature: "String Node.Var(name: String, default: String = nil)", Doc: "One of the node's vars in the lab file.", Run: nodeVar},

		powerAction("On", power.On, "Turns the machine on."),
		powerAction("Off", power.Off, "Cuts the power."),
		powerAction("Reset", power.Reset, "Resets the machine."),
		powerAction("Shutdown", power.Shutdown, "Asks the system to shut down, through ACPI."),
		Func{Signature: "Instant Power.Cycle(offTime: Duration = nil)", Doc: fmt.Sprintf("Cuts the power, and turns it on again after offTime, or %v.", kernel.DefaultOffTime),
			Run: func(c Call) (Value, error) {
				return c.Node.Power.Cycle(c.Ctx, durationOr(c.Args[0], kernel.DefaultOffTime))
			}},
		snapshotAction("SaveSnapshot", power.Save, "Saves a virtual machine's memory and disks under a name, in place of any snapshot that has it."),
		snapshotAction("LoadSnapshot", power.Load, "Takes a virtual machine back to a snapshot, and lets it run from there."),

		Func{Signature: "Instant Media.Insert(image: String)", Names: ImageName, Doc: "Puts one of the lab file's images in the drive.", Run: insert},
		Func{Signature: "Instant Media.Eject()", Doc: "Empties the drive.",
			Run: func(c Call) (Value, error) { return c.Node.Media.Eject(c.Ctx) }},
	)
}

func nodeVar(c Call) (Value, error) {
	name := c.Args[0].(string)
	if value, ok := c.Node.Vars[name]; ok {
		return value, nil
	}
	if c.Args[1] != nil {
		return c.Args[1], nil
	}
	return nil, fmt.Errorf("the node %s has no var %s%s", c.Node.Name, name, suggest.Hint(name, slices.Collect(maps.Keys(c.Node.Vars))))
}

func powerAction(name string, action power.Action, doc string) Func {
	return Func{Signature: "Instant Power." + name + "()", Doc: doc,
		Run: func(c Call) (Value, error) { return c.Node.Power.Do(c.Ctx, action) }}
}

func snapshotAction(name string, action power.SnapshotAction, doc string) Func {
	return Func{Signature: "Instant Power." + name + "(name: String)", Doc: doc,
		Vet: func(args []Value) error {
			if name, constant := args[0].(string); constant {
				return power.CheckSnapshotName(name)
			}
			return nil
		},
		Run: func(c Call) (Value, error) { return c.Node.Power.Snapshot(c.Ctx, action, c.Args[0].(string)) }}
}

func insert(c Call) (Value, error) {
	name := c.Args[0].(string)
	if c.Host.Image == nil {
		return nil, fmt.Errorf("the lab file names no image %s", name)
	}
	image, err := c.Host.Image(name)
	if err != nil {
		return nil, err
	}
	return c.Node.Media.Insert(c.Ctx, name, image)
}
