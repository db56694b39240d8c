package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/examples/demo"
	"github.com/lootrig/lootrig/kernel"
)

func demoCommand() *cobra.Command {
	flags := runFlags{outputFlags: outputFlags{steps: true}, scriptFlags: scriptFlags{timeout: kernel.DefaultTimeout, scale: 1}}
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Watch a script test two simulated machines",
		Long:    "Unpack a small project into a temporary folder, and run it on the built-in simulator.",
		Example: "  loot demo\n  loot demo --out evidence",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := os.MkdirTemp("", "loot-demo-")
			if err != nil {
				return err
			}
			if err := os.CopyFS(dir, demo.Files); err != nil {
				return err
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Running %s on two simulated machines.\n", filepath.Join(dir, "demo.loot"))
			flags.lab, flags.out = filepath.Join(dir, configs.DefaultFile), cmp.Or(flags.out, filepath.Join(dir, runsFolder))
			return flags.run(cmd.Context(), []string{dir})
		},
	}
	flags.outputFlags.add(cmd)
	flags.addSteps(cmd)
	cmd.Flag("out").Usage = "the `DIR` for the trace, report and pictures (default: in the temporary folder)"
	return cmd
}
