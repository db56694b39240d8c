package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/model/order"
	"github.com/lootrig/lootrig/runner"
)

func addRankingFlags(cmd *cobra.Command, options *order.Options, ranking string) {
	cmd.Flags().StringVar(&options.Ranking, "order", ranking, "put the likeliest finders first, by this `RANKING`: "+strings.Join(order.Rankings, ", "))
	cmd.Flags().StringVar(&options.Weights, "weights", order.Weights[0], "the `WEIGHTS` of events in that order: "+strings.Join(order.Weights, ", "))
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the same `N` gives the same random order or weights")
}

// orderFlags reorder the tests of a run, if it asks for an order or has a budget.
type orderFlags struct {
	order.Options
	history string
}

// addOrderFlags returns the arrange of runFlags.
func addOrderFlags(cmd *cobra.Command) func(runner.Plan) (runner.Plan, error) {
	f := &orderFlags{}
	addRankingFlags(cmd, &f.Options, "")
	cmd.Flags().DurationVar(&f.Budget, "budget", 0, "run only the best tests that are expected to fit in this `DURATION`")
	cmd.Flags().StringVar(&f.history, "history", "", "the `DIR` of earlier runs, whose failures and durations count in the order (default: "+runsFolder+")")
	return f.arrange
}

func (f *orderFlags) arrange(plan runner.Plan) (runner.Plan, error) {
	if err := f.Verify(); err != nil || f.Ranking == "" && f.Budget == 0 {
		return plan, err
	}
	history, err := order.ReadHistory(cmp.Or(f.history, runsFolder))
	if err != nil && (f.history != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("--history: %w", err)
	}
	arranged := make(runner.Plan, len(plan))
	for lane, jobs := range plan {
		if arranged[lane], err = f.lane(jobs, history); err != nil {
			return nil, err
		}
	}
	if arranged.Cases() == 0 {
		return nil, fmt.Errorf("--budget %v: no test is expected to fit in it", f.Budget)
	}
	if left := plan.Cases() - arranged.Cases(); left > 0 {
		fmt.Fprintf(os.Stderr, "%d of %d tests do not fit the budget of %v, and are not run\n", left, plan.Cases(), f.Budget)
	}
	return arranged, nil
}

func (f *orderFlags) lane(jobs []runner.Job, history order.History) (arranged []runner.Job, _ error) {
	var tests []order.Test
	var singles []runner.Job
	for _, job := range jobs {
		// Tests that build on each other keep their order, so their script is ranked as one.
		whole := slices.ContainsFunc(job.Cases, func(c runner.Case) bool { return len(c.Test.After) > 0 || c.Test.Milestone != "" })
		var events []order.Event
		for i, c := range job.Cases {
			past, newTest := history.Of(job.Script.Path(), c.Name), i == 0 || job.Cases[i-1].Test != c.Test
			if newTest {
				events = order.EventsOf(job.Script.Program, c.Test)
			}
			if i == 0 || !whole {
				tests, singles = append(tests, order.Test{Events: events, Past: past}), append(singles, runner.Job{Script: job.Script, Cases: []runner.Case{c}, Cast: job.Cast})
				continue
			}
			test, single := &tests[len(tests)-1], &singles[len(singles)-1]
			test.Past, single.Cases = test.With(past), append(single.Cases, c)
			if newTest {
				test.Events = append(test.Events, events...)
			}
		}
	}
	ranked, err := order.Rank(tests, f.Options)
	for _, test := range ranked {
		next := singles[test.Index]
		if last := len(arranged) - 1; last >= 0 && arranged[last].Script == next.Script {
			arranged[last].Cases = append(arranged[last].Cases, next.Cases...)
		} else {
			arranged = append(arranged, next)
		}
	}
	return arranged, err
}
