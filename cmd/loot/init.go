package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/examples/starter"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project that passes at once on the simulator",
		Long: "Write a lab file, a class, tests, a table and their patterns into DIR, or into the current folder.\n" +
			"If any of those files is there already, nothing is written.",
		Example: "  loot init my-tests && cd my-tests && loot run .",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			if err := fs.WalkDir(starter.Files, ".", func(name string, entry fs.DirEntry, err error) error {
				path := filepath.Join(dir, name)
				if _, statErr := os.Lstat(path); err == nil && !entry.IsDir() && !errors.Is(statErr, fs.ErrNotExist) {
					return cmp.Or(statErr, fmt.Errorf("%s is there already, so nothing was written; name a new folder: loot init DIR", path))
				}
				return err
			}); err != nil {
				return err
			}
			if err := os.CopyFS(dir, starter.Files); err != nil {
				return err
			}
			absolute, _ := filepath.Abs(dir) // it was just written to
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote a project to %s. In that folder, run its tests with: loot run .\n", absolute)
			return nil
		},
	}
}
