package source

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lootrig/lootrig/internal/textfile"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/trace"
)

// Cases reads files of cases, generated suites, and what the tests of runs really did. A generated
// test notes each transition once it has been checked; any other is matched by its input.
func Cases(m *model.Model, paths ...string) (cases []model.Case, _ error) {
	for _, path := range paths {
		read := Plan
		if IsRun(path) {
			read = done
		}
		more, err := read(m, path)
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

// Sessions is Cases, but refuses a file or a run that has no part in the model.
func Sessions(m *model.Model, paths ...string) (cases []model.Case, _ error) {
	for _, path := range paths {
		more, err := Cases(m, path)
		if err == nil && len(more) == 0 {
			err = fmt.Errorf("%s took none of the transitions of %s", path, m.Path)
		}
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

// Plan reads a file of cases, a generated suite, or what the tests of a run were meant to do, however far they got.
func Plan(m *model.Model, path string) (cases []model.Case, err error) {
	var tests []planned
	switch {
	case IsRun(path):
		return planOfRun(m, path)
	case !strings.EqualFold(filepath.Ext(path), project.Ext):
		return m.ReadCases(path)
	}
	text, err := textfile.Read(path, syntax.MaxFileSize)
	if err == nil {
		tests, err = suiteOf(m, path, text)
	}
	for _, test := range tests {
		cases = append(cases, test.Case)
	}
	return cases, err
}

func planOfRun(m *model.Model, path string) (cases []model.Case, _ error) {
	log, err := trace.Load(path)
	if err != nil {
		return nil, err
	}
	tests, err := plannedIn(m, log)
	if err != nil {
		return nil, err
	}
	if len(tests) > 0 && len(tests) == len(log.Tests) {
		for _, test := range log.Tests {
			cases = append(cases, tests[test])
		}
		return cases, nil
	}
	if i := slices.IndexFunc(log.Tests, func(t *trace.Test) bool { return t.Verdict != trace.Passed }); i >= 0 {
		return nil, fmt.Errorf("%s: %q did not pass, so the run does not show all that its tests would do; give a run that passed, or a generated suite", path, log.Tests[i].Name)
	}
	return Sessions(m, path)
}

// plannedIn gives the case of each test that comes from a generated suite.
func plannedIn(m *model.Model, log *trace.Log) (map[*trace.Test]model.Case, error) {
	byName := map[[2]string]model.Case{}
	for script, text := range log.Sources {
		if !strings.HasPrefix(text, model.SuiteHeader) {
			continue
		}
		tests, err := suiteOf(m, script, text)
		if err != nil {
			return nil, err
		}
		for _, test := range tests {
			byName[[2]string{script, test.name}] = test.Case
		}
	}
	cases := map[*trace.Test]model.Case{}
	for _, test := range log.Tests {
		if c := byName[[2]string{test.Script, test.Name}]; c != nil {
			cases[test] = c
		}
	}
	return cases, nil
}

// Faults takes each way in which a run of a generated suite failed for a fault, and gives the positions of the cases that revealed it.
func Faults(m *model.Model, path string, cases []model.Case) ([][]int, error) {
	log, err := trace.Load(path)
	if err != nil {
		return nil, err
	}
	tests, err := plannedIn(m, log)
	if err != nil {
		return nil, err
	}
	positions, faults := map[string][]int{}, map[string][]int{}
	for i, c := range cases {
		positions[c.String()] = append(positions[c.String()], i)
	}
	for _, test := range log.Tests {
		if test.Verdict != trace.Failed {
			continue
		}
		if tests[test] == nil || positions[tests[test].String()] == nil {
			return nil, fmt.Errorf("%s: %q failed, and is none of these cases", path, test.Name)
		}
		// The last caller is the test itself.
		way := fmt.Sprint(test.Stack[:max(len(test.Stack)-1, min(len(test.Stack), 1))])
		faults[way] = append(faults[way], positions[tests[test].String()]...)
	}
	if len(faults) == 0 {
		return nil, fmt.Errorf("%s has no failed test, and so shows no fault", path)
	}
	return slices.Collect(maps.Values(faults)), nil
}

// planned is a test of a generated suite.
type planned struct {
	name string
	model.Case
}

// These are the lines that package script writes.
var (
	procedureLine = regexp.MustCompile(`^procedure (\S+\(\)) \{`)
	testLine      = regexp.MustCompile(`^Test (` + stringLiteral + `) do`)
)

func suiteOf(m *model.Model, path, text string) (tests []planned, _ error) {
	if !strings.HasPrefix(text, model.SuiteHeader) {
		return nil, fmt.Errorf("%s was not generated from a model; give a run of it", path)
	}
	byName := m.ByName()
	var procedure string
	// The last Note of an event's procedure names its transition.
	notes := map[string]string{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if begun := procedureLine.FindStringSubmatch(line); begun != nil {
			procedure = begun[1]
		} else if begun := testLine.FindStringSubmatch(line); begun != nil {
			name, _ := strconv.Unquote(begun[1])
			procedure, tests = "", append(tests, planned{name: name})
		} else if note := noteStep.FindStringSubmatch(line); note != nil && strings.Contains(note[1], "]-> ") {
			notes[procedure], _ = strconv.Unquote(note[1])
		} else if name := notes[line]; name != "" && line != "" && tests != nil {
			if byName[name] == nil {
				return nil, fmt.Errorf("%s takes %s, which %s does not have", path, name, m.Path)
			}
			tests[len(tests)-1].Case = append(tests[len(tests)-1].Case, byName[name])
		}
	}
	if tests == nil || slices.ContainsFunc(tests, func(test planned) bool { return test.Case == nil }) {
		return nil, fmt.Errorf("%s has a test that takes no transition, or no test", path)
	}
	return tests, nil
}
