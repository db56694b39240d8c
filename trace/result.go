package trace

import (
	"fmt"
	"image"
	"time"

	"github.com/lootrig/lootrig/internal/status"
)

// Verdict is how a test ended.
type Verdict string

// The verdicts. A failed test, a wrong script and a broken rig are never confused.
const (
	Passed      Verdict = "passed"
	Skipped     Verdict = "skipped"
	Failed      Verdict = "failed"
	Wrong       Verdict = "wrong"
	Broken      Verdict = "broken"
	Interrupted Verdict = "interrupted"
)

// Status is the exit status of a run whose worst verdict is v.
func (v Verdict) Status() status.Code {
	switch v {
	case Passed, Skipped:
		return status.OK
	case Failed:
		return status.Failed
	case Wrong:
		return status.Wrong
	case Interrupted:
		return status.Interrupted
	default:
		return status.Broken
	}
}

// Status is the exit status of a run with these results.
func Status(results []Result) status.Code {
	worst := status.OK
	for _, result := range results {
		worst = max(worst, result.Verdict.Status())
	}
	return worst
}

// Result is the outcome of one test, row or round.
type Result struct {
	Script string `json:"script"`
	// Index is the case's position in its script, from 0.
	Index    int           `json:"index"`
	Name     string        `json:"name"`
	Nodes    []string      `json:"nodes,omitempty"`
	Verdict  Verdict       `json:"verdict"`
	Started  time.Time     `json:"started"`
	Duration time.Duration `json:"duration"`
	// Flaky marks a pass that followed a failure of the same case, whose Message and Stack it has.
	Flaky bool `json:"flaky,omitempty"`
	// Known names the bug of a test that failed as it was expected to. Its verdict is Skipped.
	Known string   `json:"known,omitempty"`
	Tags  []string `json:"tags,omitempty"`
	// Row is the file and line of a table's row.
	Row string `json:"row,omitempty"`

	Message string `json:"message,omitempty"`
	// Stack starts with the statement that failed, and goes on with its callers.
	Stack []Place `json:"stack,omitempty"`
	// Node is the one that failed first, or whose rig broke.
	Node string `json:"node,omitempty"`
	Miss *Miss  `json:"miss,omitempty"`
	// Marks are the places on that node's screen that Message speaks of. With a Miss, there is at most one: the window or region that was searched.
	Marks []image.Rectangle `json:"marks,omitempty"`
	// Teardown says why the Teardown block failed, if it did.
	Teardown string `json:"teardown,omitempty"`

	Output  []string `json:"output,omitempty"`
	Metrics []Metric `json:"metrics,omitempty"`
	// MetricsLeftOut are only in the trace.
	MetricsLeftOut int `json:"metricsLeftOut,omitempty"`
	// Pictures and Attachments are files, relative to the run's folder.
	Pictures      []string `json:"pictures,omitempty"`
	Attachments   []string `json:"attachments,omitempty"`
	SkippedFrames int      `json:"skippedFrames,omitempty"`
	DroppedInputs int      `json:"droppedInputs,omitempty"`
}

// Place is a position in a script.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	// Source is the text of that line.
	Source string `json:"source,omitempty"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// Miss explains a pattern that was not found.
type Miss struct {
	// Pattern is the pattern's file.
	Pattern string `json:"pattern"`
	// Nearest is the most similar place on the screen, if there is one.
	Nearest image.Rectangle `json:"nearest,omitzero"`
	Cause   string          `json:"cause"`
}

// Metric is a value that a script measured. Durations are in seconds, with the unit "s".
type Metric struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit,omitempty"`
}
