package check

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/power"
)

func (u *Unit) declareProgram(file *syntax.File, written *syntax.Program) {
	name := strings.TrimSuffix(filepath.Base(u.Path), filepath.Ext(u.Path))
	u.Tests = append(u.Tests, &Test{
		Name: name, Pos: written.Pos, Repeatable: written.Repeatable, isProgram: true,
		Func: u.entry(file, "program", written.Pos, written.Body),
	})
}

func (u *Unit) declareTest(file *syntax.File, written *syntax.Test) {
	test := &Test{Name: written.Name.Text, Pos: written.Pos, Repeatable: written.Repeatable}
	u.pending = append(u.pending, func() { u.declareMatrix(file, test, written.With) })
	test.Func = u.entry(file, "Test "+strconv.Quote(test.Name), written.Pos, written.Body)
	if strings.TrimSpace(test.Name) == "" {
		u.errorf(written.Name.Pos, "a Test needs a name")
	}
	if written.Times != nil {
		if literal, ok := written.Times.(*syntax.Literal); ok {
			times, _ := literal.Value.(int64)
			test.Times = int(times)
		}
		if test.Times < 1 || test.Times > MaxRounds {
			u.errorf(written.Times.Start(), "the number of times is a whole number from 1 to %d", MaxRounds)
		}
	}
	for _, with := range written.With {
		switch {
		case with.Table == nil:
			continue
		case written.Times != nil:
			u.errorf(written.Times.Start(), "a Test has either rounds or rows, not both")
		case test.Table != nil:
			u.errorf(with.Table.Pos, "a Test has only one table")
		}
		test.Table = &Table{Path: with.Table.Text, Pos: with.Table.Pos}
		test.Func.Params = append(test.Func.Params, &code.Param{Var: code.Var{Decl: declared(file, with.Name), Type: row}})
	}
	u.annotate(test, written)
	u.markMilestone(test, written)
	u.Tests = append(u.Tests, test)
}

// annotate gives a test its tags, its known bug and the tests that it builds on.
func (u *Unit) annotate(test *Test, written *syntax.Test) {
	for _, tag := range written.Tags {
		if tag.Text == "" || strings.ContainsFunc(tag.Text, unicode.IsSpace) {
			u.errorf(tag.Pos, "a tag is one word, as in tags \"smoke\", \"uefi\"")
		}
		test.Tags = append(test.Tags, tag.Text)
	}
	for i, bug := range written.Known {
		if i > 0 || strings.TrimSpace(bug.Text) == "" {
			u.errorf(bug.Pos, "a Test names one bug, as in known \"BUG-17\"")
		}
		test.Known = bug.Text
	}
	for _, name := range written.After {
		at := slices.IndexFunc(u.Tests, func(earlier *Test) bool { return earlier.Name == name.Text })
		if at < 0 {
			u.errorf(name.Pos, "no Test above this one is called %q", name.Text)
			continue
		}
		for _, earlier := range append(slices.Clip(u.Tests[at].After), u.Tests[at]) {
			if !slices.Contains(test.After, earlier) {
				test.After = append(test.After, earlier)
			}
		}
	}
}

func (u *Unit) markMilestone(test *Test, written *syntax.Test) {
	for i, name := range written.Milestone {
		switch err := power.CheckSnapshotName(name.Text); {
		case err != nil:
			u.errorf(name.Pos, "%v", err)
		case i > 0 || written.Times != nil || written.With != nil || written.Known != nil:
			u.errorf(name.Pos, "a Test with a milestone has only one, runs once, and is no known failure")
		case slices.ContainsFunc(u.Tests, func(earlier *Test) bool { return earlier.Milestone == name.Text }):
			u.errorf(name.Pos, "an earlier Test has this milestone")
		}
		test.Milestone = name.Text
	}
}

// axisTypes are those whose values can stand in a test's name.
var axisTypes = []string{"String", "Integer", "Real", "Boolean", "Duration"}

// declareMatrix gives a test a parameter for each list of values, after that of its row.
func (u *Unit) declareMatrix(file *syntax.File, test *Test, written []*syntax.With) {
	combinations := 1
	for _, with := range written {
		if with.Values == nil {
			continue
		}
		values, t := u.axisValues(file, with.Values)
		test.Matrix = append(test.Matrix, Axis{with.Name.Text, values})
		test.Func.Params = append(test.Func.Params, &code.Param{Var: code.Var{Decl: declared(file, with.Name), Type: t}})
		if combinations*len(values) > MaxRounds {
			u.errorf(with.Name.Pos, "this takes the matrix past the limit of %d combinations", MaxRounds)
			continue
		}
		combinations *= len(values)
	}
}

func (u *Unit) axisValues(file *syntax.File, written syntax.Expr) (values []builtin.Value, t code.Type) {
	const form = `list the values here, as in ["bios", "uefi"]: one or more Strings, numbers, Booleans or Durations of one type`
	list, ok := written.(*syntax.List)
	if !ok || list.IsMap || len(list.Items) == 0 {
		u.errorf(written.Start(), form)
		return nil, invalid
	}
	b := u.newBody(&code.Func{Decl: code.Decl{Pos: list.Pos, File: file}})
	items, seen := b.values(list.Items), map[builtin.Value]bool{}
	if anyInvalid(items) {
		return nil, invalid
	}
	for _, item := range items {
		constant, ok := item.code.(*code.Const)
		switch {
		case !ok || item.t != items[0].t || !slices.Contains(axisTypes, item.t.String()):
			u.errorf(item.pos, form)
			return nil, invalid
		case seen[constant.Value]:
			u.errorf(item.pos, "this value is already in the list")
		}
		seen[constant.Value], values = true, append(values, constant.Value)
	}
	return values, items[0].t
}

func (u *Unit) distinctTests() {
	byName := map[string]*Test{}
	for i, test := range u.Tests {
		if first := u.Tests[0]; i > 0 && (test.isProgram || first.isProgram) {
			u.errorf(test.Pos, "a file holds one program or any number of Tests; see line %d", first.Pos.Line)
		} else if other := byName[test.Name]; other != nil {
			u.errorf(test.Pos, "there is already a Test called %q on line %d", test.Name, other.Pos.Line)
		}
		byName[test.Name] = test
	}
}
