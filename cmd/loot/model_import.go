package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/model/source"
)

func modelImportCommand() *cobra.Command {
	var save, classes string
	cmd := &cobra.Command{
		Use:     "import MODEL|RUN...",
		Short:   "Write a model as YAML, to go on with by hand",
		Long:    "Convert a GraphWalker, XML, .ui or LOOT file, or any number of runs. It replaces no file.",
		Example: "  loot model import window.ui --save window.yaml --save-classes window.loot\n  loot model import loot-out/* --save seen.yaml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			m, err := source.Load(args...)
			if err != nil {
				return err
			}
			files := map[string][]byte{}
			if classes != "" {
				if m.Declarations == "" {
					return fmt.Errorf("--save-classes: %s gives no classes", args[0])
				}
				files[classes] = []byte(m.Declarations + "\n")
				m.Declarations, m.Imports = "", append(m.Imports, project.Canonical(classes))
			}
			text, err := source.Marshal(m, filepath.Dir(cmp.Or(save, m.Path)))
			if err != nil {
				return err
			}
			if save != "" {
				files[save] = text
			} else if _, err := os.Stdout.Write(text); err != nil {
				return err
			}
			return createFiles(files)
		},
	}
	cmd.Flags().StringVar(&save, "save", "", "the new YAML `FILE` (default: standard output)")
	cmd.Flags().StringVar(&classes, "save-classes", "", "put the LOOT classes of an XML or .ui file in this new `FILE`")
	return cmd
}

func createFiles(files map[string][]byte) error {
	for path := range files {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists; remove it, or choose another name", path)
		}
	}
	for path, data := range files {
		if err := maybe.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
