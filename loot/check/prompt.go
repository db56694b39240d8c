package check

import (
	"path/filepath"
	"slices"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// PromptFile is the file name of what is typed at a prompt.
const PromptFile = "input"

// Prompt is what an input builds on. The zero value suits the first one.
type Prompt struct {
	// Before has what was declared earlier.
	Before *Program
	// Dir is the folder in which imports and patterns are found.
	Dir string
	// Given are further variables, whose values the caller supplies.
	Given []*code.Var
	// Lasting keeps a When at the top level armed after the input, as in Setup.
	Lasting bool
	// Event lets the input end with an event, which is then its value.
	Event bool
}

// Echo describes the expression with which an input ends.
type Echo struct {
	// Type is zero if it gives no value.
	Type code.Type
	// Event means that it is an event. Type is then that of a handler's Event.
	Event bool
	// Action means that it calls something for its effect, and so may stand as a statement in any script.
	Action bool
	// Question means that all it does is to answer.
	Question bool
}

// Continue checks what was typed at a prompt. Its statements become the program's last instantiation,
// which returns a List of the value of an expression at its end. Names may be declared again.
func (l *Loader) Continue(prompt Prompt, source string) (*Program, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	path := filepath.Join(prompt.Dir, PromptFile)
	block, file, err := syntax.ParseInput(path, source)
	if err != nil {
		return nil, err
	}
	unit := newUnit(path)
	unit.redeclares, unit.keepRefs = true, l.KeepRefs
	if before := prompt.Before; before != nil {
		unit.Imports = append(slices.Clip(before.Imports), before.Unit)
	}
	for _, given := range prompt.Given {
		unit.globals[given.Name] = given
	}
	if l.add(unit, file); !unit.unread {
		unit.prompted(file, block, prompt)
	}
	for _, given := range prompt.Given {
		delete(unit.globals, given.Name)
	}
	if len(unit.Tests) > 0 || unit.Setup != nil || unit.Teardown != nil || unit.Standing != nil {
		unit.errorf(block.EndPos, "type the statements themselves here; tests are for loot run")
	}
	program, mistakes := link(unit, &l.Files)
	if len(mistakes) > 0 {
		return program, mistakes.Sorted()
	}
	return program, nil
}

func (u *Unit) prompted(file *syntax.File, block *syntax.Block, prompt Prompt) {
	f := &code.Func{Decl: code.Decl{Name: PromptFile, Pos: block.Pos, File: file}}
	b := u.newBody(f)
	b.toplevel, b.lasting = true, prompt.Lasting
	for i, stmt := range block.Stmts {
		if eval, ok := stmt.(*syntax.Eval); ok && i == len(block.Stmts)-1 {
			f.Body = append(f.Body, b.echo(eval, prompt.Event))
		} else {
			f.Body = b.statement(f.Body, stmt)
		}
	}
	b.refuseIdleHandlers(f.Body)
	// Last, so that no other section runs after it and replaces its value.
	u.Instantiation = append(u.Instantiation, f)
}

// echo returns an expression's value.
func (b *body) echo(eval *syntax.Eval, mayBeEvent bool) code.Stmt {
	earlier := len(b.effects.Calls)
	x := b.expr(eval.X)
	if x.t == nothing {
		b.Echo = &Echo{Action: true}
		return &code.Eval{At: eval.At, X: x.code}
	}
	if !mayBeEvent || !x.event() {
		x = b.value(x)
	}
	acts := func(call *code.Call) bool {
		if f := call.Func.Builtin; f != nil {
			return f.Effect != builtin.Answers
		}
		return call.Func.Result == instant && InLibrary(call.Func.Pos)
	}
	mayAct := func(call *code.Call) bool {
		return acts(call) || call.Func.Builtin == nil && (!call.Func.Constructor || !InLibrary(call.Func.Pos))
	}
	call, isCall := x.code.(*code.Call)
	b.Echo = &Echo{Type: x.t, Event: x.event(), Action: isCall && acts(call), Question: !slices.ContainsFunc(b.effects.Calls[earlier:], mayAct)}
	return &code.Jump{At: eval.At, Exit: code.Return, Value: &code.MakeList{Items: []code.Expr{x.code}}}
}

// OnlyMoment reports whether the value is only the moment at which something was done, which is not worth showing.
func (e *Echo) OnlyMoment() bool { return e.Action && e.Type == instant }

// Callable lists what a call of a name may mean: the members of a type or of a device, or
// for the zero Type the routines and constructors. A class that has no constructor gets one that takes nothing.
func (u *Unit) Callable(on code.Type, name string) []*code.Func {
	switch {
	case on.IsList():
		return builtins()["List"][name]
	case on.IsMap():
		return builtins()["Map"][name]
	case on.Class != nil && on.Class.Overloads(name) == nil && conversion(on, pattern) != nil:
		return builtins()[pattern.Name][name]
	case on.Class != nil:
		return on.Class.Overloads(name)
	case on != nothing:
		return builtins()[on.Name][name]
	}
	all := append(u.writtenRoutines(name), builtins()[""][name]...)
	if class := u.writtenClass(name); class == nil && len(all) > 0 {
		return all
	}
	class := u.class(name)
	if class == nil {
		return Library().routines[name]
	}
	var makers []*code.Func
	for _, maker := range class.Makers() {
		makers = append(makers, &code.Func{Decl: maker.Decl, Heading: maker.Heading, Params: maker.Params, Result: class.Type()})
	}
	if makers == nil {
		return []*code.Func{{Decl: class.Decl, Heading: name + "()", Result: class.Type()}}
	}
	return makers
}

// HasDeclarations reports whether the unit has anything that a later input could name, or imports a file.
func (u *Unit) HasDeclarations() bool {
	return len(u.Globals)+len(u.Classes)+len(u.Routines)+len(u.Links) > 0
}

// Global returns the variable of a name, or nil.
func (u *Unit) Global(name string) *code.Var { return u.global(name) }
