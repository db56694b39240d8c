package generate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/model"
)

// stop is one of GraphWalker's stop conditions, and what has been walked towards it.
type stop struct {
	visits
	// all is what there is to visit.
	all   visits
	holds func() bool
	// tokens are those that are left to parse.
	tokens []string
}

// visits has the states and transitions that were visited, their names, and their requirements.
type visits struct {
	states      map[*model.State]bool
	transitions map[*model.Transition]bool
	reached     map[[2]string]bool
	met         map[string]bool
	// length counts both states and transitions, as GraphWalker does.
	length int
}

func newVisits() visits {
	return visits{states: map[*model.State]bool{}, transitions: map[*model.Transition]bool{}, reached: map[[2]string]bool{}, met: map[string]bool{}}
}

// stopConditions are GraphWalker's that mean something before a test runs.
var stopConditions = []string{"edge_coverage", "vertex_coverage", "requirement_coverage", "reached_vertex", "reached_edge", "length"}

var stopToken = regexp.MustCompile(`(?i:and|or)\b|\w+\s*\([^()]*\)|&&|\|\||\w+|\S`)

func newStop(m *model.Model, source string) (*stop, error) {
	const longest = 1000
	s := &stop{visits: newVisits(), all: newVisits()}
	for _, state := range m.States {
		s.all.visit(state)
	}
	for _, t := range m.Transitions {
		s.all.pass(t)
	}
	if len(source) > longest {
		return nil, fmt.Errorf("a stop condition has at most %d characters", longest)
	}
	s.tokens = stopToken.FindAllString(source, -1)
	var err error
	if s.holds, err = s.joined(0); err == nil && len(s.tokens) > 0 {
		err = fmt.Errorf("unexpected %q", s.tokens[0])
	}
	if err != nil {
		return nil, fmt.Errorf("the stop condition %q: %w", source, err)
	}
	return s, nil
}

// operators are from the loosest to the tightest.
var operators = [][]string{{"or", "||"}, {"and", "&&"}}

// skip passes over the next token if it is one of some.
func (s *stop) skip(tokens ...string) bool {
	found := len(s.tokens) > 0 && slices.Contains(tokens, strings.ToLower(s.tokens[0]))
	if found {
		s.tokens = s.tokens[1:]
	}
	return found
}

func (s *stop) joined(level int) (func() bool, error) {
	if level == len(operators) {
		return s.operand()
	}
	left, err := s.joined(level + 1)
	if err != nil || !s.skip(operators[level]...) {
		return left, err
	}
	right, err := s.joined(level)
	if level == 0 {
		return func() bool { return left() || right() }, err
	}
	return func() bool { return left() && right() }, err
}

func (s *stop) operand() (func() bool, error) {
	if s.skip("(") {
		inner, err := s.joined(0)
		if err == nil && !s.skip(")") {
			err = errors.New("a bracket is not closed")
		}
		return inner, err
	}
	if len(s.tokens) == 0 {
		return nil, errors.New("a condition is missing")
	}
	name, argument, _ := strings.Cut(strings.TrimSuffix(s.tokens[0], ")"), "(")
	s.tokens = s.tokens[1:]
	name = strings.ToLower(strings.TrimSpace(name))
	// GraphWalker takes each name without its underscore too.
	i := slices.IndexFunc(stopConditions, func(known string) bool { return name == known || name == strings.ReplaceAll(known, "_", "") })
	if i < 0 {
		return nil, fmt.Errorf("there is no condition called %s%s; they are %s", name, suggest.Hint(name, stopConditions), strings.Join(stopConditions, ", "))
	}
	return s.condition(stopConditions[i], strings.TrimSpace(argument))
}

func (s *stop) condition(name, argument string) (func() bool, error) {
	if strings.HasPrefix(name, "reached_") {
		if !s.all.reached[[2]string{name, argument}] {
			return nil, fmt.Errorf("the model has no %s called %q", strings.TrimPrefix(name, "reached_"), argument)
		}
		return func() bool { return s.reached[[2]string{name, argument}] }, nil
	}
	n, err := strconv.Atoi(argument)
	if name == "length" && err == nil && n > 0 {
		return func() bool { return s.length >= n }, nil
	}
	if err != nil || n < 1 || n > 100 {
		return nil, fmt.Errorf("%s needs a whole number above 0, and a coverage is at most 100", name)
	}
	count := map[string]func(visits) int{
		"edge_coverage":        func(of visits) int { return len(of.transitions) },
		"vertex_coverage":      func(of visits) int { return len(of.states) },
		"requirement_coverage": func(of visits) int { return len(of.met) },
	}[name]
	return func() bool { return 100*count(s.visits) >= n*count(s.all) }, nil
}

// take counts a step, and reports whether the condition now holds.
func (s *stop) take(t *model.Transition, first bool) bool {
	if first {
		s.visit(t.From)
	}
	s.pass(t)
	s.visit(t.To)
	return s.holds()
}

func (s *visits) pass(t *model.Transition) {
	if !t.Free {
		s.transitions[t] = true
		s.count("reached_edge", t.Event, t.Requirements)
	}
}

func (s *visits) visit(state *model.State) {
	if !state.Pseudo {
		s.states[state] = true
		s.count("reached_vertex", state.Name, state.Requirements)
	}
}

func (s *visits) count(kind, name string, requirements []string) {
	s.length++
	s.reached[[2]string{kind, name}] = true
	for _, requirement := range requirements {
		s.met[requirement] = true
	}
}
