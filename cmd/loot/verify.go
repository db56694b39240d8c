package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
)

func verifyCommand() *cobra.Command {
	var test []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify RUN",
		Short: "Compare the actions that a run executed with those that its scripts planned",
		Long: "Compare each test's executed actions with its script's plan: as a set, by count and in order.\n" +
			"Exit status: 0 if every plan was carried out, 1 if not.",
		Example: "  loot verify nightly/",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (verdict error) {
			log, err := loadRun(args[0], test)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			verifications, err := log.Verify()
			if err != nil {
				return err
			}
			for i, v := range verifications {
				if !v.Complete() {
					verdict = status.Failed.Mark(errReported)
				}
				if asJSON {
					if err := printJSON(v); err != nil {
						return err
					}
					continue
				}
				fmt.Fprintf(out, "%s\n  %v\n", progress.Printable(log.Tests[i].Title()), v)
				if len(v.Missing) > 0 {
					fmt.Fprintf(out, "  %s: the first of %d not executed\n", v.Missing[0], len(v.Missing))
				}
			}
			return verdict
		},
	}
	cmd.Flags().StringArrayVar(&test, "test", nil, "only the tests whose names contain `TEXT`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each test")
	return cmd
}
