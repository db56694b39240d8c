package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/patterns/needles"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import",
		Short:   "Turn another tool's files into patterns",
		Example: "  loot import needles needles/ --out patterns/",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(importNeedlesCommand())
	return cmd
}

// importedLine is a line of import needles --json.
type importedLine struct {
	Needle  string   `json:"needle"`
	Pattern string   `json:"pattern"`
	Tags    []string `json:"tags,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

func importNeedlesCommand() *cobra.Command {
	var importer needles.Importer
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "needles DIR",
		Short: "Make a pattern of each openQA needle, and of each tag",
		Example: `  loot import needles ~/os-autoinst-needles --out patterns
  loot find patterns/login-prompt.yaml shot.png      # any needle with that tag`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			task := progress.Start("listing the needles")
			importer.Progress = func(done, total int) { task.Say(fmt.Sprintf("%d of %d needles", done, total)) }
			results, err := importer.Import(args[0])
			if task.Done(); err != nil {
				return err
			}
			return reportImport(cmd, results, asJSON)
		},
	}
	cmd.Flags().StringVar(&importer.Out, "out", "patterns", "write the patterns in `DIR`")
	cmd.Flags().BoolVar(&importer.Replace, "replace", false, "replace patterns that differ from their needles")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each pattern")
	return cmd
}

func reportImport(cmd *cobra.Command, results []needles.Result, asJSON bool) error {
	imported, tags := 0, map[string]bool{}
	for _, r := range results {
		if r.Err != nil {
			cmd.PrintErrln(r.Err)
			continue
		}
		imported++
		for _, tag := range r.Tags {
			tags[tag] = true
		}
		for _, note := range r.Notes {
			cmd.PrintErrf("%s: note: %s\n", r.Needle, note)
		}
		if asJSON {
			if err := printJSON(importedLine{r.Needle, r.Pattern, r.Tags, r.Notes}); err != nil {
				return err
			}
		}
	}
	if !asJSON {
		fmt.Fprintf(cmd.OutOrStdout(), "imported %d of %d needles, with %d tags\n", imported, len(results), len(tags))
	}
	if imported < len(results) {
		return errReported
	}
	return nil
}
