package main

import (
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/internal/heap"
)

// onlyReadsText has a command and its subcommands tune the collector for text throughout.
func onlyReadsText(cmd *cobra.Command) *cobra.Command {
	for _, each := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
		each.PreRun = func(*cobra.Command, []string) { heap.ForText() }
	}
	return cmd
}
