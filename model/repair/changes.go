package repair

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
)

// Changes are the differences between two versions of a model.
type Changes struct {
	// Lines name what was added, removed, moved and changed.
	Lines []string
	// touched are the new version's transitions whose tests would not do or check the same.
	touched map[*model.Transition]bool
}

// part is one key of a model, a state or a transition.
type part struct {
	key   string
	value any
}

func sources(scripts ...model.Script) (text string) {
	for _, script := range scripts {
		text += script.Source + "\n"
	}
	return text
}

func modelParts(m *model.Model) []part {
	return []part{{"start", m.Start.Name}, {"setup", m.Setup}, {"teardown", m.Teardown}, {"handlers", m.Handlers}, {"errors", m.Errors},
		{"declarations", m.Declarations}, {"imports", m.Imports}, {"variables", m.Variables}, {"init", sources(m.Init...)}}
}

func stateParts(s *model.State) []part {
	return []part{{"shows", s.Shows}, {"check", s.Check}, {"window", s.Window}, {"error", s.Error}, {"action", sources(s.Actions...)}}
}

func transitionParts(t *model.Transition) []part {
	var guard string
	if t.Guard != nil {
		guard = t.Guard.Source
	}
	takes := map[string][]string{}
	for _, take := range t.Takes {
		takes[take.Input.Name] = take.Input.Values[take.Kind]
	}
	return []part{{"do", t.Do}, {"expect", t.Expect}, {"guard", guard}, {"action", sources(t.Actions...)}, {"takes", takes}}
}

func (c *Changes) note(what, thing string) {
	c.Lines = append(c.Lines, fmt.Sprintf("%-8s %s", what, thing))
}

// differ notes a thing if any of its parts has changed.
func (c *Changes) differ(thing string, before, after []part) bool {
	var keys []string
	for i, p := range after {
		if !reflect.DeepEqual(p.value, before[i].value) {
			keys = append(keys, p.key)
		}
	}
	if keys != nil {
		c.note("changed", thing+": "+strings.Join(keys, ", "))
	}
	return keys != nil
}

// Compare knows states and transitions by their names.
func Compare(old, next *model.Model) *Changes {
	c := &Changes{touched: map[*model.Transition]bool{}}
	all := c.differ("the model", modelParts(old), modelParts(next))
	states := c.compareStates(old, next)
	same, heirs, moved := sameIn(old, next), heirsIn(old, next, false), map[*model.Transition]bool{}
	for _, t := range old.Transitions {
		switch {
		case same[t] != nil:
			c.touched[same[t]] = c.differ(t.String(), transitionParts(t), transitionParts(same[t]))
		case len(heirs[t]) == 1:
			moved[heirs[t][0]] = true
			c.note("moved", fmt.Sprintf("%v, now %v", t, heirs[t][0]))
		default:
			c.note("removed", t.String())
		}
	}
	existed := sameIn(next, old)
	for _, t := range next.Transitions {
		if existed[t] == nil && !moved[t] {
			c.note("added", t.String())
		}
		c.touched[t] = c.touched[t] || all || existed[t] == nil || states[t.To] || t.From == next.Start && states[t.From]
	}
	return c
}

// compareStates gives those of the new version that have changed.
func (c *Changes) compareStates(old, next *model.Model) map[*model.State]bool {
	namesakes, changed := map[string][]*model.State{}, map[*model.State]bool{}
	for _, s := range old.States {
		namesakes[s.Name] = append(namesakes[s.Name], s)
	}
	kept := map[*model.State]bool{}
	for _, s := range next.States {
		earlier := namesakes[s.Name]
		if len(earlier) == 0 {
			c.note("added", "state "+s.Name)
			continue
		}
		kept[earlier[0]], namesakes[s.Name] = true, earlier[1:]
		changed[s] = c.differ("state "+s.Name, stateParts(earlier[0]), stateParts(s))
	}
	for _, s := range old.States {
		if !kept[s] {
			c.note("removed", "state "+s.Name)
		}
	}
	return changed
}

// Touch reports whether a case of the new version meets a change.
func (c *Changes) Touch(tried model.Case) bool {
	return slices.ContainsFunc(tried, func(t *model.Transition) bool { return c.touched[t] })
}

// Cases makes cases of the new version that between them meet every change.
func (c *Changes) Cases(next *explore.Space) ([]model.Case, error) {
	var settled []model.Case
	for _, t := range next.Transitions {
		if !c.touched[t] {
			settled = append(settled, slices.Repeat(model.Case{t}, t.Uses()))
		}
	}
	return generate.Rest(next, settled, 0)
}
