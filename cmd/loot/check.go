package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/project"
)

func checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check FILE|DIR...",
		Short: "Check scripts without running them",
		Long: "Check the syntax, names, types and patterns of scripts, without touching a machine.\n" +
			"Patterns that have no picture yet are listed, and are no mistake.",
		Example: "  loot check tests/\n  loot check --json boot.loot",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (verdict error) {
			scripts, err := project.Scripts(args...)
			if err != nil {
				return err
			}
			for _, finding := range new(check.Loader).Review(scripts...) {
				out := cmd.OutOrStdout()
				if finding.Capture == "" {
					out, verdict = cmd.ErrOrStderr(), status.Wrong.Mark(errReported)
				}
				if !asJSON {
					fmt.Fprintln(out, finding)
				} else if err := printJSON(finding); err != nil {
					return err
				}
			}
			return verdict
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each finding")
	return cmd
}
