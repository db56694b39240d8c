package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/internal/suggest"
)

// maxChoices bounds the transitions that the steps of a file of cases could each stand for, all told.
const maxChoices = 4 * MaxSteps

// resolver finds the walks that paths name.
type resolver struct {
	*Model
	named map[stepName][]*Transition
	// taken counts the uses of each transition, and followed those of the pairs that there can be doubt of.
	taken          []int
	followed       map[[2]*Transition]int
	steps, choices int
}

// stepName is a step as a path gives it; event or to may be left empty.
type stepName struct {
	from      *State
	event, to string
}

func newResolver(m *Model) *resolver {
	r := &resolver{Model: m, named: map[stepName][]*Transition{}, taken: make([]int, len(m.Transitions)), followed: map[[2]*Transition]int{}}
	for _, t := range m.Transitions {
		for _, name := range []stepName{{t.From, t.Event, t.To.Name}, {t.From, t.Event, ""}, {t.From, "", t.To.Name}} {
			r.named[name] = append(r.named[name], t)
		}
	}
	return r
}

// resolve takes, where names repeat, the pairs and then the transitions that were taken least so far.
func (r *resolver) resolve(p Path) (Case, error) {
	if r.Start.Pseudo && len(p.States) > 0 && (len(p.States) == len(p.Events) || p.States[0] != r.Start.Name) {
		p.States = slices.Insert(p.States, 0, r.Start.Name)
	}
	steps := max(len(p.Events), len(p.States)-1)
	switch {
	case steps < 1:
		return nil, errors.New(`expected {"states": [...], "events": [...]} with at least one step`)
	case len(p.States) > 0 && len(p.Events) > 0 && len(p.States) != len(p.Events)+1:
		return nil, fmt.Errorf("%d events need %d states, not %d", len(p.Events), len(p.Events)+1, len(p.States))
	case len(p.States) > 0 && p.States[0] != r.Start.Name:
		return nil, fmt.Errorf("it starts at %s, and the model at %s", p.States[0], r.Start.Name)
	}
	if r.steps += steps; r.steps > MaxSteps {
		return nil, fmt.Errorf("the cases pass the limit of %d steps", MaxSteps)
	}
	possible := make([][]*Transition, steps)
	at := []*State{r.Start}
	for i := range possible {
		if possible[i] = r.fitting(p, i, at); possible[i] == nil {
			return nil, p.astray(i, at[0])
		}
		if r.choices += len(possible[i]); r.choices > maxChoices {
			return nil, fmt.Errorf("the names so far fit more transitions than the limit of %d; give both states and events, and make names differ", maxChoices)
		}
		at = at[:0]
		for _, t := range possible[i] {
			at = append(at, t.To)
		}
		slices.SortFunc(at, func(a, b *State) int { return a.Index - b.Index })
		at = slices.Compact(at)
	}
	c := make(Case, steps)
	var next *Transition
	for i, choices := range slices.Backward(possible) {
		c[i] = r.leastTaken(choices, next)
		r.taken[c[i].Index]++
		next = c[i]
	}
	return c, nil
}

// fitting returns the transitions out of some states that step i can be. The result is not to be changed.
func (r *resolver) fitting(p Path, i int, at []*State) (found []*Transition) {
	var name stepName
	if len(p.Events) > 0 {
		name.event = p.Events[i]
	}
	if len(p.States) > 0 {
		name.to = p.States[i+1]
	}
	for _, name.from = range at {
		if found == nil {
			found = slices.Clip(r.named[name])
		} else {
			found = append(found, r.named[name]...)
		}
	}
	return found
}

func (r *resolver) leastTaken(choices []*Transition, next *Transition) (least *Transition) {
	if len(choices) == 1 {
		return choices[0]
	}
	for _, t := range choices {
		if (next == nil || t.To == next.From) && (least == nil ||
			cmp.Or(r.followed[[2]*Transition{t, next}]-r.followed[[2]*Transition{least, next}], r.taken[t.Index]-r.taken[least.Index]) < 0) {
			least = t
		}
	}
	r.followed[[2]*Transition{least, next}]++
	return least
}

func (p Path) astray(i int, from *State) error {
	var events, targets []string
	for _, t := range from.Out {
		events, targets = append(events, t.Event), append(targets, t.To.Name)
	}
	switch {
	case len(p.Events) == 0:
		return fmt.Errorf("step %d: nothing leads from %s to %s%s", i+1, from.Name, p.States[i+1], suggest.Hint(p.States[i+1], targets))
	case slices.Contains(events, p.Events[i]):
		return fmt.Errorf("step %d: %s does not lead from %s to %q%s", i+1, p.Events[i], from.Name, p.States[i+1], suggest.Hint(p.States[i+1], targets))
	}
	return fmt.Errorf("step %d: %s has no event %s%s", i+1, from.Name, p.Events[i], suggest.Hint(p.Events[i], events))
}
