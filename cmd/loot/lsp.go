package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/loot/lsp"
)

func lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor: errors, completion, definitions and pictures of patterns",
		Long: "Speak the Language Server Protocol on standard input and output.\n" +
			"An editor starts this command for .loot files; docs/editors.md says how to set that up.",
		Example: "  loot lsp",
		Args:    cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			lsp.Serve(cmd.Context(), struct {
				io.ReadCloser
				io.Writer
			}{os.Stdin, os.Stdout})
		},
	}
	cmd.Flags().Bool("stdio", true, "use standard input and output; some editors always pass this")
	return cmd
}
