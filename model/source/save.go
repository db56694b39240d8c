package source

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/goccy/go-yaml"

	"github.com/lootrig/lootrig/model"
)

// mapping lists keys and values in turn, and leaves out those that are empty.
func mapping(pairs ...any) (kept yaml.MapSlice) {
	for pair := range slices.Chunk(pairs, 2) {
		if v := reflect.ValueOf(pair[1]); v.IsValid() && !v.IsZero() && (v.Kind() != reflect.Slice || v.Len() > 0) {
			kept = append(kept, yaml.MapItem{Key: pair[0], Value: pair[1]})
		}
	}
	return kept
}

// Marshal writes a model as YAML that is to be kept in dir. States that share a name are numbered.
func Marshal(m *model.Model, dir string) ([]byte, error) {
	if slices.ContainsFunc(m.Transitions, func(t *model.Transition) bool { return t.Free }) || m.First != nil && len(m.Start.Out) > 1 {
		return nil, fmt.Errorf("%s has shared states or a forced first edge, which YAML cannot say; use the file as it is", m.Path)
	}
	names, taken := map[*model.State]string{}, model.Names{}
	var states, variables, inputs yaml.MapSlice
	var finals []string
	for _, s := range m.States {
		if names[s] = taken.Distinct(s.Name, " "); s.Final {
			finals = append(finals, names[s])
		}
		states = append(states, yaml.MapItem{Key: names[s], Value: mapping(
			"window", s.Window, "shows", s.Shows, "check", s.Check, "error", s.Error, "action", sources(s.Actions), "requirements", s.Requirements)})
	}
	for _, v := range m.Variables {
		variables = append(variables, yaml.MapItem{Key: v.Name, Value: v.Value})
	}
	for _, input := range m.Inputs {
		inputs = append(inputs, yaml.MapItem{Key: input.Name, Value: mapping("default", input.Values["default"], "valid", input.Values["valid"], "invalid", input.Values["invalid"])})
	}
	var transitions []yaml.MapSlice
	for _, t := range m.Transitions {
		transitions = append(transitions, marshalTransition(t, names))
	}
	text, err := yaml.MarshalWithOptions(mapping(
		"version", Version, "name", m.Name, "start", names[m.Start], "finish", finals,
		"variables", variables, "init", sources(m.Init), "inputs", inputs,
		"imports", m.ImportsFrom(dir), "declarations", m.Declarations, "setup", m.Setup, "teardown", m.Teardown, "handlers", m.Handlers, "errors", m.Errors,
		"states", states, "transitions", transitions,
	), yaml.IndentSequence(true), yaml.UseLiteralStyleIfMultiline(true))
	if len(text) > maxYAMLSize {
		return nil, fmt.Errorf("%s: as YAML it would pass the limit of %d MiB; use the file as it is", m.Path, maxYAMLSize>>20)
	}
	return text, err
}

func marshalTransition(t *model.Transition, names map[*model.State]string) yaml.MapSlice {
	var takes yaml.MapSlice
	for _, take := range t.Takes {
		takes = append(takes, yaml.MapItem{Key: take.Input.Name, Value: take.Kind})
	}
	var guard, weight any
	if t.Guard != nil {
		guard = t.Guard.Source
	}
	if t.Weight != 1 {
		weight = t.Weight
	}
	return mapping("from", names[t.From], "event", t.Event, "to", names[t.To], "class", string(t.Class), "weight", weight,
		"guard", guard, "action", sources(t.Actions), "takes", takes, "do", t.Do, "expect", t.Expect, "requirements", t.Requirements)
}

func sources(scripts []model.Script) (all []string) {
	for _, script := range scripts {
		all = append(all, script.Source)
	}
	return all
}
