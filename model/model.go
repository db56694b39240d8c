// Package model is a graph of an application: the states of its windows, and
// the events that lead between them. Its sub-packages read models, generate
// cases from them, and measure, cut, repair, order and script those cases.
package model

import (
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/internal/suggest"
)

// Model is an application. Code is LOOT unless it is a Script.
type Model struct {
	Name string
	// Path is the file that it came from, against whose folder Imports are taken.
	Path        string
	States      []*State
	Transitions []*Transition
	Start       *State
	// First, if set, is the only transition that can start a case.
	First *Transition

	// Variables are set before Init runs, and are seen by LOOT too.
	Variables []Variable
	Init      []Script
	Inputs    []*Input

	Imports []string
	// Declarations are parts of a file, such as classes and an instantiation.
	Declarations string
	// Setup brings a machine to Start. Handlers are When statements, armed throughout each case.
	Setup, Teardown, Handlers string
	// Errors are the patterns of dialogs that only a State with Error may show.
	Errors []string
}

// State is something that the application can show.
type State struct {
	// Index is its position in the model. Names need not differ.
	Index  int
	Name   string
	Window string
	// Final means that cases end here, if the model has any such state.
	Final bool
	// Pseudo marks the source of a first transition that has none. It is not counted.
	Pseudo bool
	Error  bool

	// Shows is a pattern that is waited for on each arrival, and Check runs after that.
	Shows, Check string
	Actions      []Script
	Requirements []string
	Out          []*Transition
}

// Transition is an event, such as the use of a control, in one state.
type Transition struct {
	Index    int
	Event    string
	From, To *State
	Class    Class
	// Free marks a jump between two names of one state. It is not counted.
	Free bool
	// Closes marks a return to a window nearer the start, which leaves nothing of its own on the screen.
	Closes bool
	// Weight is how likely the weighted strategy is to choose it; the usual one is 1.
	Weight float64

	Guard   *Script
	Actions []Script
	Takes   []Take
	// Do causes the event, and Expect checks its effects after the check of To.
	Do, Expect   string
	Requirements []string

	// twin numbers those that have the same names, from 0.
	twin int
}

// Script is JavaScript. Scripts of one Scope share their variables.
type Script struct{ Source, Scope, Place string }

// Variable holds an int64, a float64, a bool or a string.
type Variable struct {
	Name  string
	Value any
}

// Input is a field's values, by their kind.
type Input struct {
	Name   string
	Values map[string][]string
}

// ValueKinds are the keys of Input.Values.
var ValueKinds = []string{"default", "valid", "invalid"}

// Take says which of an input's values a transition uses.
type Take struct {
	Input *Input
	Kind  string
}

// Value is the one for a transition's nth use. Inputs from one table stay in one row.
func (t Take) Value(n int) string {
	values := t.Input.Values[t.Kind]
	return values[n%len(values)]
}

// Uses is how often a transition must be taken for each of its values to be tried.
func (t *Transition) Uses() int {
	uses := 1
	for _, take := range t.Takes {
		uses = max(uses, len(take.Input.Values[take.Kind]))
	}
	return uses
}

// String names the transition, unlike any other of its model.
func (t *Transition) String() string {
	name := t.From.Name + " -[" + t.Event + "]-> " + t.To.Name
	if t.twin > 0 {
		name += fmt.Sprintf(" #%d", t.twin+1)
	}
	return name
}

// ByName has each transition under its String.
func (m *Model) ByName() map[string]*Transition {
	byName := map[string]*Transition{}
	for _, t := range m.Transitions {
		byName[t.String()] = t
	}
	return byName
}

// AddState adds a state of that name.
func (m *Model) AddState(name string) *State {
	state := &State{Index: len(m.States), Name: name}
	m.States = append(m.States, state)
	return state
}

// Connect adds a transition.
func (m *Model) Connect(from *State, event string, to *State) *Transition {
	t := &Transition{Index: len(m.Transitions), Event: event, From: from, To: to, Weight: 1}
	m.Transitions, from.Out = append(m.Transitions, t), append(from.Out, t)
	return t
}

// Complete ends the building of a model, and gives a Class to each transition that has none.
func (m *Model) Complete() *Model {
	depth := m.distances([]*State{m.Start}, false)
	twins, windows := map[string]int{}, map[string]int{}
	for _, s := range m.States {
		if known, ok := windows[s.Window]; !ok || depth[s.Index] < known {
			windows[s.Window] = depth[s.Index]
		}
	}
	for _, t := range m.Transitions {
		name := t.String()
		t.twin = twins[name]
		twins[name]++
		switch {
		case t.Class != "":
		case !t.Between():
			t.Class = SystemInteraction
		case depth[t.To.Index] > depth[t.From.Index]:
			t.Class = RestrictedFocus
		default:
			t.Class = Termination
		}
		t.Closes = windows[t.To.Window] < windows[t.From.Window] && (t.Class == Termination || t.Class == SystemInteraction)
	}
	return m
}

// Between reports whether the transition leads to another window.
func (t *Transition) Between() bool { return t.From.Window != t.To.Window }

// Scripted reports whether what can happen depends on variables.
func (m *Model) Scripted() bool {
	return slices.ContainsFunc(m.Transitions, func(t *Transition) bool { return t.Guard != nil })
}

// Finals returns the states in which cases end.
func (m *Model) Finals() []*State {
	return slices.DeleteFunc(slices.Clone(m.States), func(s *State) bool { return !s.Final })
}

// EndAt makes the states of one name the only final ones.
func (m *Model) EndAt(name string) error {
	var names []string
	for _, state := range m.States {
		state.Final, names = state.Name == name, append(names, state.Name)
	}
	if len(m.Finals()) == 0 {
		return fmt.Errorf("%s has no state called %s%s", m.Path, name, suggest.Hint(name, names))
	}
	return nil
}

// Far is the distance to what cannot be reached.
const Far = 1 << 30

// Distances returns, by index, how many transitions lead from each state to a final
// one, ignoring guards. Without final states it is 0 everywhere.
func (m *Model) Distances() []int {
	if finals := m.Finals(); len(finals) > 0 {
		return m.distances(finals, true)
	}
	return make([]int, len(m.States))
}

func (m *Model) distances(queue []*State, backwards bool) []int {
	next := make([][]*State, len(m.States))
	for _, t := range m.Transitions {
		if backwards {
			next[t.To.Index] = append(next[t.To.Index], t.From)
		} else {
			next[t.From.Index] = append(next[t.From.Index], t.To)
		}
	}
	distance := slices.Repeat([]int{Far}, len(m.States))
	for _, state := range queue {
		distance[state.Index] = 0
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, state := range next[queue[0].Index] {
			if distance[state.Index] == Far {
				distance[state.Index], queue = distance[queue[0].Index]+1, append(queue, state)
			}
		}
	}
	return distance
}
