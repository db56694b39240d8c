package check

import (
	"strings"

	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// MaxRounds bounds `Test ... N times`.
const MaxRounds = 1_000_000

// maxOverloads bounds the routines, or the operations of a class, that share a name.
const maxOverloads = 100

// add checks files into the unit. Names are declared before any code is
// checked, so the order of the parts does not matter.
func (u *Unit) add(files ...*syntax.File) {
	u.Files = append(u.Files, files...)
	u.declareClasses(files)
	for _, file := range files {
		for _, part := range file.Parts {
			switch part := part.(type) {
			case *syntax.Routine:
				u.declareRoutine(file, part)
			case *syntax.Nodes:
				u.declareNodes(part)
			case *syntax.Program:
				u.declareProgram(file, part)
			case *syntax.Test:
				u.declareTest(file, part)
			case *syntax.Fixture:
				u.declareFixture(file, part)
			case *syntax.When:
				u.declareStanding(file, part)
			}
		}
	}
	for _, file := range files {
		for _, part := range file.Parts {
			if section, ok := part.(*syntax.Instantiation); ok {
				u.instantiate(file, section)
			}
		}
	}
	for _, file := range files {
		file.Parts = nil
	}
	for i, check := range u.pending {
		u.pending[i] = nil
		check()
	}
	u.pending, u.imported, u.chosen = nil, nil, nil
	u.distinctTests()
}

func declared(file *syntax.File, name syntax.Name) code.Decl {
	return code.Decl{Name: name.Text, Pos: name.Pos, File: file}
}

func (u *Unit) duplicate(name syntax.Name, first code.Symbol) {
	u.errorf(name.Pos, "%s is already declared at %s", name.Text, first.Declaration().Pos)
}

func newParam(decl code.Decl, t code.Type, written *syntax.Param) *code.Param {
	if written.Variadic {
		t = t.List()
	}
	return &code.Param{Var: code.Var{Decl: decl, Type: t}, Variadic: written.Variadic, Optional: written.Default != nil}
}

// declareFunc resolves a heading, and leaves the body for later.
func (u *Unit) declareFunc(file *syntax.File, written *syntax.Func, class *code.Class) *code.Func {
	f := &code.Func{Decl: declared(file, written.Name), Class: class}
	u.refer(written.Name, f)
	if written.Result != nil {
		f.Result = u.resolveType(written.Result)
	}
	var types []string
	var defaults []syntax.Expr
	for _, group := range written.Params {
		t := u.resolveType(group.Type)
		if group.Variadic && (group.Default != nil || len(group.Names) > 1) {
			u.errorf(group.Names[0].Pos, "a parameter with ... stands alone and has no default")
		}
		for _, name := range group.Names {
			param := newParam(declared(file, name), t, group)
			f.Params, defaults, types = append(f.Params, param), append(defaults, group.Default), append(types, param.Type.String())
		}
	}
	f.Key = f.Name + "(" + strings.Join(types, ", ") + ")"
	heading := file.Source[written.Pos.Offset:written.Body.Pos.Offset]
	f.Heading = strings.Join(strings.Fields(heading[:strings.LastIndexByte(heading, ')')+1]), " ")
	u.pending = append(u.pending, func() { u.newBody(f).function(defaults, written.Body) })
	return f
}

func (u *Unit) declareRoutine(file *syntax.File, written *syntax.Routine) {
	f := u.declareFunc(file, written.Func, nil)
	switch isFunction := strings.EqualFold(written.Keyword, "function"); {
	case syntax.Reserved(f.Name):
		u.errorf(f.Pos, "%s is a reserved word, and cannot be a name", f.Name)
	case isFunction && f.Result == nothing:
		u.errorf(f.Pos, "a function names the type of its result first: function Integer %s(...)", f.Name)
		f.Result = invalid
	case !isFunction && f.Result != nothing:
		u.errorf(written.Pos, "a procedure has no result; write function")
	}
	if u.redeclares || u.joins(f, u.writtenRoutines(f.Name)) {
		u.Routines, u.routines[f.Name] = append(u.Routines, f), append(u.routines[f.Name], f)
	}
}

// joins reports whether f can share its name with others, and otherwise why not.
func (u *Unit) joins(f *code.Func, others []*code.Func) bool {
	for _, other := range others {
		if other.Key == f.Key {
			u.duplicate(syntax.Name{Pos: f.Pos, Text: f.Name}, other)
			return false
		}
	}
	if len(others) >= maxOverloads {
		u.errorf(f.Pos, "%s has more forms than the limit of %d", f.Name, maxOverloads)
	}
	return len(others) < maxOverloads
}

func (u *Unit) declareNodes(section *syntax.Nodes) {
	for _, group := range section.Groups {
		for _, name := range group.Names {
			node := Node{Name: name.Text, Pos: name.Pos}
			if group.Label != nil {
				node.Label = group.Label.Text
			}
			u.Nodes = append(u.Nodes, node)
		}
	}
}

func (u *Unit) instantiate(file *syntax.File, section *syntax.Instantiation) {
	f := &code.Func{Decl: code.Decl{Name: "instantiation", Pos: section.Pos, File: file}}
	b := u.newBody(f)
	b.toplevel = true
	for _, field := range section.Fields {
		f.Body = b.statement(f.Body, field)
	}
	u.Instantiation = append(u.Instantiation, f)
}

// entry declares code that the runner calls.
func (u *Unit) entry(file *syntax.File, name string, pos syntax.Pos, block *syntax.Block) *code.Func {
	f := &code.Func{Decl: code.Decl{Name: name, Pos: pos, File: file}}
	u.pending = append(u.pending, func() { u.newBody(f).function(make([]syntax.Expr, len(f.Params)), block) })
	return f
}

func (u *Unit) declareFixture(file *syntax.File, written *syntax.Fixture) {
	name, slot, block := "Setup", &u.Setup, written.Setup
	if written.Teardown != nil {
		name, slot, block = "Teardown", &u.Teardown, written.Teardown
	}
	if *slot != nil {
		u.duplicate(syntax.Name{Pos: written.Pos, Text: name}, *slot)
	}
	*slot = u.entry(file, name, written.Pos, block)
}

func (u *Unit) declareStanding(file *syntax.File, written *syntax.When) {
	if u.Standing == nil {
		u.Standing = &code.Func{Decl: code.Decl{Name: "When", Pos: written.Pos, File: file}}
		u.Bodies = append(u.Bodies, u.Standing)
	}
	u.pending = append(u.pending, func() { u.Standing.Body = u.bodyOf(u.Standing).statement(u.Standing.Body, written) })
}
