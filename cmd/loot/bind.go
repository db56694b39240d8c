package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/capture/point"
	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
)

type bindFlags struct {
	nodeFlags
	scriptFlags
	viewerFlags
}

func bindCommand() *cobra.Command {
	var flags bindFlags
	cmd := &cobra.Command{
		Use:   "bind FILE",
		Short: "Run a script that lacks patterns, and point at each",
		Long: "Run a script on one node. When it needs a pattern that has no picture, it pauses for you to point at\n" +
			"that in a VNC viewer, whose clicks do not reach the machine. The exit status is 0 if none is left missing.",
		Example: "  loot bind --node pc=sim://agenda search.loot",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return flags.run(cmd.Context(), args[0]) },
	}
	flags.nodeFlags.add(cmd)
	flags.scriptFlags.add(cmd)
	flags.viewerFlags.add(cmd)
	return cmd
}

func (f *bindFlags) run(ctx context.Context, path string) error {
	options, err := f.options(&f.nodeFlags)
	if err != nil {
		return err
	}
	scripts, err := runner.Load("", path)
	if err != nil {
		return err
	}
	if len(scripts) != 1 || len(scripts[0].Needs()) > 1 {
		return fmt.Errorf("%s: bind takes one script, for one node; cut the patterns of others with loot snap", path)
	}
	server, listener, err := f.open(options.Lab, "Lootrig: binding "+path)
	if err != nil {
		return err
	}
	defer listener.Close()

	ctx, options.Abort = interruptible(ctx)
	var picker *point.Picker
	binder := point.Binder{Pick: func(ctx context.Context, name string) (cut.Cut, error) { return askFor(ctx, picker, name) }}
	options.Pattern = binder.Pattern(ctx)
	cast, err := runner.Choose(scripts[0], options.Lab.Nodes, f.choice(options.Lab, scripts...))
	if err == nil {
		err = options.Verify(scripts[0], cast)
	}
	if err != nil {
		return err
	}
	machines := map[string]runner.Machine{}
	for role, node := range cast {
		machine := runner.Machine{Node: node}
		if machine.Rig, err = drivers.Table().Open(ctx, node, &redactor); err != nil {
			return err
		}
		defer machine.Rig.Close()
		if err := needVideo(machine); err != nil {
			return err
		}
		picker = point.New(machine.Rig.Video)
		machine.Rig.Video = picker.Shared()
		machines[role] = machine
	}
	if picker == nil {
		return fmt.Errorf("%s: bind needs a node; give one with --node NAME=URL, or choose one with --on", path)
	}
	ctx, stop := servePicker(ctx, server, listener, picker)
	defer stop(nil)

	run := startRehearsal(options)
	_, _ = run.Script(ctx, scripts[0], scripts[0].Cases, machines) // only a Before hook could fail it
	code := endRehearsal(run)
	return reportBinding(path, binder.Bound, machines, code)
}

func reportBinding(path string, bound []string, machines map[string]runner.Machine, code status.Code) error {
	scripts, err := runner.Load("", path)
	if err != nil {
		return err
	}
	var missing []string
	for _, machine := range machines {
		for _, picture := range scripts[0].Program.Missing(machine.Node.Labels) {
			missing = append(missing, picture.Name)
		}
	}
	if fmt.Printf("%d patterns bound\n", len(bound)); len(missing) > 0 {
		fmt.Println("still missing:", strings.Join(missing, ", "))
		code = max(code, status.Failed)
	}
	return exitWith(code)
}
