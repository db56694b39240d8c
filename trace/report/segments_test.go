package report

import (
	"slices"
	"testing"
	"time"

	"github.com/lootrig/lootrig/trace"
)

func TestTheFilmBeforeAFailureReachesIntoEarlierTests(t *testing.T) {
	log := &trace.Log{Nodes: []string{"pc"}}
	for i, verdict := range []trace.Verdict{trace.Passed, trace.Passed, trace.Passed, trace.Failed, trace.Passed} {
		start := time.Duration(i) * 12 * time.Second
		log.Tests = append(log.Tests, &trace.Test{Result: trace.Result{Nodes: log.Nodes, Verdict: verdict}, Start: start, End: start + 10*time.Second})
	}
	want := spans{{16 * time.Second, 22 * time.Second}, {24 * time.Second, 34 * time.Second}, {36 * time.Second, 46 * time.Second}}
	if got := newSegments(log).cutters["pc"].leadUp; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
