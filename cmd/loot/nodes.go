package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/runner"
)

// nodeFlags say which machines a command uses.
type nodeFlags struct {
	lab, on string
	nodes   []string
}

func (f *nodeFlags) add(cmd *cobra.Command) {
	f.addLab(cmd)
	cmd.Flags().StringVar(&f.on, "on", "", "use the node with this `NAME|LABEL`")
}

func (f *nodeFlags) addLab(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.lab, "lab", "", "the lab `FILE` (default: "+configs.DefaultFile+", if there is one)")
	cmd.Flags().StringArrayVar(&f.nodes, "node", nil, "add a node, or change one's link, as `NAME=URL`")
}

func (f *nodeFlags) load() (*configs.Lab, error) { return configs.Open(f.lab, f.nodes) }

// choice is --on or, where the lab leaves a choice, the one node of --node. Scripts that ask for labels keep the whole lab.
func (f *nodeFlags) choice(lab *configs.Lab, scripts ...*runner.Script) string {
	asksForLabels := func(script *runner.Script) bool {
		return slices.ContainsFunc(script.Needs(), func(need check.Node) bool { return need.Label != "" })
	}
	if f.on != "" || len(f.nodes) != 1 || len(lab.Nodes) == 1 || slices.ContainsFunc(scripts, asksForLabels) {
		return f.on
	}
	node, _ := configs.ParseNode(f.nodes[0]) // the lab was loaded with it
	return node.Name
}

// chooseOne finds the node of a command that works on a single machine.
func (f *nodeFlags) chooseOne(lab *configs.Lab) (configs.Node, error) {
	on := f.choice(lab)
	nodes, err := runner.Select(lab.Nodes, on)
	switch {
	case err != nil:
		return configs.Node{}, err
	case len(nodes) == 0:
		return configs.Node{}, errors.New("this needs a node; give one with --node NAME=URL or in a lab file")
	case len(nodes) > 1 && on == "":
		return configs.Node{}, fmt.Errorf("the lab has %d nodes; choose one, as in --on %s", len(nodes), nodes[0].Name)
	}
	return nodes[0], nil
}

// openOne opens that node. The caller closes its Rig.
func (f *nodeFlags) openOne(ctx context.Context, lab *configs.Lab) (runner.Machine, error) {
	node, err := f.chooseOne(lab)
	if err != nil {
		return runner.Machine{}, err
	}
	rig, err := drivers.Table().Open(ctx, node, &redactor)
	return runner.Machine{Node: node, Rig: rig}, err
}
