package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/table"
)

// mostCases bounds a run, which holds each case and its result in memory.
const mostCases = 1_000_000

func tooMany(where any) error {
	return status.Wrong.Errorf("%v: this takes the run past its limit of %d tests, rows and rounds; split it", where, mostCases)
}

// Script is a checked file of tests.
type Script struct {
	Program *check.Program
	// Cases are its tests in order, with one for each row, round or combination of a matrix.
	Cases []Case
	// sources are the texts of the file and its imports, by path.
	sources map[string]string
}

// Case is one thing that gets a verdict.
type Case struct {
	interp.Case
	// Index is its position among all the cases of its file.
	Index int
	Name  string
	// Resume means that the test's milestone is loaded in its place.
	Resume bool
}

// Path is the script's file.
func (s *Script) Path() string { return s.Program.Path }

// Load checks the scripts in paths, which are files or folders, and reads their
// tables. Files without tests are left out. If root is set, nothing outside it is read.
func Load(root string, paths ...string) ([]*Script, error) {
	files, err := project.Scripts(paths...)
	if err != nil {
		return nil, err
	}
	var loader check.Loader
	loader.Root = root
	var scripts []*Script
	var mistakes check.Errors
	cases := 0
	for _, file := range files {
		program, err := loader.Load(file)
		if found, ok := errors.AsType[check.Errors](err); ok {
			mistakes = append(mistakes, found...)
			continue
		}
		if err != nil {
			return nil, err
		}
		script, err := NewScript(program)
		if err != nil {
			return nil, err
		}
		if cases += len(script.Cases); cases > mostCases {
			return nil, tooMany(file)
		}
		scripts = append(scripts, script)
	}
	if len(mistakes) > 0 {
		return nil, mistakes.Sorted()
	}
	if scripts = slices.DeleteFunc(scripts, func(s *Script) bool { return len(s.Cases) == 0 }); len(scripts) == 0 {
		return nil, fmt.Errorf("%s: nothing to run; a script needs a program or a Test", paths[0])
	}
	return scripts, nil
}

// NewScript lists the cases of a checked program.
func NewScript(program *check.Program) (*Script, error) {
	script := &Script{Program: program, sources: map[string]string{}}
	for _, unit := range append([]*check.Unit{program.Unit}, program.Imports...) {
		if unit != check.Library() {
			script.sources[unit.Path] = unit.Files[0].Source
		}
	}
	for _, test := range program.Tests {
		cases, err := casesOf(test)
		if err != nil {
			return nil, err
		}
		count := len(cases)
		for _, axis := range test.Matrix {
			count *= len(axis.Values) // the checker has bounded their product
		}
		if len(script.Cases)+count > mostCases {
			return nil, tooMany(test.Pos)
		}
		cases = crossed(cases, test.Matrix)
		script.Cases = slices.Grow(script.Cases, len(cases))
		for _, c := range cases {
			c.Index = len(script.Cases)
			script.Cases = append(script.Cases, c)
		}
	}
	return script, nil
}

func casesOf(test *check.Test) ([]Case, error) {
	if test.Table != nil {
		return rowsOf(test)
	}
	if test.Times == 0 {
		return []Case{{Case: interp.Case{Test: test}, Name: test.Name}}, nil
	}
	cases := make([]Case, test.Times)
	for i := range cases {
		cases[i] = Case{Case: interp.Case{Test: test, Round: i + 1}, Name: fmt.Sprintf("%s (round %d)", test.Name, i+1)}
	}
	return cases, nil
}

func rowsOf(test *check.Test) ([]Case, error) {
	var columns []string
	for _, column := range test.Table.Columns {
		columns = append(columns, column.Name)
	}
	rows, err := table.Load(test.Table.Path, columns)
	if err != nil {
		return nil, err
	}
	cases := make([]Case, len(rows.Rows))
	for i, name := range rows.Names() {
		cases[i] = Case{Case: interp.Case{Test: test, Round: i + 1, Row: rows.Rows[i]}, Name: fmt.Sprintf("%s (%s)", test.Name, name)}
	}
	return cases, nil
}

// crossed repeats a test's cases for each combination of a matrix. The last axis changes fastest.
func crossed(cases []Case, matrix []check.Axis) (all []Case) {
	var choose func(values []builtin.Value, names []string)
	choose = func(values []builtin.Value, names []string) {
		if len(values) < len(matrix) {
			axis := matrix[len(values)]
			for _, value := range axis.Values {
				choose(append(slices.Clip(values), value), append(names, axis.Name+"="+builtin.Str(value)))
			}
			return
		}
		for _, c := range cases {
			c.Values, c.Name = values, fmt.Sprintf("%s (%s)", c.Name, strings.Join(names, ", "))
			all = append(all, c)
		}
	}
	if len(matrix) == 0 {
		return cases
	}
	choose(nil, nil)
	return all
}
