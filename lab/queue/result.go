package queue

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/trace"
)

// Result is the end of one start of a test.
type Result struct {
	Run     int64  `json:"run"`
	Job     int    `json:"job"`
	Attempt int64  `json:"attempt"`
	File    string `json:"file"`
	Each    string `json:"each,omitempty"`
	// Test is the position among the job's tests, and Try counts its starts from 1.
	Test    int       `json:"test"`
	Name    string    `json:"name"`
	Try     int       `json:"try"`
	Nodes   []string  `json:"nodes"`
	Started time.Time `json:"started"`
	Outcome
	// Former is that of Finish.
	Former string `json:"-"`
}

// Outcome is what the host that ran a test says of it. Its fields mean what
// those of trace.Result do, and the attempt's evidence has them in full.
type Outcome struct {
	Verdict       Verdict        `json:"verdict,omitempty"`
	Duration      Seconds        `json:"seconds"`
	Known         string         `json:"known,omitempty"`
	Tags          []string       `json:"tags,omitempty"`
	Row           string         `json:"row,omitempty"`
	Message       string         `json:"message,omitempty"`
	Stack         []trace.Place  `json:"stack,omitempty"`
	Node          string         `json:"node,omitempty"`
	Miss          *trace.Miss    `json:"miss,omitempty"`
	Teardown      string         `json:"teardown,omitempty"`
	Output        []string       `json:"output,omitempty"`
	Metrics       []trace.Metric `json:"metrics,omitempty"`
	Pictures      []string       `json:"pictures,omitempty"`
	Attachments   []string       `json:"attachments,omitempty"`
	SkippedFrames int            `json:"skipped_frames,omitempty"`
	DroppedInputs int            `json:"dropped_inputs,omitempty"`
}

// Shortfall stands for the tests that a job left out, so that no list of results looks complete without them.
func (j *Job) Shortfall(run int64) Result {
	name := "tests of " + j.File + " that did not run"
	if j.Each != "" {
		name += " on " + j.Each
	}
	return Result{Run: run, Job: j.Index, File: j.File, Each: j.Each, Test: j.Tests, Name: name, Outcome: Outcome{Verdict: j.Fault, Message: j.Message}}
}

// Unrun is one of the tests that a Shortfall stands for.
func (r Result) Unrun(position int, test trace.Result) Result {
	_, why, _ := strings.Cut(r.Message, didNotRun)
	r.Test, r.Name, r.Tags, r.Row, r.Message = position, test.Name, test.Tags, test.Row, "not run: "+why
	if r.Each != "" {
		r.Nodes = []string{r.Each}
	}
	return r
}

func first[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// OutcomeOf keeps as much of a result as always fits in one event.
func OutcomeOf(r trace.Result) Outcome {
	const line, text = 200, 4000
	o := Outcome{
		Verdict: Verdict(r.Verdict), Duration: SecondsOf(r.Duration), Message: clip.To(r.Message, text), Node: r.Node, Miss: r.Miss,
		Teardown: clip.To(r.Teardown, text), Pictures: first(r.Pictures, 50), SkippedFrames: r.SkippedFrames, DroppedInputs: r.DroppedInputs,
		Known: clip.To(r.Known, line), Row: r.Row, Attachments: r.Attachments,
	}
	if r.Known != "" {
		o.Verdict = Known
	}
	for _, tag := range first(r.Tags, 50) {
		o.Tags = append(o.Tags, clip.To(tag, line))
	}
	for _, place := range first(r.Stack, 20) {
		place.Source = clip.To(place.Source, line)
		o.Stack = append(o.Stack, place)
	}
	for _, printed := range first(r.Output, 50) {
		o.Output = append(o.Output, clip.To(printed, line))
	}
	for _, metric := range first(r.Metrics, 200) {
		metric.Name = clip.To(metric.Name, line)
		o.Metrics = append(o.Metrics, metric)
	}
	return o
}

// EvidenceFolder is where an attempt's evidence goes in the folder of a run that has been fetched.
func EvidenceFolder(attempt int64) string { return fmt.Sprintf("attempt-%d", attempt) }

// InEvidence puts an attempt's files in its EvidenceFolder.
func InEvidence(attempt int64, files []string) (paths []string) {
	for _, file := range files {
		paths = append(paths, path.Join(EvidenceFolder(attempt), file))
	}
	return paths
}

// Trace returns the result in the form of a local run's, with its files in its EvidenceFolder.
func (r *Result) Trace() trace.Result {
	verdict := trace.Verdict(r.Verdict)
	switch r.Verdict {
	case Flaky:
		verdict = trace.Passed
	case Known:
		verdict = trace.Skipped
	case Cancelled:
		verdict = trace.Interrupted
	case TimedOut:
		verdict = trace.Failed
	}
	return trace.Result{
		Script: r.File, Index: r.Test, Name: r.Name, Nodes: r.Nodes, Verdict: verdict, Flaky: r.Verdict == Flaky,
		Started: r.Started, Duration: r.Duration.Duration(), Message: r.Message, Stack: r.Stack, Node: r.Node, Miss: r.Miss,
		Teardown: r.Teardown, Output: r.Output, Metrics: r.Metrics, SkippedFrames: r.SkippedFrames, DroppedInputs: r.DroppedInputs,
		Known: r.Known, Tags: r.Tags, Row: r.Row, Pictures: InEvidence(r.Attempt, r.Pictures), Attachments: InEvidence(r.Attempt, r.Attachments),
	}
}
