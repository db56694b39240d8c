package check

import (
	"slices"

	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// body checks the code of one function.
type body struct {
	*Unit
	f *code.Func
	// toplevel makes the variables of the outermost block the file's.
	toplevel bool
	// lasting keeps the handlers of the outermost block armed beyond it.
	lasting bool
	// locals holds each name's declarations, innermost last; blocks holds each open block's names.
	locals map[string][]local
	blocks [][]string
	around
	// grouped holds the nodes of the latest group of OnNode blocks.
	grouped    map[string]syntax.Pos
	callsSuper bool
}

type local struct {
	*code.Var
	depth int
}

// around is what encloses the statement being checked.
type around struct {
	effects *code.Effects
	// broken is nil outside a loop, and is set by a break.
	broken           *bool
	inHandler, inArm bool
	// inLoop is set within a loop, even across an OnNode.
	inLoop bool
	// firstSlot is that of a handler's first variable; those below it are outside the handler.
	firstSlot int
}

func (u *Unit) newBody(f *code.Func) *body {
	u.Bodies = append(u.Bodies, f)
	return u.bodyOf(f)
}

func (u *Unit) bodyOf(f *code.Func) *body {
	return &body{Unit: u, f: f, locals: map[string][]local{}, blocks: make([][]string, 1), around: around{effects: &f.Effects}}
}

func (b *body) function(defaults []syntax.Expr, block *syntax.Block) {
	f := b.f
	for i, param := range f.Params {
		if defaults[i] != nil {
			param.Default = b.as(defaults[i], param.Type, param.Name)
		}
		b.bind(&param.Var)
	}
	f.Body = b.statements(block)
	if f.Constructor && !b.callsSuper {
		b.constructParent()
	}
	if f.Result != nothing && f.Result != invalid && !ends(f.Body) {
		b.errorf(block.EndPos, "%s can reach its end without returning %s", f.Name, article(f.Result))
	}
}

// constructParent starts a constructor with that of the nearest ancestor which needs no arguments.
func (b *body) constructParent() {
	for class := range b.f.Class.Parent.Lineage {
		if fit := b.choose(class.Constructors, nothing, nil); fit != nil {
			call := b.emit(b.f.Pos, fit, code.Self{})
			b.f.Body = slices.Insert(b.f.Body, 0, code.Stmt(&code.Eval{At: syntax.At{Pos: b.f.Pos}, X: call}))
			return
		}
	}
}

func (b *body) open() { b.blocks = append(b.blocks, nil) }

func (b *body) close() {
	for _, name := range b.blocks[len(b.blocks)-1] {
		b.locals[name] = b.locals[name][:len(b.locals[name])-1]
	}
	b.blocks = b.blocks[:len(b.blocks)-1]
}

// temporary returns a variable that the script cannot name.
func (b *body) temporary(t code.Type) *code.Var {
	b.f.Slots++
	return &code.Var{Type: t, Slot: b.f.Slots - 1}
}

func (b *body) declare(name syntax.Name, t code.Type) *code.Var {
	v := &code.Var{Decl: declared(b.f.File, name), Type: t}
	if !b.toplevel || len(b.blocks) > 1 {
		b.bind(v)
		return v
	}
	if other := b.global(v.Name); other != nil && !b.redeclares {
		b.duplicate(name, other)
	}
	v.Storage = code.Global
	b.refer(name, v)
	b.Globals, b.globals[v.Name] = append(b.Globals, v), v
	return v
}

// bind gives a local its slot, and its name in the innermost block.
func (b *body) bind(v *code.Var) {
	name, depth := syntax.Name{Pos: v.Pos, Text: v.Name}, len(b.blocks)-1
	if others := b.locals[v.Name]; len(others) > 0 && others[len(others)-1].depth == depth {
		b.errorf(v.Pos, "%s is already declared on line %d; assign to it with =", v.Name, others[len(others)-1].Pos.Line)
	}
	v.Slot = b.temporary(v.Type).Slot
	if v.File != nil {
		b.refer(name, v)
	}
	b.locals[v.Name], b.blocks[depth] = append(b.locals[v.Name], local{v, depth}), append(b.blocks[depth], v.Name)
}

// variable finds a local, a field of the running operation's object, or a variable of the file.
func (b *body) variable(name string) (v *code.Var, of code.Expr) {
	if found := b.locals[name]; len(found) > 0 {
		return found[len(found)-1].Var, nil
	}
	if field := b.f.Class.Field(name); field != nil {
		return field, code.Self{}
	}
	return b.global(name), nil
}

func (b *body) symbols() []code.Symbol {
	var symbols []code.Symbol
	for _, found := range b.locals {
		if len(found) > 0 {
			symbols = append(symbols, found[len(found)-1].Var)
		}
	}
	return slices.Concat(symbols, memberSymbols(b.f.Class), b.Unit.symbols())
}

// ends reports whether control never passes the end of a block.
func ends(block code.Block) bool { return slices.ContainsFunc(block, stops) }

func stops(stmt code.Stmt) bool {
	switch stmt := stmt.(type) {
	case *code.Jump:
		return true
	case *code.Eval:
		call, ok := stmt.X.(*code.Call)
		return ok && call.Func.Builtin != nil && call.Func.Builtin.Stops
	case *code.If:
		return ends(stmt.Else) && !slices.ContainsFunc(stmt.Branches, func(branch code.Branch) bool { return !ends(branch.Body) })
	case *code.Try:
		return ends(stmt.Body) && ends(stmt.Catch)
	case *code.Within:
		return ends(stmt.Body)
	case *code.Loop:
		return stmt.Endless
	}
	return false
}
