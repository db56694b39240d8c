package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

// DefaultTeardownLimit is the default of Options.TeardownLimit.
const DefaultTeardownLimit = 2 * time.Minute

// Options are the settings of a run. Its functions may be nil, and are called from many goroutines.
type Options struct {
	World
	// Timeout and TimeoutScale are those of kernel.Options.
	Timeout      time.Duration
	TimeoutScale float64
	// TeardownLimit bounds each Teardown, and is stretched by TimeoutScale.
	TeardownLimit time.Duration
	// Retries is how often a failed case is tried again. FailFast starts no case once one has ended badly.
	Retries  int
	FailFast bool
	// Memory and Stuck are those of interp.Environment.
	Memory int64
	Stuck  func(cause error)
	// Abort, once closed, ends a Teardown that a cancelled run is waiting for.
	Abort <-chan struct{}

	// Dir is the folder for the evidence.
	Dir string
	// Scratch is the folder for temporary files, if not the system's.
	Scratch string
	// Root, if set, is a folder that the trace leaves out of the paths below it.
	Root string
	// NoReport leaves the report to be made later, from the trace.
	NoReport bool
	// Create makes each file of evidence, in place of os.Create. Its errors never change a verdict.
	Create func(path string) (io.WriteCloser, error)

	// Before is called before a case has any effect. An error stops the script.
	Before func(Started) error
	// Judged is given a case's result so far, before its Teardown runs.
	Judged func(trace.Result)
	// After is given each result.
	After func(trace.Result)
	// Print takes each line that a script prints, redacted.
	Print func(line string)
	// Step is told of each operation as it begins, redacted.
	Step func(node string, at trace.Place, text string)
}

// Started describes a case that is about to run.
type Started struct {
	Script *Script
	Case   Case
	Nodes  []string
	// Again means that the case has already run on these nodes.
	Again bool
}

// Run gathers the results and the evidence of scripts, which may run at the same time.
type Run struct {
	options Options
	trace   *trace.Writer

	mu      sync.Mutex
	results []trace.Result
	begun   int
	// stored holds the scripts and patterns that are already in the trace.
	stored map[string]bool
	// printed is the bytes in all the results' Output.
	printed atomic.Int64
	// failing is set by the first case that has no try left, and did not end well.
	failing atomic.Bool
	// lost are the errors of evidence that could not be written.
	lost []error
}

// Start begins a run, and its trace.
func Start(options Options) *Run {
	if options.Create == nil {
		options.Create = createFile
		// Should this run be killed, an earlier one's report must not pass for its own.
		_ = os.Remove(filepath.Join(options.Dir, report.FileName))
	}
	r := &Run{options: options, stored: map[string]bool{}}
	file, err := options.Create(filepath.Join(options.Dir, trace.FileName))
	if err != nil {
		r.lost, file = append(r.lost, err), nowhere{}
	}
	r.trace = trace.NewWriter(file, options.Redactor.Text)
	if options.Root != "" {
		r.trace.RelativeTo(options.Root)
	}
	return r
}

// Script runs cases of a script, in order, on open machines. It stops when ctx
// ends, after Teardown unless the cause is status.Broken, and when a rig breaks.
// The error is that of Options.Before; all else is in the results, each that of a case's last try.
func (r *Run) Script(ctx context.Context, script *Script, cases []Case, machines map[string]Machine) ([]trace.Result, error) {
	s, err := r.newSession(ctx, script, machines)
	if err != nil {
		return nil, err
	}
	defer s.close()
	for _, c := range cases {
		if err != nil || ctx.Err() != nil || s.broken || r.stopped() {
			break
		}
		err = s.settle(ctx, c)
		if err == nil && s.tried[c.Index].verdict.Status() != status.OK {
			r.failing.Store(true)
		}
	}
	var results []trace.Result
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range cases {
		if past, ran := s.tried[c.Index]; ran {
			results = append(results, r.results[past.place])
		}
	}
	return results, err
}

func (r *Run) stopped() bool { return r.options.FailFast && r.failing.Load() }

func (r *Run) begin(result trace.Result) (number int) {
	r.mu.Lock()
	r.begun++
	number = r.begun
	r.mu.Unlock()
	r.trace.Add(result.Started, trace.Entry{Kind: trace.KindTest, Test: number, Text: result.Name, Place: trace.Place{File: result.Script}, Nodes: result.Nodes})
	return number
}

// newPlace is for a result that replaces no other.
const newPlace = -1

// finish puts a result in a place among the run's, and returns that place.
func (r *Run) finish(number int, result trace.Result, place int) int {
	r.trace.Add(time.Now(), trace.Entry{Kind: trace.KindResult, Test: number, Result: &result})
	r.mu.Lock()
	if place == newPlace {
		place, r.results = len(r.results), append(r.results, result)
	}
	r.results[place] = result
	r.mu.Unlock()
	if r.options.After != nil {
		r.options.After(result)
	}
	return place
}

// Results are the last tries of the cases so far, in the order in which their first tries ended.
func (r *Run) Results() []trace.Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.results)
}

// Finish closes the trace, writes the report and returns every result. The error tells of evidence that was lost.
func (r *Run) Finish() ([]trace.Result, error) {
	if err := r.trace.Close(); err != nil {
		r.lose(trace.FileName, err)
	}
	if !r.options.NoReport {
		r.writeReport()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.results), errors.Join(r.lost...)
}

// writeReport uses even a trace that was cut short.
func (r *Run) writeReport() {
	if log, err := trace.Load(r.options.Dir); err == nil && len(log.Tests) > 0 {
		r.save(report.FileName, func(w io.Writer) error { return report.Write(w, log) })
	}
}

// save writes one file of evidence, and reports whether it could.
func (r *Run) save(name string, write func(io.Writer) error) bool {
	file, err := r.options.Create(filepath.Join(r.options.Dir, name))
	if err == nil {
		err = errors.Join(write(file), file.Close())
	}
	if err != nil {
		r.lose(name, err)
	}
	return err == nil
}

func (r *Run) lose(name string, err error) {
	const mostReported = 3
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.lost) < mostReported {
		r.lost = append(r.lost, fmt.Errorf("%s was not saved: %w", name, err))
	}
}

// first reports whether key is new to the trace.
func (r *Run) first(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.stored[key]
	r.stored[key] = true
	return !known
}

func createFile(path string) (io.WriteCloser, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.Create(path)
}

type nowhere struct{}

func (nowhere) Write(p []byte) (int, error) { return len(p), nil }
func (nowhere) Close() error                { return nil }
