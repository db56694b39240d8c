package source

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/trace"
)

// move is what a node was made to do, and the pattern that was then waited for.
type move struct{ do, shows string }

var (
	inputStep = regexp.MustCompile(`^(Keyboard\.(Type|Press|Down|Up|PressUntil|TapUntil)|Mouse\.(Move|Click\w*|DoubleClick|Drag|Scroll)|(Power|Media)\.\w+)\(`)
	waitStep  = regexp.MustCompile(`^Screen\.(?:Wait|WaitNew|Only)\((.*?)(?:, [0-9][0-9a-zµ.]*)?\)$`)
	noteStep  = regexp.MustCompile(`^Note\((".*")\)$`)
	// matchPlace follows a Match in a step; without it, the step aims at the pattern.
	matchPlace = regexp.MustCompile(`(\)) at Point\(-?\d+, -?\d+\)`)
	quoted     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// steps returns the text of the steps of each test and node that were carried out, apart from those of handlers.
func steps(path string) (sessions [][]string, _ error) {
	log, err := trace.Load(path)
	if err != nil {
		return nil, err
	}
	entries, err := log.Entries(trace.KindHandler, trace.KindHandled, trace.KindStep, trace.KindUndone)
	if err != nil {
		return nil, err
	}
	for _, test := range log.Tests {
		byNode, handling := map[string][]string{}, map[string]bool{}
		for _, e := range entries[test] {
			switch done := byNode[e.Node]; {
			case e.Kind == trace.KindHandler || e.Kind == trace.KindHandled:
				handling[e.Node] = e.Kind == trace.KindHandler
			case handling[e.Node]:
			case e.Kind == trace.KindStep:
				byNode[e.Node] = append(done, e.Text)
			case e.Kind == trace.KindUndone && len(done) > 0:
				byNode[e.Node] = done[:len(done)-1]
			}
		}
		for _, node := range slices.Sorted(maps.Keys(byNode)) {
			sessions = append(sessions, byNode[node])
		}
	}
	return sessions, nil
}

// moves cuts steps at each first wait after input. The first move may have no input, and the last no wait.
func moves(steps []string) (all []move) {
	var inputs []string
	for _, step := range steps {
		step = matchPlace.ReplaceAllString(step, "$1")
		if inputStep.MatchString(step) {
			inputs = append(inputs, strings.Replace(step, "Type("+redact.Mask+")", `Type(Secret("PASSWORD"))`, 1))
		} else if wait := waitStep.FindStringSubmatch(step); wait != nil && (inputs != nil || all == nil) {
			all, inputs = append(all, move{strings.Join(inputs, "\n"), wait[1]}), nil
		}
	}
	if inputs != nil {
		all = append(all, move{do: strings.Join(inputs, "\n")})
	}
	return all
}

// gist names some LOOT by its last string.
func gist(source, otherwise string) string {
	for _, literal := range slices.Backward(quoted.FindAllString(source, -1)) {
		if text, _ := strconv.Unquote(literal); strings.TrimSpace(text) != "" {
			return fmt.Sprintf("%.40s", strings.Join(strings.Fields(text), " "))
		}
	}
	return otherwise
}

// fromRuns makes a state of each pattern that was waited for after input, and an event of that input.
func fromRuns(paths []string) (*model.Model, error) {
	m, names := &model.Model{}, model.Names{}
	m.Start = m.AddState(names.Distinct("start", " "))
	states, known := map[string]*model.State{}, map[[2]string]*model.Transition{}
	for _, path := range paths {
		sessions, err := steps(path)
		if err != nil {
			return nil, err
		}
		for _, session := range sessions {
			at := m.Start
			for _, move := range moves(session) {
				if move.do == "" && m.Start.Shows == "" && states[move.shows] == nil {
					m.Start.Shows, states[move.shows] = move.shows, m.Start
				}
				if states[move.shows] == nil {
					states[move.shows] = m.AddState(names.Distinct(gist(move.shows, "end"), " "))
					states[move.shows].Shows = move.shows
				}
				to, key := states[move.shows], [2]string{at.Name, move.do + "\n" + move.shows}
				if t := known[key]; t != nil {
					t.Weight++
				} else if move.do != "" {
					known[key] = m.Connect(at, gist(move.do, move.do[:strings.IndexByte(move.do, '(')]), to)
					known[key].Do = move.do
				}
				at = to
			}
		}
	}
	return m, nil
}

// Cases reads a file of cases, or what the tests of a run really did. A generated
// test notes each transition once it has been checked; any other is matched by its input.
func Cases(m *model.Model, paths ...string) (cases []model.Case, _ error) {
	byName, byInput := map[string]*model.Transition{}, map[string][]*model.Transition{}
	for _, t := range m.Transitions {
		byName[t.String()], byInput[t.Do] = t, append(byInput[t.Do], t)
	}
	for _, path := range paths {
		if !IsRun(path) {
			more, err := m.ReadCases(path)
			if err != nil {
				return nil, err
			}
			cases = append(cases, more...)
			continue
		}
		sessions, err := steps(path)
		if err != nil {
			return nil, err
		}
		for _, session := range sessions {
			c, generated := noted(session, byName)
			if !generated {
				c = matched(session, m.Start, byInput)
			}
			if len(c) > 0 {
				cases = append(cases, c)
			}
		}
	}
	return cases, nil
}

func noted(session []string, byName map[string]*model.Transition) (c model.Case, generated bool) {
	for _, step := range session {
		if note := noteStep.FindStringSubmatch(step); note != nil {
			name, _ := strconv.Unquote(note[1])
			if generated = generated || name == model.StartNote; byName[name] != nil {
				c = append(c, byName[name])
			}
		}
	}
	return c, generated
}

// matched takes a move for the transition with that input from the state reached, or for the only one with it.
func matched(session []string, at *model.State, byInput map[string][]*model.Transition) (c model.Case) {
	for _, move := range moves(session) {
		parts := []string{move.do}
		if byInput[move.do] == nil {
			parts = strings.Split(move.do, "\n")
		}
		for _, do := range parts {
			alike := byInput[do]
			i := slices.IndexFunc(alike, func(t *model.Transition) bool { return t.From == at })
			if do != "" && (i >= 0 || len(alike) == 1) {
				c, at = append(c, alike[max(i, 0)]), alike[max(i, 0)].To
			}
		}
	}
	return c
}
