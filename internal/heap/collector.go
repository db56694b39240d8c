// Package heap tunes the garbage collector, and bounds how much a piece of work may make the heap grow.
package heap

import (
	"os"
	"runtime/debug"
)

// textMemory is what the largest scripts, tables and models that are within their limits fit in.
const textMemory = 700 << 20

// ForText suits the collector to a short job on such files, or on a few pictures: idle while they are small, and strict when they are not.
func ForText() (restore func()) {
	if userTunesCollector() {
		return func() {}
	}
	percent, limit := debug.SetGCPercent(400), debug.SetMemoryLimit(textMemory)
	return func() { debug.SetGCPercent(percent); debug.SetMemoryLimit(limit) }
}

// ForPictures keeps a run's heap from doubling: it is mostly pictures, which cost the collector nothing to scan.
// With many nodes at work, it leaves only as much room for garbage as four of them take.
func ForPictures(nodes int) {
	if !userTunesCollector() {
		debug.SetGCPercent(min(max(400/max(nodes, 1), 5), 30))
	}
}

func userTunesCollector() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }
