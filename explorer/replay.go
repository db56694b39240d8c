package explorer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/lootrig/lootrig/scene/view"
)

// longestCase is the number of steps after which a case takes on no more. Short tests fail separately.
const longestCase = 14

// replay makes and runs the suite's cases, until each step has been taken again or given up.
// The node is opened afresh, so that they meet what a run would meet.
func (e *explorer) replay(ctx context.Context) error {
	e.machine.Reopen()
	e.declared = ""
	for _, step := range e.Steps {
		if step.Misses == mostMisses {
			step.Misses--
		}
	}
	for e.nextRoute(e.States[0], true) != nil {
		if err := e.restart(ctx); err != nil {
			return err
		}
		if err := e.replayCase(ctx); err != nil {
			return err
		}
	}
	return e.endRound(ctx)
}

// nextRoute leads to the nearest step that awaits its replay, and takes it. One that has missed is only taken straight from the start.
func (e *explorer) nextRoute(from *State, atStart bool) (best []*Step) {
	routes, least := e.routes(from), 0
	for _, step := range e.Steps {
		route, reached := routes[step.From]
		if !reached || step.Replayed || !step.usable() || step.Misses > 0 && !atStart {
			continue
		}
		// A window's other steps go before those that leave it, and a dead end last of all.
		cost := 2 * len(route)
		if e.closes(step) {
			cost++
		}
		if best == nil || cost < least {
			best, least = append(slices.Clip(route), step), cost
		}
	}
	return best
}

// replayCase runs one test. If a step fails, the test ends before it.
func (e *explorer) replayCase(ctx context.Context) error {
	var taken []int
	useful := 0
	defer func() {
		if useful > 0 {
			e.Cases = append(e.Cases, taken)
		}
	}()
	if _, err := e.verify(ctx, &e.of(e.at).Checks); err != nil {
		return err
	}
	for route := e.nextRoute(e.at, true); route != nil; route = e.furtherRoute(len(taken)) {
		for _, step := range route {
			failure, err := e.replayStep(ctx, step)
			if err != nil {
				return err
			}
			if failure != nil {
				step.Misses, step.Why = step.Misses+1, failure.Error()
				e.options.Tell(fmt.Sprintf("replaying %s: %s failed: %v", e.at.Name, step.Event, failure))
				_, err = e.examine(ctx, true)
				return err
			}
			if !step.Replayed {
				useful++
				e.options.Tell(fmt.Sprintf("replayed %s -[%s]-> %s", e.at.Name, step.Event, e.States[step.To].Name))
			}
			step.Replayed, e.at, taken = true, e.States[step.To], append(taken, slices.Index(e.Steps, step))
		}
	}
	return nil
}

// furtherRoute goes on with a case of some length. One that is long enough goes back to the first window if it can, which any set-up can start from.
func (e *explorer) furtherRoute(length int) []*Step {
	if route := e.nextRoute(e.at, false); route != nil && length+len(route) <= longestCase {
		return route
	}
	var home []*Step
	routes := e.routes(e.at)
	for _, s := range e.States {
		if route, reached := routes[s.Number]; reached && s.Parent == view.None && (home == nil || len(route) < len(home)) {
			if home = route; route == nil {
				break
			}
		}
	}
	return home
}

// replayStep does what the step's procedure in the suite will do.
func (e *explorer) replayStep(ctx context.Context, step *Step) (failure, err error) {
	e.round = append(e.round, step)
	to := e.States[step.To]
	if failure, err = e.run(ctx, step.Do+"\n"+e.arrival(step)); failure != nil || err != nil {
		return failure, err
	}
	if failure, err = e.verify(ctx, &e.of(to).Checks); failure != nil || err != nil {
		return failure, err
	}
	// What a step brings may depend on the steps before it, so a check of that may go even after it has held.
	for i := range step.Expect {
		step.Expect[i].Held = to.View.Kind == view.Nothing
	}
	return e.verify(ctx, &step.Expect)
}

// verify runs some checks, and takes out those that fail. It is a failure if one of them has held before.
func (e *explorer) verify(ctx context.Context, checks *[]Check) (failure, err error) {
	patience := 4 * time.Second
	for i := 0; i < len(*checks); {
		check := &(*checks)[i]
		if check.Held {
			if failure, err = e.run(ctx, check.Code); failure != nil || err != nil {
				return failure, err
			}
			i++
			continue
		}
		brief, cancel := context.WithTimeout(ctx, patience)
		failure, err = e.run(brief, check.Code)
		late := brief.Err() != nil && ctx.Err() == nil
		cancel()
		switch {
		case late || failure != nil:
			// The screen has now had its time.
			*checks, patience = slices.Delete(*checks, i, i+1), time.Second
		case err != nil:
			return nil, err
		default:
			check.Held = true
			i++
		}
	}
	return nil, nil
}
