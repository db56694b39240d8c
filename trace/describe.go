package trace

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// Title is the result's name and nodes.
func (r Result) Title() string {
	if len(r.Nodes) == 0 {
		return r.Name
	}
	return fmt.Sprintf("%s [%s]", r.Name, strings.Join(r.Nodes, ", "))
}

// Details says, a line each, where and why a test did not plainly pass. dir is the run's folder.
func (r Result) Details(dir string) []string {
	var lines []string
	if message := r.Message; message != "" {
		if r.Node != "" && len(r.Nodes) > 1 {
			message = "first on " + r.Node + ": " + message
		}
		if len(r.Stack) > 0 && r.Verdict != Skipped {
			message = r.Stack[0].String() + ": " + message
		}
		if r.Flaky {
			message = "at its first try: " + message
		}
		lines = append(lines, strings.Split(message, "\n")...)
	}
	if r.Verdict == Skipped {
		return lines
	}
	for i, place := range r.Stack {
		if i > 0 {
			lines = append(lines, "called from "+place.String())
		}
		if place.Source != "" {
			lines = append(lines, fmt.Sprintf("%5d | %s", place.Line, strings.TrimSpace(place.Source)))
		}
	}
	if miss := r.Miss; miss != nil && miss.Nearest.Empty() {
		lines = append(lines, "nearest: "+miss.Cause)
	} else if miss != nil {
		lines = append(lines, fmt.Sprintf("nearest, at %v: %s", miss.Nearest.Min, miss.Cause))
	}
	lines = append(lines, r.Notes()...)
	if r.Verdict != Passed {
		for _, picture := range r.Pictures {
			lines = append(lines, "picture: "+filepath.Join(dir, picture))
		}
		for _, file := range r.Attachments {
			lines = append(lines, "attached: "+filepath.Join(dir, file))
		}
	}
	return lines
}

// Notes tells what went amiss besides the verdict's own cause.
func (r Result) Notes() []string {
	var lines []string
	if r.Row != "" && r.Verdict != Passed {
		lines = append(lines, "row: "+r.Row)
	}
	if r.Teardown != "" && !strings.HasPrefix(r.Message, "in Teardown") {
		lines = append(lines, "in Teardown: "+r.Teardown)
	}
	if r.DroppedInputs > 0 {
		lines = append(lines, fmt.Sprintf("inputs dropped because a handler's pattern had gone: %d", r.DroppedInputs))
	}
	if r.MetricsLeftOut > 0 {
		lines = append(lines, fmt.Sprintf("metrics past the first %d, which are only in the trace: %d", len(r.Metrics), r.MetricsLeftOut))
	}
	if r.SkippedFrames > 0 {
		lines = append(lines, fmt.Sprintf("frames skipped under load: %d", r.SkippedFrames))
	}
	return lines
}

// Totals counts results by verdict, as in "3 passed, 1 failed".
func Totals(results []Result) string {
	var tally Tally
	for _, result := range results {
		tally.Add(result)
	}
	return tally.String()
}

// Tally is Totals, a result at a time. The zero value is ready.
type Tally struct {
	counts       map[Verdict]int
	flaky, known int
}

// Add counts a result.
func (t *Tally) Add(result Result) {
	if t.counts == nil {
		t.counts = map[Verdict]int{}
	}
	switch {
	case result.Flaky:
		t.flaky++
	case result.Known != "":
		t.known++
	default:
		t.counts[result.Verdict]++
	}
}

func (t *Tally) String() string {
	counts, flaky := t.counts, t.flaky
	totals := fmt.Sprintf("%d passed, %d failed", counts[Passed], counts[Failed])
	for _, other := range []struct {
		count int
		words string
	}{
		{counts[Skipped], "skipped"},
		{t.known, "known"},
		{flaky, "flaky"},
		{counts[Wrong], "with a script error"},
		{counts[Broken], "with a broken rig"},
		{counts[Interrupted], "interrupted"},
	} {
		if other.count > 0 {
			totals += fmt.Sprintf(", %d %s", other.count, other.words)
		}
	}
	return totals
}

// Brief rounds a duration for people.
func Brief(d time.Duration) time.Duration {
	if d < time.Second {
		return d.Round(time.Millisecond)
	}
	return d.Round(100 * time.Millisecond)
}
