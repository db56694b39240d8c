package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// acceptOldFlags lasts until the pages and tests use the new names.
func acceptOldFlags(root *cobra.Command) {
	renamed := map[string]map[string]string{
		"report": {"out": "save", "video": "save"}, "model": {"out": "save", "classes": "save-classes"}, "monkey": {"out": "save"},
		"lib": {"name": "search"}, "import": {"force": "replace"}, "repair": {"variants": "variant"}, "nodes": {"reason": "note"}, "snap": {"dir": "out"},
	}
	for _, cmd := range root.Commands() {
		cmd.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
			return pflag.NormalizedName(cmp.Or(renamed[cmd.Name()][name], name))
		})
	}
}
