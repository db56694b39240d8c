// Package explore unfolds a model's guards and actions into a plain graph, as
// far as it is asked to: a node is a state with the values of the variables.
package explore

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
)

// maxEffort bounds the time and the memory that a model can take. Its unit is a look at one arc.
const (
	maxEffort = 600_000_000
	// What it takes to keep an arc and a node, and to run a script. Each byte of their variables counts too.
	arcEffort, nodeEffort, scriptEffort, byteEffort = 100, 1000, 2000, 4
)

// Space is what can happen in a model. One goroutine uses it at a time.
type Space struct {
	*model.Model
	Root *Node
	// Err is the first failure of a script, or says that the model is too large. After it no node has arcs.
	Err error

	toEnd   []int
	scopes  map[string]*scope
	nodes   map[place]*Node
	scratch search
	effort  int
}

// Node is a state with the values that the variables have in it.
type Node struct {
	State *model.State
	index int
	// values has the JSON of each scope that has any.
	values   map[string]string
	arcs     []Arc
	expanded bool
}

type place struct {
	state  *model.State
	values string
}

// Arc is a transition whose guard holds.
type Arc struct {
	*model.Transition
	Next *Node
}

// New starts exploring. It finds the syntax errors of all scripts at once.
func New(m *model.Model) (*Space, error) {
	s := &Space{Model: m, toEnd: m.Distances(), scopes: map[string]*scope{}, nodes: map[place]*Node{}}
	var scripts []model.Script
	for _, t := range m.Transitions {
		if scripts = append(scripts, t.Actions...); t.Guard != nil {
			scripts = append(scripts, *t.Guard)
		}
	}
	for _, state := range m.States {
		scripts = append(scripts, state.Actions...)
	}
	for _, script := range scripts {
		if _, err := s.scope(script).compile(script.Source); err != nil {
			return nil, placed(script, err)
		}
	}
	values := map[string]string{}
	if len(m.Variables) > 0 {
		first := map[string]any{}
		for _, v := range m.Variables {
			first[v.Name] = v.Value
		}
		text, _ := json.Marshal(first) // the loader takes only finite numbers
		values[""] = string(text)
	}
	// The root is a node of its own, since it may allow only the model's First.
	s.Root = &Node{State: m.Start, values: s.perform(values, slices.Concat(m.Init, m.Start.Actions))}
	return s, s.Err
}

// ToEnd returns how many transitions lead from a state to a final one, ignoring
// guards. It is 0 where the model has none, or none can be reached.
func (s *Space) ToEnd(state *model.State) int { return s.toEnd[state.Index] % model.Far }

// Traps reports whether the model has final states, and none can be reached from this one.
func (s *Space) Traps(state *model.State) bool { return s.toEnd[state.Index] == model.Far }

func (s *Space) scope(script model.Script) *scope {
	if s.scopes[script.Scope] == nil {
		s.scopes[script.Scope] = newScope()
	}
	return s.scopes[script.Scope]
}

func (s *Space) run(script model.Script, values map[string]string) outcome {
	if s.Err != nil {
		return outcome{}
	}
	scope := s.scope(script)
	known := len(scope.outcomes)
	var result outcome
	if result, s.Err = scope.run(script, cmp.Or(values[script.Scope], "{}")); len(scope.outcomes) > known {
		s.Spend(scriptEffort + byteEffort*len(result.after))
	}
	return result
}

func (s *Space) perform(values map[string]string, actions []model.Script) map[string]string {
	if len(actions) > 0 {
		values = maps.Clone(values)
	}
	for _, action := range actions {
		values[action.Scope] = s.run(action, values).after
	}
	return values
}

// Out returns the arcs that leave a node, in the order of the model.
func (s *Space) Out(n *Node) []Arc {
	if !n.expanded {
		n.expanded = true
		s.Spend(arcEffort * len(n.State.Out))
		for _, t := range n.State.Out {
			if s.Err == nil && (n != s.Root || s.First == nil || t == s.First) && (t.Guard == nil || s.run(*t.Guard, n.values).holds) {
				n.arcs = append(n.arcs, Arc{t, s.node(t.To, s.perform(s.perform(n.values, t.Actions), t.To.Actions))})
			}
		}
	}
	if s.Err != nil {
		return nil
	}
	return n.arcs
}

func (s *Space) node(state *model.State, values map[string]string) *Node {
	key := place{state: state}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key.values += name + values[name]
	}
	if s.nodes[key] == nil {
		s.nodes[key] = &Node{State: state, index: 1 + len(s.nodes), values: values}
		s.Spend(nodeEffort + byteEffort*len(key.values))
	}
	return s.nodes[key]
}

// Spend counts work done on the model, and sets Err once there has been too much.
func (s *Space) Spend(effort int) {
	if s.effort += effort; s.effort > maxEffort && s.Err == nil {
		s.Err = fmt.Errorf("%s: the search has reached its limit; split the model, ask for fewer or shorter cases, or bound its variables with guards", s.Path)
	}
}

// SameValues reports whether the model's own variables are alike at two nodes.
func (n *Node) SameValues(other *Node) bool { return n.values[""] == other.values[""] }

// Values returns the model's own variables at a node, with numbers as json.Number.
func (n *Node) Values() (values map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(n.values[""], "{}")))
	decoder.UseNumber()
	_ = decoder.Decode(&values) // JSON.stringify wrote it
	return values
}

// Step returns where a transition leads from a node, or nil if it cannot be taken there.
func (s *Space) Step(from *Node, t *model.Transition) *Node {
	if t == nil {
		return nil
	}
	arcs := s.Out(from)
	if i, found := slices.BinarySearchFunc(arcs, t.Index, func(arc Arc, index int) int { return arc.Index - index }); found {
		return arcs[i].Next
	}
	return nil
}

// Follow returns the node after each step of a case, or says which step a guard forbids.
func (s *Space) Follow(c model.Case) ([]*Node, error) {
	nodes, at := make([]*Node, len(c)), s.Root
	for i, t := range c {
		if at = s.Step(at, t); at == nil {
			return nil, cmp.Or(s.Err, fmt.Errorf("step %d: %v is not allowed there", i+1, t))
		}
		nodes[i] = at
	}
	return nodes, nil
}
