package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

func fmtCommand() *cobra.Command {
	var onlyCheck bool
	cmd := &cobra.Command{
		Use:   "fmt FILE|DIR...",
		Short: "Lay scripts out in the usual way",
		Long: "Set the indentation, spacing and keyword case of scripts in place, and list those that changed.\n" +
			"Line breaks and comments stay where they are. With - for a file, read standard input and write standard output.",
		Example: "  loot fmt tests/\n  loot fmt --check tests/\n  loot fmt - < boot.loot",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Equal(args, []string{"-"}) && !onlyCheck {
				return formatStream(cmd.InOrStdin(), cmd.OutOrStdout())
			}
			scripts, err := project.Scripts(args...)
			var verdict error
			for _, script := range scripts {
				untidy, fileErr := format.File(script, !onlyCheck)
				if err = errors.Join(err, fileErr); untidy && fileErr == nil {
					fmt.Fprintln(cmd.OutOrStdout(), script)
				}
				if untidy && onlyCheck {
					verdict = status.Failed.Mark(errReported)
				}
			}
			return cmp.Or(err, verdict)
		},
	}
	cmd.Flags().BoolVar(&onlyCheck, "check", false, "change nothing; list the untidy scripts, and exit with 1 if there are any")
	return cmd
}

func formatStream(in io.Reader, out io.Writer) error {
	const name = "<stdin>"
	data, err := io.ReadAll(io.LimitReader(in, 2*syntax.MaxFileSize+4)) // enough to pass the limit in UTF-16 too
	if err != nil {
		return err
	}
	source, err := textfile.Decode(name, data)
	if err != nil {
		return err
	}
	tidy, err := format.Source(name, source)
	if err == nil {
		_, err = io.WriteString(out, tidy)
	}
	return err
}
