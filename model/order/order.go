// Package order puts first the tests that are likeliest to find a fault.
package order

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/generate"
)

// The rankings and the weights.
var (
	Rankings = []string{"adjusted", "high-to-low", "random"}
	Weights  = []string{"fault-prone", "equal", "random"}
)

const (
	// failureBonus is what a test that always failed gains, as a multiple of its score.
	failureBonus = 4
	// eventTime is the guess for an event's duration when no test has a history.
	eventTime = time.Second
	// maxWork bounds the adjusted ranking; the tests that it leaves go from high to low.
	maxWork = 200_000_000
)

// Event is a step of a test. Those of one name are the same event.
type Event struct {
	Name  string
	Class model.Class
}

// Test is what is known of a test.
type Test struct {
	Events []Event
	Past
}

// Past is how a test has fared.
type Past struct {
	Runs, Failures int
	// Spent is the time of all its runs.
	Spent time.Duration
}

// With is the past of two tests that run as one.
func (p Past) With(other Past) Past {
	usual := func(p Past) time.Duration { return p.Spent / time.Duration(max(p.Runs, 1)) }
	runs := max(p.Runs, other.Runs)
	return Past{runs, max(p.Failures, other.Failures), (usual(p) + usual(other)) * time.Duration(runs)}
}

// Options say how to order. The zero value is the first ranking and weights, with no budget.
type Options struct {
	Ranking, Weights string
	Seed             uint64
	Budget           time.Duration
}

// Ranked is a test's place in the list that was given, and its score when it was picked.
type Ranked struct {
	Index int
	Score float64
}

// Of makes a test of each case.
func Of(cases []model.Case) []Test {
	tests := make([]Test, len(cases))
	names := map[*model.Transition]string{}
	for i, c := range cases {
		tests[i].Events = make([]Event, len(c))
		for step, t := range c {
			if names[t] == "" {
				names[t] = t.String()
			}
			tests[i].Events[step] = Event{names[t], t.Class}
		}
	}
	return tests
}

// Verify refuses options that Rank would.
func (o Options) Verify() error {
	switch {
	case o.Ranking != "" && !slices.Contains(Rankings, o.Ranking):
		return fmt.Errorf("there is no order called %q; they are %s", o.Ranking, strings.Join(Rankings, ", "))
	case o.Weights != "" && !slices.Contains(Weights, o.Weights):
		return fmt.Errorf("there are no weights called %q; they are %s", o.Weights, strings.Join(Weights, ", "))
	case o.Budget < 0:
		return fmt.Errorf("the budget of %v is negative", o.Budget)
	}
	return nil
}

// Rank returns the tests to run, best first. Those that do not fit the budget are left out.
func Rank(tests []Test, options Options) ([]Ranked, error) {
	if err := options.Verify(); err != nil {
		return nil, err
	}
	r := newRanker(tests, options)
	rest := make([]Ranked, len(tests))
	for i := range rest {
		rest[i] = Ranked{i, r.score(i, nil)}
	}
	var ranked []Ranked
	if options.Ranking == "random" {
		generate.Seeded(options.Seed).Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	} else {
		slices.SortStableFunc(rest, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	}
	if cmp.Or(options.Ranking, Rankings[0]) == "adjusted" {
		ranked, rest = r.adjust(rest)
	}
	for _, test := range rest {
		if r.afford(test.Index) {
			ranked = append(ranked, test)
		}
	}
	return ranked, nil
}

type ranker struct {
	// events has each test's events, as indexes of weights.
	events  [][]int
	weights []float64
	// factors bring in each test's past, and costs are how long each is expected to take.
	factors []float64
	costs   []time.Duration
	left    time.Duration
}

func newRanker(tests []Test, options Options) *ranker {
	r := &ranker{events: make([][]int, len(tests)), left: cmp.Or(options.Budget, time.Duration(1<<63-1))}
	random := generate.Seeded(options.Seed)
	indexes := map[string]int{}
	var known time.Duration
	knownEvents := 0
	for i, test := range tests {
		for _, event := range test.Events {
			if _, seen := indexes[event.Name]; !seen {
				weight := map[string]int{"equal": 1, "random": 1 + random.IntN(len(model.Classes))}[options.Weights]
				indexes[event.Name], r.weights = len(r.weights), append(r.weights, float64(cmp.Or(weight, 1+slices.Index(model.Classes, event.Class))))
			}
			r.events[i] = append(r.events[i], indexes[event.Name])
		}
		if test.Runs > 0 {
			known, knownEvents = known+test.Spent/time.Duration(test.Runs), knownEvents+1+len(test.Events)
		}
	}
	each := eventTime
	if knownEvents > 0 {
		each = known / time.Duration(knownEvents)
	}
	for _, test := range tests {
		cost, factor := each*time.Duration(1+len(test.Events)), 1.0
		if test.Runs > 0 {
			cost, factor = test.Spent/time.Duration(test.Runs), 1+failureBonus*float64(test.Failures)/float64(test.Runs)
		}
		if knownEvents > 0 {
			factor /= max(cost, time.Millisecond).Seconds()
		}
		r.costs, r.factors = append(r.costs, cost), append(r.factors, factor)
	}
	return r
}

// score sums the weights of the events of a test that have not run. ran may be nil.
func (r *ranker) score(test int, ran []bool) (sum float64) {
	for _, event := range r.events[test] {
		if ran == nil || !ran[event] {
			sum += r.weights[event]
		}
	}
	return sum * r.factors[test]
}

func (r *ranker) afford(test int) bool {
	affordable := r.costs[test] <= r.left
	if affordable {
		r.left -= r.costs[test]
	}
	return affordable
}

// adjust picks the best test, and takes the weight from its events. When no test has any left, all get theirs back.
func (r *ranker) adjust(rest []Ranked) (ranked, _ []Ranked) {
	for i, events := range r.events {
		slices.Sort(events)
		r.events[i] = slices.Compact(events)
	}
	ran := make([]bool, len(r.weights))
	for work, fresh := 0, true; len(rest) > 0 && work < maxWork; {
		best, most := 0, 0.0
		for i, test := range rest {
			if score := r.score(test.Index, ran); score > most {
				best, most = i, score
			}
			work += 1 + len(r.events[test.Index])
		}
		if most == 0 && !fresh {
			clear(ran)
			fresh = true
			continue
		}
		if test := rest[best].Index; r.afford(test) {
			ranked, fresh = append(ranked, Ranked{test, most}), false
			for _, event := range r.events[test] {
				ran[event] = true
			}
		}
		rest = slices.Delete(rest, best, best+1)
	}
	return ranked, rest
}
