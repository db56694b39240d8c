package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/model"
)

// planned is a test of a generated suite.
type planned struct {
	name string
	model.Case
}

// suiteOf reads the tests that package script wrote.
func suiteOf(m *model.Model, path, text string) (tests []planned, _ error) {
	if !strings.HasPrefix(text, model.SuiteHeader) {
		return nil, fmt.Errorf("%s was not generated from a model; give a run of it", path)
	}
	file, err := syntax.Parse(path, text)
	if err != nil {
		return nil, err
	}
	byName, events := m.ByName(), eventsOf(file)
	for _, part := range file.Parts {
		written, ok := part.(*syntax.Test)
		if !ok {
			continue
		}
		test := planned{name: written.Name.Text}
		for _, call := range callsIn(written.Body) {
			name, isEvent := events[call.name]
			if !isEvent {
				continue
			}
			if byName[name] == nil {
				return nil, fmt.Errorf("%s takes %s, which %s does not have", path, name, m.Path)
			}
			test.Case = append(test.Case, byName[name])
		}
		tests = append(tests, test)
	}
	if tests == nil || slices.ContainsFunc(tests, func(test planned) bool { return test.Case == nil }) {
		return nil, fmt.Errorf("%s has a test that takes no transition, or no test", path)
	}
	return tests, nil
}

// eventsOf gives the transition of each event's procedure, which its last Note names.
func eventsOf(file *syntax.File) map[string]string {
	events := map[string]string{}
	for _, part := range file.Parts {
		routine, ok := part.(*syntax.Routine)
		if !ok {
			continue
		}
		for _, call := range callsIn(routine.Func.Body) {
			if call.name == "Note" && strings.Contains(call.text, "]-> ") {
				events[routine.Func.Name.Text] = call.text
			}
		}
	}
	return events
}

// routineCall is the call of a routine, with its last argument if that is a string.
type routineCall struct{ name, text string }

// callsIn lists the calls that are statements of a block, or of a try in it.
func callsIn(block *syntax.Block) (calls []routineCall) {
	for _, stmt := range block.Stmts {
		switch s := stmt.(type) {
		case *syntax.Try:
			calls = append(calls, callsIn(s.Body)...)
		case *syntax.Eval:
			if call, ok := s.X.(*syntax.Call); ok {
				calls = append(calls, describeCall(call))
			}
		}
	}
	return calls
}

func describeCall(call *syntax.Call) (described routineCall) {
	if callee, ok := call.Callee.(*syntax.Ident); ok {
		described.name = callee.Name
	}
	for _, arg := range call.Args {
		if literal, ok := arg.(*syntax.Literal); ok {
			described.text, _ = literal.Value.(string)
		}
	}
	return described
}
