// Package compare finds the first step at which two runs part.
package compare

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/trace"
)

// Kind says how two runs part.
type Kind string

// The ways of parting.
const (
	Missing Kind = "missing" // only one run has the test
	Steps   Kind = "steps"
	Screens Kind = "screens"
	Timing  Kind = "timing"
	Verdict Kind = "verdict"
)

// Parting is the first difference in one test.
type Parting struct {
	Test string `json:"test"`
	Kind Kind   `json:"kind"`
	Node string `json:"node,omitempty"`
	// Step counts the node's steps from 1; Text and Place are that step's.
	Step    int         `json:"step,omitempty"`
	Text    string      `json:"text,omitempty"`
	Place   trace.Place `json:"place,omitzero"`
	Message string      `json:"message"`
	// Areas are where the Screens differ.
	Areas   []image.Rectangle `json:"areas,omitempty"`
	Screens [2]*frame.Frame   `json:"-"`
	at      time.Duration
}

// Runs compares each test with its namesake. Two steps differ in timing if one
// takes half as long again as the other, and tolerance longer.
func Runs(a, b *trace.Log, tolerance time.Duration, found func(Parting) error) error {
	var runs [2]*run
	for i, log := range []*trace.Log{a, b} {
		var err error
		if runs[i], err = openRun(log, i == 0 || inStep(a, b)); err != nil {
			return err
		}
		defer runs[i].close()
	}
	unmatched := map[string][]*trace.Test{}
	for _, test := range b.Tests {
		unmatched[test.Name] = append(unmatched[test.Name], test)
	}
	paired := map[*trace.Test]bool{}
	for _, test := range a.Tests {
		parting := &Parting{Test: test.Name, Kind: Missing, Message: "only the first run has it"}
		if namesakes := unmatched[test.Name]; len(namesakes) > 0 {
			at := max(slices.IndexFunc(namesakes, func(other *trace.Test) bool { return slices.Equal(other.Nodes, test.Nodes) }), 0)
			other := namesakes[at]
			unmatched[test.Name], paired[other] = slices.Delete(namesakes, at, at+1), true
			parting = tests([2]*trace.Test{test, other}, runs, tolerance)
		}
		if parting != nil {
			if err := found(*parting); err != nil {
				return err
			}
		}
	}
	for _, test := range b.Tests {
		if !paired[test] {
			if err := found(Parting{Test: test.Name, Kind: Missing, Message: "only the second run has it"}); err != nil {
				return err
			}
		}
	}
	return nil
}

// inStep reports whether the tests that both runs have come in the same order.
func inStep(a, b *trace.Log) bool {
	shared := func(of, with *trace.Log) (names []string) {
		has := map[string]bool{}
		for _, test := range with.Tests {
			has[test.Name] = true
		}
		for _, test := range of.Tests {
			if has[test.Name] {
				names = append(names, test.Name)
			}
		}
		return names
	}
	return slices.Equal(shared(a, b), shared(b, a))
}

func tests(pair [2]*trace.Test, runs [2]*run, tolerance time.Duration) *Parting {
	var first *Parting
	for i, node := range pair[0].Nodes[:min(len(pair[0].Nodes), len(pair[1].Nodes))] {
		other := node
		if !slices.Contains(pair[1].Nodes, node) {
			other = pair[1].Nodes[i]
		}
		looks := looks{runs[0].film(node), runs[1].film(other)}
		if parting := walk([2][]step{runs[0].steps(pair[0], node), runs[1].steps(pair[1], other)}, looks, tolerance); parting != nil && (first == nil || parting.at < first.at) {
			first, parting.Node = parting, node
		}
	}
	verdicts := fmt.Sprintf("%s in the first run, %s in the second", pair[0].Verdict, pair[1].Verdict)
	switch {
	case first == nil && pair[0].Verdict == pair[1].Verdict:
		return nil
	case first == nil:
		first = &Parting{Kind: Verdict, Message: verdicts}
	case pair[0].Verdict != pair[1].Verdict:
		first.Message += "; the test " + verdicts
	}
	first.Test = pair[0].Name
	return first
}

func walk(steps [2][]step, looks looks, tolerance time.Duration) *Parting {
	parting := func(i int, kind Kind, format string, args ...any) *Parting {
		s := steps[0][min(i, len(steps[0])-1)]
		return &Parting{Kind: kind, Step: i + 1, Text: s.Text, Place: s.Place, Message: fmt.Sprintf(format, args...), at: s.At}
	}
	if len(steps[0]) == 0 {
		return nil
	}
	// A difference of screens that had not settled must last to the next look, or it may be a race with the video.
	var suspect *Parting
	shared := min(len(steps[0]), len(steps[1]))
	for i := range shared {
		a, b := steps[0][i], steps[1][i]
		if a.Text != b.Text {
			return cmp.Or(suspect, parting(i, Steps, "the second run does %s instead", b.Text))
		}
		if i == 0 || a.seen != steps[0][i-1].seen {
			areas, screens := looks.differences(a.seen, b.seen)
			switch {
			case len(areas) == 0:
				suspect = nil
			case suspect != nil:
				return suspect
			default:
				suspect = parting(i, Screens, "the screens differ after it, at %v", areas[0])
				suspect.Areas, suspect.Screens = areas, [2]*frame.Frame{screens[0].Clone(), screens[1].Clone()}
				if a.settled && b.settled {
					return suspect
				}
			}
		}
		if short, long := min(a.took, b.took), max(a.took, b.took); long-short > tolerance && long*2 > short*3 {
			return cmp.Or(suspect, parting(i, Timing, "it took %v in the first run and %v in the second", trace.Brief(a.took), trace.Brief(b.took)))
		}
	}
	switch {
	case suspect != nil:
		return suspect
	case len(steps[0]) > shared:
		return parting(shared, Steps, "the second run ends before it")
	case len(steps[1]) > shared:
		return parting(shared-1, Steps, "the first run ends here, and the second goes on with %s", steps[1][shared].Text)
	}
	return nil
}
