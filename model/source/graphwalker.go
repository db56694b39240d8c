package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/model"
)

// element is a GraphWalker model, vertex or edge.
type element struct {
	ID, Name              string
	Actions, Requirements []string
	// Properties is an object, or an empty array where an editor found none.
	Properties any

	StartElementID        string
	Vertices, Edges       []element
	PredefinedPathEdgeIDs []string

	SharedState string

	SourceVertexID, TargetVertexID string
	Guard                          string
	Weight                         json.Number
}

func (e element) blocked() bool {
	properties, _ := e.Properties.(map[string]any)
	return fmt.Sprint(properties["blocked"]) == "true"
}

var leadingComment = regexp.MustCompile(`^\s*/\*(?s:.*?)\*/`)

type walkerReader struct {
	path   string
	m      *model.Model
	entry  *model.State
	shared map[string][]*model.State
	// several means that each model's scripts have a scope of their own.
	several bool
}

func fromGraphWalker(path string) (*model.Model, error) {
	text, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	text = leadingComment.ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
	if strings.Count(text, "{") > maxElements {
		return nil, fmt.Errorf("%s: it has more objects than the limit of %d", path, maxElements)
	}
	var file struct {
		Name   string
		Models []element
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, jsonError(path, text, err)
	}
	if len(file.Models) == 0 {
		return nil, fmt.Errorf(`%s: this is not a GraphWalker model, which has a list called "models"`, path)
	}
	return fromElements(path, cmp.Or(file.Name, file.Models[0].Name), file.Models)
}

// fromElements joins GraphWalker's models into one.
func fromElements(path, name string, parts []element) (*model.Model, error) {
	r := walkerReader{path: path, m: &model.Model{Name: name}, shared: map[string][]*model.State{}, several: len(parts) > 1}
	names := model.Names{}
	for i, part := range parts {
		part.Name = names.Distinct(cmp.Or(part.Name, "model"), " ")
		if err := r.add(part, fmt.Sprint(i)); err != nil {
			return nil, fmt.Errorf("%s: in %s: %w", path, part.Name, err)
		}
	}
	if len(r.m.States) > 0 {
		r.m.Start = cmp.Or(r.m.Start, r.entry, r.m.States[0])
	}
	return r.m, nil
}

func jsonError(path, text string, err error) error {
	var offset int64
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = bad.Offset
	} else if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = bad.Offset, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(bad.Field, "the whole"), bad.Value)
	}
	return fmt.Errorf("%s:%d: this is not a GraphWalker model: %w", path, 1+strings.Count(text[:offset], "\n"), err)
}

// scripts gives each its scope. One that says global. anywhere runs wholly in the scope that all models share.
func (r *walkerReader) scripts(of element, scope string, sources ...string) (scripts []model.Script) {
	for _, source := range sources {
		script := model.Script{Source: strings.ReplaceAll(source, "global.", ""), Place: r.path + ": " + cmp.Or(of.Name, of.ID)}
		if script.Source != source {
			script.Scope = "global"
		} else if r.several {
			script.Scope = scope
		}
		if strings.TrimSpace(source) != "" {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

func (r *walkerReader) add(part element, scope string) error {
	r.m.Init = append(r.m.Init, r.scripts(part, scope, part.Actions...)...)
	// A blocked vertex is known, and nil.
	states := map[string]*model.State{}
	for _, vertex := range part.Vertices {
		if _, twice := states[vertex.ID]; twice || vertex.ID == "" {
			return fmt.Errorf("the vertex %q needs an id of its own", cmp.Or(vertex.Name, vertex.ID))
		}
		if states[vertex.ID] = nil; !vertex.blocked() {
			states[vertex.ID] = r.vertex(part, vertex, scope)
		}
		if len(r.m.Transitions) > maxParts {
			return errTooManyParts
		}
	}
	edges := map[string]*model.Transition{}
	for _, edge := range part.Edges {
		t, err := r.edge(edge, states, scope)
		if err != nil {
			return fmt.Errorf("the edge %q %w", cmp.Or(edge.Name, edge.ID), err)
		}
		edges[edge.ID] = t
	}
	for _, state := range states {
		if state != nil {
			shareWeights(state.Out)
		}
	}
	for _, id := range part.PredefinedPathEdgeIDs {
		if _, known := edges[id]; !known {
			return fmt.Errorf("the predefined path has %q, which is no edge's id", id)
		}
	}
	switch id := part.StartElementID; {
	case id == "":
	case edges[id] == nil && states[id] == nil:
		return fmt.Errorf("the start element %q is not there, or is blocked", id)
	case r.m.Start != nil:
	case states[id] != nil:
		r.m.Start = states[id]
	default:
		r.m.Start, r.m.First = edges[id].From, edges[id]
	}
	return nil
}

func (r *walkerReader) vertex(part, vertex element, scope string) *model.State {
	state := r.m.AddState(cmp.Or(vertex.Name, vertex.ID))
	state.Actions, state.Requirements = r.scripts(vertex, scope, vertex.Actions...), vertex.Requirements
	if r.several {
		state.Window = part.Name
	}
	if name := vertex.SharedState; name != "" {
		for _, other := range r.shared[name] {
			if other.Window == state.Window {
				break // the rest are of this model too
			}
			r.m.Connect(state, "shared "+name, other).Free = true
			r.m.Connect(other, "shared "+name, state).Free = true
		}
		r.shared[name] = append(r.shared[name], state)
	}
	return state
}

// edge returns nil for one that is blocked.
func (r *walkerReader) edge(edge element, states map[string]*model.State, scope string) (*model.Transition, error) {
	from, knownFrom := states[edge.SourceVertexID]
	to, knownTo := states[edge.TargetVertexID]
	weight, err := cmp.Or(edge.Weight, "0").Float64()
	switch {
	case !knownTo:
		return nil, fmt.Errorf("leads to %q, which is no vertex's id", edge.TargetVertexID)
	case !knownFrom && edge.SourceVertexID != "":
		return nil, fmt.Errorf("comes from %q, which is no vertex's id", edge.SourceVertexID)
	case err != nil || weight < 0 || weight > 1:
		return nil, errors.New("needs a weight from 0 to 1")
	case edge.blocked() || to == nil || knownFrom && from == nil:
		return nil, nil
	case !knownFrom && r.entry == nil:
		r.entry = r.m.AddState("Start")
		r.entry.Pseudo, r.entry.Window = true, to.Window
	}
	t := r.m.Connect(cmp.Or(from, r.entry), cmp.Or(edge.Name, edge.ID), to)
	t.Weight, t.Actions, t.Requirements = weight, r.scripts(edge, scope, edge.Actions...), edge.Requirements
	if guard := r.scripts(edge, scope, edge.Guard); guard != nil {
		t.Guard = &guard[0]
	}
	if from == nil {
		t.Weight = 1
	}
	return t, nil
}

// shareWeights splits what is left of 1 among the edges that have no weight, and makes the mean 1.
func shareWeights(out []*model.Transition) {
	out = slices.DeleteFunc(slices.Clone(out), func(t *model.Transition) bool { return t.Free })
	left, plain := 1.0, 0
	for _, t := range out {
		if left -= t.Weight; t.Weight == 0 {
			plain++
		}
	}
	const least = 1e-6
	for _, t := range out {
		if t.Weight *= float64(len(out)); t.Weight == 0 {
			t.Weight = max(left*float64(len(out))/float64(plain), least)
		}
	}
}
