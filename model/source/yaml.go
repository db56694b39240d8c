package source

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/internal/yamltree"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/loot/table"
	"github.com/lootrig/lootrig/model"
)

// Version is the newest version of a model's YAML, and that of a file which names none.
const Version = 1

type (
	entry  = yamltree.Entry
	fields = map[string]func(entry)
)

type yamlReader struct {
	yamltree.Reader
	m *model.Model
	// listed means that the file has a section of states, so no other name is one.
	listed bool
	states map[string]*model.State
	inputs map[string]*model.Input
}

// maxYAMLSize is less than other models may have, as YAML takes some 200 bytes of memory for each token.
const maxYAMLSize = 2 << 20

func fromYAML(path string) (*model.Model, error) {
	text, err := textfile.Read(path, maxYAMLSize)
	if err != nil {
		return nil, err
	}
	r := &yamlReader{Reader: yamltree.Reader{File: path}, m: &model.Model{}, states: map[string]*model.State{}, inputs: map[string]*model.Input{}}
	m := r.m
	_, body := r.Parse(text, 0)
	var transitions, start, finish ast.Node
	r.Fields(body, "a model", fields{
		"version":      r.version,
		"name":         r.text(&m.Name),
		"start":        func(e entry) { start = e.Value },
		"finish":       func(e entry) { finish = e.Value },
		"variables":    r.variables,
		"init":         r.scripts(&m.Init),
		"inputs":       r.readInputs,
		"imports":      r.texts(&m.Imports),
		"declarations": r.code(&m.Declarations),
		"setup":        r.code(&m.Setup),
		"teardown":     r.code(&m.Teardown),
		"handlers":     r.code(&m.Handlers),
		"errors":       r.patterns,
		"states":       r.readStates,
		"transitions":  func(e entry) { transitions = e.Value },
	})
	for _, item := range r.Items(transitions) {
		r.transition(item)
	}
	if r.listed = true; len(m.States) > 0 {
		m.Start = m.States[0]
	}
	if r.Resolve(start) != nil {
		m.Start = r.state(start)
	}
	for _, item := range r.Items(finish) {
		r.state(item).Final = true
	}
	return m, r.Err
}

func (r *yamlReader) version(e entry) {
	if version, err := strconv.Atoi(r.Text(e.Value)); err != nil || version < 1 || version > Version {
		r.Fail(e.Value, "this release reads models up to version %d", Version)
	}
}

func (r *yamlReader) text(into *string) func(entry) {
	return func(e entry) { *into = r.Text(e.Value) }
}

func (r *yamlReader) texts(into *[]string) func(entry) {
	return func(e entry) {
		for _, item := range r.Items(e.Value) {
			*into = append(*into, r.Text(item))
		}
	}
}

func (r *yamlReader) scripts(into *[]model.Script) func(entry) {
	return func(e entry) {
		for _, item := range r.Items(e.Value) {
			*into = append(*into, model.Script{Source: r.Text(item), Place: r.Place(item)})
		}
	}
}

// loot returns a value that is LOOT, once it is seen to parse inside a frame such as "Print(%s)".
func (r *yamlReader) loot(node ast.Node, frame string) string {
	source := strings.TrimSpace(r.Text(node))
	_, _, err := syntax.ParseInput("", fmt.Sprintf(frame, source))
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		r.Fail(node, "in line %d of this LOOT: %s", mistake.Pos.Line, mistake.Message)
	}
	return source
}

func (r *yamlReader) code(into *string) func(entry) {
	return func(e entry) {
		var lines []string
		for _, item := range r.Items(e.Value) {
			lines = append(lines, r.loot(item, "%s"))
		}
		*into = strings.Join(lines, "\n")
	}
}

func (r *yamlReader) patterns(e entry) {
	for _, item := range r.Items(e.Value) {
		r.m.Errors = append(r.m.Errors, r.loot(item, "Print(%s)"))
	}
}

func (r *yamlReader) name(e entry) string {
	if end := len(e.Name); syntax.WordStart(e.Name, end) > 0 || end == 0 || e.Name[0] <= '9' || syntax.Reserved(e.Name) {
		r.Fail(e.Key, "%q cannot name a LOOT variable; use letters, digits and _", e.Name)
	}
	return e.Name
}

func (r *yamlReader) variables(section entry) {
	for _, e := range r.Entries(section.Value, "variables, each as name: value") {
		v := model.Variable{Name: r.name(e), Value: r.Text(e.Value)}
		switch node := r.Resolve(e.Value).(type) {
		case *ast.BoolNode:
			v.Value = node.Value
		case *ast.FloatNode:
			v.Value = node.Value
		case *ast.IntegerNode:
			// 007 is text, as it is in a table.
			if n, err := strconv.ParseInt(r.Text(node), 10, 54); err == nil && strconv.FormatInt(n, 10) == r.Text(node) {
				v.Value = n
			}
		}
		r.m.Variables = append(r.m.Variables, v)
	}
}

func (r *yamlReader) readInputs(section entry) {
	for _, e := range r.Entries(section.Value, "inputs, each as name: {default: ..., valid: [...], invalid: [...]}") {
		input := &model.Input{Name: r.name(e), Values: map[string][]string{}}
		var file ast.Node
		column := e.Name
		known := fields{"table": func(e entry) { file = e.Value }, "column": r.text(&column)}
		for _, kind := range model.ValueKinds {
			known[kind] = func(e entry) {
				var values []string
				r.texts(&values)(e)
				input.Values[kind] = values
			}
		}
		if r.Fields(e.Value, "an input", known); file != nil {
			input.Values["valid"] = append(input.Values["valid"], r.column(file, column)...)
		}
		r.m.Inputs, r.inputs[input.Name] = append(r.m.Inputs, input), input
	}
}

func (r *yamlReader) column(file ast.Node, column string) (values []string) {
	path, _ := new(project.Files).Locate(r.Text(file), r.File) // only a root can refuse a path
	rows, err := table.Load(path, []string{column})
	if err != nil {
		r.Fail(file, "%v", err)
		return nil
	}
	for _, row := range rows.Rows {
		value, _ := row.Cell(column) // Load has found the column
		values = append(values, value)
	}
	return values
}

func (r *yamlReader) readStates(section entry) {
	r.listed = true
	for _, e := range r.Entries(section.Value, "states, each as name: and then its keys") {
		state := r.m.AddState(e.Name)
		r.states[e.Name] = state
		r.Fields(e.Value, "a state", fields{
			"window":       r.text(&state.Window),
			"shows":        func(e entry) { state.Shows = r.loot(e.Value, "Print(%s)") },
			"check":        r.code(&state.Check),
			"error":        func(e entry) { state.Error = r.choice(e.Value, []string{"false", "true"}) == "true" },
			"action":       r.scripts(&state.Actions),
			"requirements": r.texts(&state.Requirements),
		})
	}
}

func (r *yamlReader) choice(node ast.Node, choices []string) string {
	chosen := strings.ToLower(r.Text(node))
	if !slices.Contains(choices, chosen) {
		r.Fail(node, "expected one of %s%s", strings.Join(choices, ", "), suggest.Hint(chosen, choices))
	}
	return chosen
}

func (r *yamlReader) state(node ast.Node) *model.State {
	name := r.Text(node)
	if r.states[name] == nil {
		if r.listed && r.Err == nil {
			r.Fail(node, "there is no state called %q%s", name, suggest.Hint(name, slices.Collect(maps.Keys(r.states))))
		}
		r.states[name] = r.m.AddState(name)
	}
	return r.states[name]
}

func (r *yamlReader) transition(node ast.Node) {
	shared := model.Transition{Weight: 1}
	var from []ast.Node
	var to ast.Node
	r.Fields(node, "a transition", fields{
		"from":         func(e entry) { from = r.Items(e.Value) },
		"to":           func(e entry) { to = e.Value },
		"event":        r.text(&shared.Event),
		"class":        func(e entry) { shared.Class = model.Class(r.choice(e.Value, classNames())) },
		"weight":       func(e entry) { shared.Weight = r.weight(e.Value) },
		"guard":        func(e entry) { shared.Guard = r.guard(e.Value) },
		"action":       r.scripts(&shared.Actions),
		"takes":        func(e entry) { shared.Takes = r.takes(e.Value) },
		"do":           r.code(&shared.Do),
		"expect":       r.code(&shared.Expect),
		"requirements": r.texts(&shared.Requirements),
	})
	if len(from) == 0 || shared.Event == "" {
		r.Fail(node, "a transition needs from and event")
	}
	if len(r.m.Transitions)+len(from) > maxParts {
		r.Fail(node, "%v", errTooManyParts)
		return
	}
	for _, item := range from {
		t := r.m.Connect(r.state(item), shared.Event, r.state(item))
		if shared.Index, shared.From, shared.To = t.Index, t.From, t.To; to != nil {
			shared.To = r.state(to)
		}
		*t = shared
	}
}

// guard refuses a bare !, which YAML would take for a tag and drop.
func (r *yamlReader) guard(node ast.Node) *model.Script {
	guard := &model.Script{Source: r.Text(node), Place: r.Place(node)}
	if node.Type() == ast.TagType || strings.TrimSpace(guard.Source) == "" {
		r.Fail(node, "a guard cannot be empty, and one that starts with ! goes in quotes")
	}
	return guard
}

func classNames() (names []string) {
	for _, class := range model.Classes {
		names = append(names, string(class))
	}
	return names
}

func (r *yamlReader) weight(node ast.Node) float64 {
	weight, err := strconv.ParseFloat(r.Text(node), 64)
	if err != nil || !(weight > 0) || math.IsInf(weight, 0) {
		r.Fail(node, "a weight is a number above 0, such as 2 or 0.5")
	}
	return weight
}

func (r *yamlReader) takes(node ast.Node) (takes []model.Take) {
	for _, e := range r.Entries(node, "inputs, each as name: default, valid or invalid") {
		take := model.Take{Input: r.inputs[e.Name], Kind: r.choice(e.Value, model.ValueKinds)}
		if take.Input == nil {
			r.Fail(e.Key, "there is no input called %q%s", e.Name, suggest.Hint(e.Name, slices.Collect(maps.Keys(r.inputs))))
		} else if len(take.Input.Values[take.Kind]) == 0 {
			r.Fail(e.Value, "the input %s has no %s value", e.Name, take.Kind)
		}
		takes = append(takes, take)
	}
	return takes
}
