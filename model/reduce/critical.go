package reduce

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lootrig/lootrig/model"
)

// pathWeight sums, over the states of a case, the events that each offers.
func pathWeight(c model.Case) int {
	weight := len(c[0].From.Out)
	for _, t := range c {
		weight += len(t.To.Out)
	}
	return weight
}

// heavy keeps the cases whose path weight is at least some number.
func heavy(cases []model.Case, least int) (kept []int, _ error) {
	heaviest := 0
	for i, c := range cases {
		weight := pathWeight(c)
		if weight >= least {
			kept = append(kept, i)
		}
		heaviest = max(heaviest, weight)
	}
	if least < 1 || kept == nil {
		return nil, fmt.Errorf("give --min-weight from 1 to %d, which is the weight of the heaviest case", heaviest)
	}
	return kept, nil
}

// slowest keeps some cases whose transitions take the longest together. Those without a time count as the mean of the others.
func slowest(cases []model.Case, times map[*model.Transition]time.Duration, count int) ([]int, error) {
	if len(times) == 0 {
		return nil, errors.New("this needs the times of a run of a generated suite; give it with --sessions")
	}
	if count < 1 {
		return nil, errors.New("--count is at least 1")
	}
	var mean time.Duration
	for _, took := range times {
		mean += took / time.Duration(len(times))
	}
	order, totals := make([]int, len(cases)), make([]time.Duration, len(cases))
	for i, c := range cases {
		order[i] = i
		for _, t := range c {
			totals[i] += cmp.Or(times[t], mean)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	return order[:min(count, len(order))], nil
}
