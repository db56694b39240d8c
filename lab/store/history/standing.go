package history

import (
	"slices"

	"github.com/lootrig/lootrig/lab/queue"
)

// Standing compares a test's latest verdict with the one from its run before.
// Only verdicts on the test itself count: a broken rig or a skip changes nothing.
type Standing string

// The standings. A test that has never been judged has none.
const (
	Passing    Standing = "passing"
	NewFailure Standing = "new-failure"
	Failing    Standing = "failing"
	Fixed      Standing = "fixed"
	// Known is a test that failed as it is marked to, and Gone one that its script no longer has.
	Known Standing = "known"
	Gone  Standing = "gone"
)

const (
	// recentRuns is how far back flakiness is looked for.
	recentRuns = 20
	// flakyFlips is more than a test that broke and was mended shows.
	flakyFlips = 4
)

// Test is one test of a suite, through all its runs.
type Test struct {
	ID    int64    `json:"id"`
	Suite string   `json:"suite"`
	File  string   `json:"file"`
	Each  string   `json:"each,omitempty"`
	Name  string   `json:"name"`
	Tags  []string `json:"tags,omitempty"`

	Standing Standing `json:"standing,omitempty"`
	// Previous is its standing before its latest run.
	Previous Standing `json:"previous,omitempty"`
	// Flaky is set if it recently passed on a retry, or keeps changing its verdict.
	Flaky bool `json:"flaky"`
	// Recent has a verdict for each of its latest runs, oldest first.
	Recent []queue.Verdict `json:"recent"`
	// Duration is a running mean that favours the latest results.
	Duration queue.Seconds `json:"seconds"`
	Run      int64         `json:"run"`
	Result   int64         `json:"result"`
}

func (s Standing) failed() bool { return s == NewFailure || s == Failing }

func judged(v queue.Verdict) (failed, is bool) {
	failed = v == queue.Failed || v == queue.Wrong || v == queue.TimedOut
	return failed, failed || v == queue.Passed || v == queue.Flaky
}

// take counts a result in. A later try in the same run replaces the earlier one. A rerun
// that only confirms the last verdict leaves the standing, so that what was news stays news.
func (t *Test) take(result *queue.Result, rerun bool) {
	if t.Standing == Gone {
		t.Standing = t.Previous
	}
	failed, is := judged(result.Verdict)
	switch {
	case t.Run == result.Run && result.Try > 1:
		t.Recent = t.Recent[:len(t.Recent)-1]
	case !rerun || is && failed != t.Standing.failed():
		t.Previous = t.Standing
	}
	t.Run, t.Recent = result.Run, append(t.Recent, result.Verdict)
	t.Recent = t.Recent[max(len(t.Recent)-recentRuns, 0):]
	t.Flaky = slices.Contains(t.Recent, queue.Flaky) || flips(t.Recent) >= flakyFlips

	if result.Verdict == queue.Known {
		t.Standing, t.Tags = Known, result.Tags
	}
	if !is {
		return
	}
	t.Tags = result.Tags
	switch {
	case failed && t.Previous.failed():
		t.Standing = Failing
	case failed:
		t.Standing = NewFailure
	case (t.Previous.failed() || t.Previous == Known) && result.Verdict == queue.Passed:
		t.Standing = Fixed
	default:
		t.Standing = Passing
	}
	if t.Duration == 0 {
		t.Duration = result.Duration
	}
	t.Duration += (result.Duration - t.Duration) / 4
}

func flips(verdicts []queue.Verdict) int {
	var outcomes []bool
	for _, verdict := range verdicts {
		if failed, is := judged(verdict); is {
			outcomes = append(outcomes, failed)
		}
	}
	return len(slices.Compact(outcomes)) - 1
}
