package queue

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// Verdict is how a test or a run ended.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "passed"
	Skipped Verdict = "skipped"
	// Known is a failure that the test is marked to expect.
	Known Verdict = "known"
	// Flaky is a pass that followed a failure of the same test in the same run.
	Flaky  Verdict = "flaky"
	Failed Verdict = "failed"
	// Wrong is a fault in the script, and Broken one in the rig.
	Wrong  Verdict = "wrong"
	Broken Verdict = "broken"
	// Interrupted is a test that started and whose host then went away.
	Interrupted Verdict = "interrupted"
	Cancelled   Verdict = "cancelled"
	TimedOut    Verdict = "timed-out"
)

// Verdicts lists the verdicts from the best to the worst.
var Verdicts = []Verdict{Passed, Skipped, Known, Flaky, Failed, Wrong, Interrupted, Broken, Cancelled, TimedOut}

// Status is the exit status that a run which is done gives.
func (r *Run) Status() status.Code {
	switch {
	case r.Verdict.Good():
		return status.OK
	case r.Verdict == Failed, r.Verdict == TimedOut && !r.Started.IsZero():
		return status.Failed
	case r.Verdict == Wrong:
		return status.Wrong
	case r.Verdict == Cancelled:
		return status.Interrupted
	}
	return status.Broken
}

// Good reports whether the verdict lets a run pass.
func (v Verdict) Good() bool { return v == Passed || v == Skipped || v == Known || v == Flaky }

// Stage is how far a run or a job has come.
type Stage string

// The stages.
const (
	Queued  Stage = "queued"
	Running Stage = "running"
	Done    Stage = "done"
)

// Run is one submission.
type Run struct {
	ID   int64 `json:"id"`
	Spec Spec  `json:"spec"`
	// By names a token. Schedule and Commit are set for a scheduled run.
	By       string `json:"by"`
	Schedule string `json:"schedule,omitempty"`
	Commit   string `json:"commit,omitempty"`
	// RerunOf is the run whose files this one runs again.
	RerunOf int64 `json:"rerun_of,omitempty"`
	// Project names the stored files, and Host is the daemon that took them.
	Project string `json:"project,omitempty"`
	Host    string `json:"host"`

	Stage     Stage     `json:"stage"`
	Submitted time.Time `json:"submitted"`
	Started   time.Time `json:"started,omitzero"`
	Ended     time.Time `json:"ended,omitzero"`
	// Verdict is set early on a run that is being stopped.
	Verdict Verdict `json:"verdict,omitempty"`
	Message string  `json:"message,omitempty"`
	// Tests is how many tests the run has, and Counts their latest verdicts.
	Tests  int             `json:"tests"`
	Counts map[Verdict]int `json:"counts"`
	// LeftOut counts the scripts that did not fit in the budget.
	LeftOut int `json:"left_out,omitempty"`

	Jobs []*Job `json:"jobs,omitempty"`
}

// Deadline is when the run is stopped. The limit applies once to its wait in
// the queue, and once to the rest.
func (r *Run) Deadline() time.Time {
	if r.Started.IsZero() {
		return r.Submitted.Add(r.Spec.Limit.Duration())
	}
	return r.Started.Add(r.Spec.Limit.Duration())
}

// Job is one script of a run. Its tests run in order on one set of nodes.
type Job struct {
	Index int    `json:"index"`
	File  string `json:"file"`
	// Each is the job's node, when the run is on each node with a label.
	Each  string        `json:"each,omitempty"`
	Needs []leases.Need `json:"needs,omitempty"`
	Tests int           `json:"tests"`

	Stage Stage `json:"stage,omitempty"`
	// Fault is what kept the job from running all its tests, and Message says more.
	Fault   Verdict `json:"fault,omitempty"`
	Message string  `json:"message,omitempty"`

	// Attempt is set while the job runs, and Open while one of its tests does.
	Attempt *Attempt `json:"attempt,omitempty"`
	Open    *Result  `json:"open,omitempty"`
	// Marks has an entry for each test that has started, by its position in the file.
	Marks map[int]*Mark `json:"marks,omitempty"`
	// Setbacks counts the attempts that ended early without their host going away.
	Setbacks int `json:"setbacks,omitempty"`
}

// Mark is what has become of one test so far.
type Mark struct {
	Verdict    Verdict `json:"verdict,omitempty"`
	Starts     int     `json:"starts"`
	Failures   int     `json:"failures,omitempty"`
	Repeatable bool    `json:"repeatable,omitempty"`
	// Closed means that the attempt in which it failed is over. Alone in another, a sure failure could pass.
	Closed bool `json:"closed,omitempty"`
}

// Attempt is one lease of nodes to a job. Its ID is the lease's.
type Attempt struct {
	ID      int64     `json:"id"`
	Run     int64     `json:"run"`
	Job     int       `json:"job"`
	Host    string    `json:"host"`
	Nodes   []string  `json:"nodes"`
	Started time.Time `json:"started"`
}

// maxRepeats bounds the repeats of a test that may itself be what crashes its host.
const maxRepeats = 5

// Due reports whether a test of the job is still to be started, or started again.
func (r *Run) Due(job *Job, test int) bool {
	mark := job.Marks[test]
	if mark == nil {
		return test >= 0 && test < job.Tests
	}
	if mark.Closed {
		return false
	}
	switch mark.Verdict {
	case Failed:
		return mark.Failures <= r.Spec.Retries
	case Interrupted, Broken:
		return mark.Repeatable && mark.Starts-mark.Failures <= maxRepeats
	}
	return false
}

func (r *Run) hasDue(job *Job) bool {
	for test := range job.Marks {
		if r.Due(job, test) {
			return true
		}
	}
	return len(job.Marks) < job.Tests
}

// Failing reports whether something has ended badly that will not be tried again.
func (r *Run) Failing() bool {
	bad := 0
	for verdict, count := range r.Counts {
		if !verdict.Good() {
			bad += count
		}
	}
	for _, job := range r.Jobs {
		if job.Fault != "" {
			return true
		}
		if bad == 0 {
			continue
		}
		for test := range job.Marks {
			if r.Due(job, test) {
				bad--
			}
		}
	}
	return bad > 0
}

// Tally sums up the run's tests in words: "12 passed, 1 failed, 3 not run".
func (r *Run) Tally() string {
	var parts []string
	left := r.Tests
	for _, verdict := range Verdicts {
		if count := r.Counts[verdict]; count > 0 {
			parts, left = append(parts, fmt.Sprintf("%d %s", count, verdict)), left-count
		}
	}
	if left > 0 && r.Stage == Done {
		parts = append(parts, fmt.Sprintf("%d not run", left))
	} else if left > 0 {
		parts = append(parts, fmt.Sprintf("%d to go", left))
	}
	if r.LeftOut > 0 {
		parts = append(parts, fmt.Sprintf("scripts left out by the budget: %d", r.LeftOut))
	}
	return cmp.Or(strings.Join(parts, ", "), "no tests")
}
