// Package repair carries cases from one version of a model to the next.
package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
)

// Fate is what becomes of a case.
type Fate string

// The fates. A New case covers what the others leave out.
const (
	Reusable   Fate = "reusable"
	Repairable Fate = "repairable"
	Unusable   Fate = "unusable"
	New        Fate = "new"
)

// maxDetour bounds the steps that a repair takes to get to an event, that one included.
const maxDetour = 6

// Outcome is a case in both versions. Old is nil for a New one, and Case for an Unusable one.
type Outcome struct {
	Fate      Fate
	Old, Case model.Case
	// Lost are the events of Old, other than the opening of menus, that could not be kept.
	Lost []*model.Transition
	// Guesses has, for an event that has gone, a new one of another name that joins the same states. It is taken only if it is not Lost.
	Guesses [][2]*model.Transition
}

// Outcomes has the old cases in their order, and then the new ones.
type Outcomes []Outcome

// Cases is the regression suite.
func (all Outcomes) Cases() (cases []model.Case) {
	for _, outcome := range all {
		if outcome.Fate != Unusable {
			cases = append(cases, outcome.Case)
		}
	}
	return cases
}

// String gives a line to each case that is not reusable, and counts all.
func (all Outcomes) String() string {
	var text strings.Builder
	counts := map[Fate]int{}
	for i, outcome := range all {
		switch counts[outcome.Fate]++; outcome.Fate {
		case Repairable:
			fmt.Fprintf(&text, "repairable  case %d: %v\n", i+1, outcome.Case)
		case Unusable:
			fmt.Fprintf(&text, "unusable    case %d: %v\n", i+1, outcome.Old)
		case New:
			fmt.Fprintf(&text, "new         %v\n", outcome.Case)
		}
		for _, lost := range outcome.Lost {
			fmt.Fprintf(&text, "              lost: %v\n", lost)
		}
		for _, guess := range outcome.Guesses {
			verdict := "taken for"
			if slices.Contains(outcome.Lost, guess[0]) {
				verdict = "with --guess, it would be taken for"
			}
			fmt.Fprintf(&text, "              guess: %v, %s %v\n", guess[0], verdict, guess[1])
		}
	}
	fmt.Fprintf(&text, "%d reusable, %d repairable, %d unusable, %d new\n", counts[Reusable], counts[Repairable], counts[Unusable], counts[New])
	return text.String()
}

// Suite sorts and repairs the cases of an old model. New ones are no longer than the longest of them, where they can be.
// guess lets an event be replaced by one of another name.
func Suite(old *model.Model, cases []model.Case, next *explore.Space, guess bool) (Outcomes, error) {
	r := repairer{next, sameIn(old, next.Model), heirsIn(old, next.Model, guess), heirsIn(old, next.Model, true)}
	var outcomes Outcomes
	longest := 0
	for _, c := range cases {
		outcomes, longest = append(outcomes, r.carry(c)), max(longest, len(c))
	}
	for _, limit := range []int{longest, 0} {
		rest, err := generate.Rest(next, outcomes.Cases(), limit)
		if err != nil {
			return nil, err
		}
		for _, c := range rest {
			outcomes = append(outcomes, Outcome{Fate: New, Case: c})
		}
	}
	return outcomes, next.Err
}

type repairer struct {
	*explore.Space
	same           map[*model.Transition]*model.Transition
	heirs, guessed map[*model.Transition][]*model.Transition
}

func sameIn(old, next *model.Model) map[*model.Transition]*model.Transition {
	byName, same := next.ByName(), map[*model.Transition]*model.Transition{}
	for _, t := range old.Transitions {
		same[t] = byName[t.String()]
	}
	return same
}

// likeness is the names that two transitions share; the others are empty.
type likeness struct{ window, from, event, to string }

// heirsIn finds what each old transition has become: itself, or else the most
// alike of those that are new. So a lost Cancel is not taken for another dialog's.
func heirsIn(old, next *model.Model, guess bool) map[*model.Transition][]*model.Transition {
	// An event that several windows had, as they do Esc, moves only within its window.
	windowOf, common := map[string]string{}, map[string]bool{}
	for _, t := range old.Transitions {
		window, known := windowOf[t.Event]
		windowOf[t.Event], common[t.Event] = t.From.Window, common[t.Event] || known && window != t.From.Window
	}
	likenesses := func(t *model.Transition) []likeness {
		var window string
		if common[t.Event] {
			window = t.From.Window
		}
		named := []likeness{{window: window, event: t.Event, to: t.To.Name}, {from: t.From.Name, event: t.Event}, {window: window, event: t.Event}}
		if guess {
			return append(named, likeness{from: t.From.Name, to: t.To.Name})
		}
		return named
	}
	added := map[likeness][]*model.Transition{}
	existed := sameIn(next, old)
	for _, t := range next.Transitions {
		if existed[t] == nil {
			for _, like := range likenesses(t) {
				added[like] = append(added[like], t)
			}
		}
	}
	heirs := map[*model.Transition][]*model.Transition{}
	for t, same := range sameIn(old, next) {
		if same != nil {
			heirs[t] = []*model.Transition{same}
		}
		for _, like := range likenesses(t) {
			if heirs[t] == nil {
				heirs[t] = added[like]
			}
		}
	}
	return heirs
}

// carry takes a case an event at a time, each with the opening of the menus that lead to it.
func (r repairer) carry(old model.Case) Outcome {
	outcome := Outcome{Fate: Reusable, Old: old}
	walk, events := r.Walk(), 0
	for rest := old; len(rest) > 0; events++ {
		end := 1
		for end < len(rest) && rest[end-1].Class == model.MenuOpen {
			end++
		}
		if event := rest[end-1]; !r.replay(walk, rest[:end]) {
			outcome.Fate = Repairable
			if len(r.heirs[event]) == 0 || !walk.Seek(maxDetour, among(r.heirs[event])) {
				outcome.Lost = append(outcome.Lost, event)
			}
			for _, heir := range r.guessed[event] {
				if heir.Event != event.Event {
					outcome.Guesses = append(outcome.Guesses, [2]*model.Transition{event, heir})
				}
			}
		}
		rest = rest[end:]
	}
	if 2*len(outcome.Lost) >= events {
		outcome.Fate = Unusable
		return outcome
	}
	if walk.Finish(model.Far); len(walk.Case) != len(old) {
		outcome.Fate = Repairable
	}
	outcome.Case = walk.Case
	return outcome
}

// among is the goal of taking any of some transitions, which are in the order of their model.
func among(wanted []*model.Transition) explore.Goal {
	return func(_, step *model.Transition, _ int) bool {
		_, found := slices.BinarySearchFunc(wanted, step, func(a, b *model.Transition) int { return a.Index - b.Index })
		return found
	}
}

// replay takes the very same steps, if all of them are still there and allowed.
func (r repairer) replay(walk *explore.Walk, steps model.Case) bool {
	trial := *walk
	for _, old := range steps {
		next := r.Step(trial.At, r.same[old])
		if next == nil {
			return false
		}
		trial.Take(explore.Arc{Transition: r.same[old], Next: next})
	}
	*walk = trial
	return true
}
