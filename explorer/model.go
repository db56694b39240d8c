package explorer

import (
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene/view"
)

// built is a model, with its parts under those of the graph.
type built struct {
	*model.Model
	states      map[int]*model.State
	transitions map[*Step]*model.Transition
}

// build makes a model of some steps, which is not yet complete. Without checks, it only waits for each state to show.
func (g *Graph) build(wanted func(*Step) bool, checks bool) built {
	b := built{&model.Model{Name: g.States[0].Name, Setup: g.fullSetup()}, map[int]*model.State{}, map[*Step]*model.Transition{}}
	code := func(all []Check) string {
		var lines []string
		for _, check := range all {
			if checks && check.Held {
				lines = append(lines, check.Code)
			}
		}
		return strings.Join(lines, "\n")
	}
	steps := slices.DeleteFunc(slices.Clone(g.Steps), func(step *Step) bool { return !wanted(step) })
	for _, s := range g.States {
		if s.Number == 0 || slices.ContainsFunc(steps, func(step *Step) bool { return step.To == s.Number || step.From == s.Number }) {
			state := b.AddState(s.Name)
			state.Window, state.Shows, state.Check = g.States.FirstVariant(g.States.Window(s)).Name, g.of(s).Shows, code(g.of(s).Checks)
			state.Error = s.View.Kind == view.Window && isError(s.View)
			b.states[s.Number] = state
		}
	}
	b.Start = b.States[0]
	slices.SortStableFunc(steps, func(a, b *Step) int { return a.From - b.From })
	for _, step := range steps {
		t := b.Connect(b.states[step.From], step.Event, b.states[step.To])
		t.Do, t.Class, t.Expect = step.Do, step.Class, code(step.Expect)
		b.transitions[step] = t
	}
	return b
}

// Kept counts the steps that have been replayed.
func (g *Graph) Kept() (count int) {
	for _, step := range g.Steps {
		if step.Replayed {
			count++
		}
	}
	return count
}

// Dropped lists the steps that did not do the same again.
func (g *Graph) Dropped() (all []Note) {
	for _, step := range g.Steps {
		if !step.Replayed && !step.usable() {
			all = append(all, Note{g.States[step.From].Name, step.Event, step.Why})
		}
	}
	return all
}
