package job

import (
	"fmt"
	"time"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/model/order"
	"github.com/lootrig/lootrig/runner"
)

// withinBudget puts first the scripts that are likeliest to find a fault, and
// leaves out those that do not fit. A script stays whole, since its tests may
// build on each other.
func (s Submission) withinBudget(scripts []*runner.Script) ([]*runner.Script, error) {
	budget := s.Spec.Budget.Duration()
	known := map[[2]string]history.Test{}
	for _, test := range s.Past {
		known[[2]string{test.File, test.Name}] = test
	}
	ranking := make([]order.Test, len(scripts))
	for i, script := range scripts {
		whole := &ranking[i]
		for _, test := range script.Program.Tests {
			whole.Events = append(whole.Events, order.EventsOf(script.Program, test)...)
		}
		for _, c := range script.Cases {
			test, failures := known[[2]string{s.Dir.Name(script.Path()), c.Name}], 0
			for _, verdict := range test.Recent {
				if verdict == queue.Failed || verdict == queue.Flaky {
					failures++
				}
			}
			whole.Past = whole.With(order.Past{Runs: len(test.Recent), Failures: failures, Spent: test.Duration.Duration() * time.Duration(len(test.Recent))})
		}
	}
	ranked, err := order.Rank(ranking, order.Options{Budget: budget})
	if err == nil && len(ranked) == 0 {
		err = fmt.Errorf("no script fits in the budget of %v", budget)
	}
	var kept []*runner.Script
	for _, place := range ranked {
		kept = append(kept, scripts[place.Index])
	}
	return kept, err
}
