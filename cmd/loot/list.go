package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/lootrig/lootrig/cmd/internal/progress"
)

// printJSON is what --json means: a line for each item, on standard output.
func printJSON[T any](items ...T) error {
	for _, item := range items {
		if err := json.NewEncoder(os.Stdout).Encode(item); err != nil {
			return err
		}
	}
	return nil
}

// printList shows items as a table or, with --json, as a line of JSON each.
func printList[T any](items []T, asJSON bool, heading []string, row func(T) []string) error {
	if asJSON {
		return printJSON(items...)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(heading, "\t"))
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = progress.Printable(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}
