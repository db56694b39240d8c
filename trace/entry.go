// Package trace is the evidence of a run: results, JUnit, and one file that
// holds the changed frames, inputs, matches, source lines and metrics on one
// clock. docs/reports.md describes the format.
package trace

import (
	"image"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
)

// FileName is the name of the trace in a run's folder.
const FileName = "run.trace"

// Version is the version of the format that this release writes. It reads the earlier ones too.
const Version = 2

// LongestText is the most bytes that evidence keeps of any one text.
const LongestText = 8 << 10

// Kind sorts entries. Besides these, every kernel.EventKind is one.
type Kind string

// The kinds of entry that do not come from the kernel.
const (
	KindStart   Kind = "start"   // Text is the wall-clock time of At 0, in RFC 3339
	KindSource  Kind = "source"  // Text is a script's path, and Data its text
	KindPattern Kind = "pattern" // Text is a pattern's path, and Data its picture as PNG
	KindTest    Kind = "test"    // a case begins; Text is its name, Place.File its script, Nodes its nodes
	KindStep    Kind = "step"    // a device call begins, in Text, at Place
	KindDone    Kind = "done"    // the node's latest step has ended
	KindUndone  Kind = "undone"  // the step at Place ended with an error
	KindPlan    Kind = "plan"    // the case means to carry out the action at Place
	KindAct     Kind = "act"     // an Act was delivered; Text is its name, and Point its position
	KindPrint   Kind = "print"
	KindMetric  Kind = "metric" // Text is its name
	KindResult  Kind = "result" // a later one for the same test replaces it
	KindStill   Kind = "still"  // Data is a PNG of a failure; Text is screen, expected, found or difference
	KindFrame   Kind = "frame"
)

// The kinds from the kernel that readers of a trace act on.
const (
	KindHandler = Kind(kernel.EventHandler)
	KindHandled = Kind(kernel.EventHandled)
	KindPower   = Kind(kernel.EventPower)
	KindSecret  = Kind(kernel.EventSecret)
	KindMatch   = Kind(kernel.EventMatch)
	KindDropped = Kind(kernel.EventDropped)
	KindClick   = Kind(kernel.EventClick)
)

// Acts are the kinds of thing done to the machine.
var Acts = []Kind{KindAct, KindSecret, KindPower}

// Entry is one record of a trace.
type Entry struct {
	// At counts from the start of the run.
	At   time.Duration `json:"at"`
	Kind Kind          `json:"kind"`
	Node string        `json:"node,omitempty"`
	// Test numbers the cases of the run from 1, since several may be under way at once.
	Test  int      `json:"test,omitempty"`
	Text  string   `json:"text,omitempty"`
	Nodes []string `json:"nodes,omitempty"`
	Place Place    `json:"place,omitzero"`
	// Point is where the pointer acted.
	Point image.Point `json:"point,omitzero"`
	// Rect, Pattern and Engine describe a match.
	Rect    image.Rectangle `json:"rect,omitzero"`
	Pattern string          `json:"pattern,omitempty"`
	Engine  string          `json:"engine,omitempty"`
	Value   float64         `json:"value,omitempty"`
	Data    []byte          `json:"data,omitempty"`
	Result  *Result         `json:"result,omitempty"`
	// Frame is the node's whole picture, valid until its next one is read.
	Frame *frame.Frame `json:"-"`
	// patch is a frame's record after its head, valid until the next entry is read. Copying it keeps a JPEG small.
	patch []byte
}

// Every record starts with one of these bytes, and its length.
const (
	recordEntry = 'E'
	recordFrame = 'F'
)

const magic = "LOOTRIG TRACE\n"
