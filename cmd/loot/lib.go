package main

import (
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/catalog"
)

func libCommand() *cobra.Command {
	var query catalog.Query
	var withLibrary, long, asJSON bool
	cmd := &cobra.Command{
		Use:   "lib [FILE|DIR]...",
		Short: "List and search a project's classes, routines and patterns",
		Long: "List the classes, routines and patterns in and below a folder, by default the current one,\n" +
			"with who uses each, and which are unused or still to capture. The exit status is 1 if there are none.",
		Example: "  loot lib\n  loot lib --ancestor DialogBox --gadget TextBox --gadget TextBox\n" +
			"  loot lib --unused\n  loot lib --library --long --search ListBox",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			entries, err := catalog.Read(paths, withLibrary)
			if err == nil {
				entries, err = query.Select(entries)
			}
			switch {
			case err != nil:
				return err
			case len(entries) == 0:
				return status.Failed.Errorf("nothing was found")
			case long && !asJSON:
				return catalog.WriteDetails(cmd.OutOrStdout(), entries)
			case !asJSON:
				return catalog.WriteTable(cmd.OutOrStdout(), entries)
			}
			return printJSON(entries...)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&query.Kind, "kind", "", "only this `KIND`: class, routine or pattern")
	flags.StringVar(&query.Name, "search", "", "only names that contain `TEXT`")
	flags.StringVar(&query.Ancestor, "ancestor", "", "only classes that descend from `CLASS`")
	flags.StringSliceVar(&query.Gadgets, "gadget", nil, "only classes that hold a gadget of this `CLASS` or name; repeat it to ask for more")
	flags.BoolVar(&query.Unused, "unused", false, "only what no script uses")
	flags.BoolVar(&query.Missing, "missing", false, "only patterns that are still to capture")
	flags.BoolVar(&withLibrary, "library", false, "include the class library")
	flags.BoolVarP(&long, "long", "l", false, "show each one's comment, gadgets, operations and every use")
	flags.BoolVar(&asJSON, "json", false, "print a line of JSON for each")
	return cmd
}
