package source

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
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
			read = readDone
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
			err = errNoPart(m, path)
		}
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

func errNoPart(m *model.Model, path string) error {
	return fmt.Errorf("%s took none of the transitions of %s", path, m.Path)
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
	log, tests, err := plannedIn(m, path)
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
	cases, err = done(m, log)
	if err == nil && len(cases) == 0 {
		err = errNoPart(m, path)
	}
	return cases, err
}

// plannedIn loads a run, and gives the case of each test that comes from a generated suite.
func plannedIn(m *model.Model, path string) (*trace.Log, map[*trace.Test]model.Case, error) {
	log, err := trace.Load(path)
	if err != nil {
		return nil, nil, err
	}
	byName := map[[2]string]model.Case{}
	for script, text := range log.Sources {
		if !strings.HasPrefix(text, model.SuiteHeader) {
			continue
		}
		tests, err := suiteOf(m, script, text)
		if err != nil {
			return nil, nil, err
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
	return log, cases, nil
}

// Faults takes each way in which a run of a generated suite failed for a fault, and gives the positions of the cases that revealed it.
func Faults(m *model.Model, path string, cases []model.Case) ([][]int, error) {
	log, tests, err := plannedIn(m, path)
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
