package source

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene/view"
	"github.com/lootrig/lootrig/trace"
)

// done gives the transitions that each test and node of a run really took.
func done(m *model.Model, log *trace.Log) (cases []model.Case, _ error) {
	byName, seen := m.ByName(), &view.States{}
	err := eachSessionOf(log, func(s session, screens *screens) error {
		c, _, generated := s.noted(byName)
		if !generated {
			_, moves, err := s.moves(screens, seen)
			if err != nil {
				return err
			}
			c = matched(m, moves)
		}
		if len(c) > 0 {
			cases = append(cases, c)
		}
		return nil
	})
	return cases, err
}

func readDone(m *model.Model, path string) ([]model.Case, error) {
	log, err := trace.Load(path)
	if err != nil {
		return nil, err
	}
	return done(m, log)
}

// Times gives the mean time that each transition took in runs of generated suites, with its checks.
func Times(m *model.Model, paths ...string) (map[*model.Transition]time.Duration, error) {
	byName, times, counts := m.ByName(), map[*model.Transition]time.Duration{}, map[*model.Transition]time.Duration{}
	for _, path := range slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !IsRun(path) }) {
		err := eachSession(path, func(s session, _ *screens) error {
			c, took, _ := s.noted(byName)
			for i, t := range c {
				times[t] += took[i]
				counts[t]++
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for t, count := range counts {
		times[t] /= count
	}
	return times, nil
}

// noted gives the transitions that a generated test has noted, and how long each took.
func (s session) noted(byName map[string]*model.Transition) (c model.Case, took []time.Duration, generated bool) {
	var since time.Duration
	for _, step := range s.steps {
		note := noteStep.FindStringSubmatch(step.text)
		if note == nil {
			continue
		}
		name, _ := strconv.Unquote(note[1])
		if name == model.StartNote {
			generated, since = true, step.at
		} else if t := byName[name]; t != nil {
			c, took, since = append(c, t), append(took, step.at-since), step.at
		}
	}
	return c, took, generated
}

// matched takes a move, or else each of its inputs, for the transition that does the same or is named after the gadget that was clicked.
// That must be the only one from the state reached, or else the only one of all.
func matched(m *model.Model, moves []move) (c model.Case) {
	at := m.Start
	take := func(fits func(*model.Transition) bool) bool {
		for _, among := range [][]*model.Transition{at.Out, m.Transitions} {
			alike := slices.DeleteFunc(slices.Clone(among), func(t *model.Transition) bool { return !fits(t) })
			if len(alike) == 1 {
				c, at = append(c, alike[0]), alike[0].To
			}
			if len(alike) > 0 {
				return len(alike) == 1
			}
		}
		return false
	}
	does := func(do string) func(*model.Transition) bool {
		return func(t *model.Transition) bool { return t.Do == do }
	}
	for _, move := range moves {
		var texts []string
		for _, in := range move.inputs {
			texts = append(texts, in.text)
		}
		if take(does(strings.Join(move.do, "\n"))) || take(does(strings.Join(texts, "\n"))) {
			continue
		}
		for _, in := range move.inputs {
			// One key among others, such as Delete in a field, says nothing about a transition of another state.
			if take(func(t *model.Transition) bool { return t.From == at && t.Do == in.text }) || in.gadget == "" {
				continue
			}
			_ = take(func(t *model.Transition) bool { return strings.EqualFold(t.Event, in.gadget) }) ||
				take(func(t *model.Transition) bool { return t.From == at && uses(t, in.gadget) })
		}
	}
	return c
}

// uses reports whether a transition's event begins with a gadget's caption, or its code quotes that.
func uses(t *model.Transition, gadget string) bool {
	gadget = strings.ToLower(gadget)
	return strings.HasPrefix(strings.ToLower(t.Event), gadget+" ") || strings.Contains(strings.ToLower(t.Do), strconv.Quote(gadget))
}
