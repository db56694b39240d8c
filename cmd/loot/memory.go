package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// textMemory is what the largest scripts, tables and models that are within their limits fit in.
const textMemory = 700 << 20

// collectForText suits the collector to a short job on such files, or on a few pictures: idle while they are small, and strict when they are not.
func collectForText() (restore func()) {
	if userTunesCollector() {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(400), debug.SetMemoryLimit(textMemory)
	return func() { debug.SetGCPercent(percent); debug.SetMemoryLimit(limit) }
}

// onlyReadsText has a command and its subcommands collect in that way throughout.
func onlyReadsText(cmd *cobra.Command) *cobra.Command {
	for _, each := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
		each.PreRun = func(*cobra.Command, []string) { collectForText() }
	}
	return cmd
}

// collectForPictures keeps a run's heap from doubling: it is mostly pictures, which cost the collector nothing to scan.
func collectForPictures() {
	if !userTunesCollector() {
		debug.SetGCPercent(30)
	}
}

func userTunesCollector() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }
