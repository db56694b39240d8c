package generate

import (
	"cmp"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/explore"
)

// tour covers all states, transitions or pairs. Where nothing but the graph
// decides, the last two get the fewest cases, and then the fewest steps.
func tour(space *explore.Space, strategy string, limit int) ([]model.Case, error) {
	if strategy == "pairs" && coverage.Measure(space.Model, nil).Pairs[1] > MaxSteps {
		return nil, errTooMany
	}
	if strategy != "states" && limit == 0 && !space.Scripted() {
		return postman(space, strategy == "pairs")
	}
	return newGoals(space, strategy).pursue(limit)
}

// Rest returns cases for the transitions that others leave out.
func Rest(space *explore.Space, others []model.Case, limit int) ([]model.Case, error) {
	g := newGoals(space, "edges")
	for _, c := range others {
		g.note(c, 0)
	}
	return g.pursue(limit)
}

// goals is what a tour has covered so far.
type goals struct {
	*explore.Space
	strategy string
	visited  []bool
	taken    []int
	// followed says, for each transition, which of the next state's have come after it; turn is the place of each among those.
	followed [][]bool
	turn     []int
}

func newGoals(space *explore.Space, strategy string) *goals {
	g := &goals{Space: space, strategy: strategy, visited: make([]bool, len(space.States)), taken: make([]int, len(space.Transitions))}
	g.visited[space.Start.Index] = true
	if strategy == "pairs" {
		g.followed, g.turn = make([][]bool, len(space.Transitions)), make([]int, len(space.Transitions))
		for _, state := range space.States {
			for turn, t := range state.Out {
				if g.turn[t.Index] = turn; !t.Free {
					g.followed[t.Index] = make([]bool, len(t.To.Out))
				}
			}
		}
	}
	return g
}

func (g *goals) wants(before, step *model.Transition) bool {
	if g.strategy == "states" {
		return !g.visited[step.To.Index]
	}
	return !step.Free && (g.taken[step.Index] < step.Uses() ||
		g.followed != nil && before != nil && !before.Free && !g.followed[before.Index][g.turn[step.Index]])
}

// note counts the steps of a case from one on.
func (g *goals) note(c model.Case, from int) {
	for i := from; i < len(c); i++ {
		g.visited[c[i].To.Index] = true
		g.taken[c[i].Index]++
		if g.followed != nil && i > 0 && !c[i-1].Free {
			g.followed[c[i-1].Index][g.turn[c[i].Index]] = true
		}
	}
}

// pursue heads for the nearest goal again and again, and starts a new case when there is none.
func (g *goals) pursue(limit int) (cases []model.Case, _ error) {
	limit = cmp.Or(limit, model.Far)
	wanted := func(before, step *model.Transition, length int) bool {
		return g.wants(before, step) && length+g.ToEnd(step.To) <= limit
	}
	steps := 0
	for walk := range g.Starts(limit, wanted) {
		noted := 0
		for more := true; more && steps+noted <= MaxSteps; more = walk.Detour(limit-noted, wanted) {
			g.note(walk.Case, noted)
			noted = len(walk.Case)
		}
		walk.Finish(limit)
		g.note(walk.Case, noted)
		if cases, steps = append(cases, walk.Case), steps+len(walk.Case); len(cases) > MaxCases || steps > MaxSteps {
			return nil, errTooMany
		}
	}
	return cases, nil
}
