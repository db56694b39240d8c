package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/library"
	"github.com/lootrig/lootrig/loot/syntax"
)

// Cursor is written in a name to ask what could stand there: see Unit.Completions.
const Cursor = "ǁ"

// Unit is one checked file, or the class library.
type Unit struct {
	Path string
	// Files have no Parts: their trees are let go as they are checked.
	Files []*syntax.File
	// Imports holds each unit that this one imports, directly or not, after those that it imports itself.
	Imports []*Unit
	// Links are the unit's own import lines.
	Links  []Link
	Errors Errors
	// unread means that the file or an import could not be parsed, so nothing was checked.
	unread bool
	// redeclares lets a name hide an imported one, as at the prompt.
	redeclares bool

	Classes  []*code.Class
	Routines []*code.Func
	Globals  []*code.Var
	// Instantiation gives the Globals their values.
	Instantiation   []*code.Func
	Nodes           []Node
	Tests           []*Test
	Setup, Teardown *code.Func
	// Standing holds only the When statements of the top level, and may be nil.
	Standing *code.Func
	// Bodies lists all the code in the unit.
	Bodies []*code.Func
	// Echo is set for a prompt's input that ends with an expression.
	Echo *Echo

	// Refs has every declaration and use of a name, if the Loader's KeepRefs is set.
	Refs     []Ref
	keepRefs bool
	// tokens is what its loader holds, while the unit is checked.
	tokens int
	// hinted counts the names that have been searched for a hint.
	hinted int
	// Completions is what could stand in place of the name that holds Cursor.
	Completions []code.Symbol

	// A class, a routine and a variable may share a name.
	classes  map[string]*code.Class
	routines map[string][]*code.Func
	globals  map[string]*code.Var
	// imported remembers what names stand for in the Imports.
	imported map[string]meanings
	chosen   map[operation][]*code.Func
	// pending checks the bodies, once all that they can name is declared.
	pending []func()
}

// Link is a string in the source, and the file that it names.
type Link struct {
	Text syntax.Text
	Path string
}

// Ref is a name in the unit's file, and what it stands for. It is small, as a file can have millions.
type Ref struct {
	Symbol               code.Symbol
	Offset, Line, Length int32
}

// Pos returns the place of one of the unit's Refs, without its column.
func (u *Unit) Pos(ref Ref) syntax.Pos {
	return syntax.Pos{Filename: u.Path, Offset: int(ref.Offset), Line: int(ref.Line)}
}

// Declares reports whether one of the unit's Refs is the declaration of its symbol.
func (u *Unit) Declares(ref Ref) bool {
	declared := ref.Symbol.Declaration().Pos
	return declared.Filename == u.Path && declared.Offset == int(ref.Offset)
}

func newUnit(path string) *Unit {
	return &Unit{
		Path:    path,
		classes: map[string]*code.Class{}, routines: map[string][]*code.Func{},
		globals: map[string]*code.Var{},
	}
}

func (u *Unit) refer(name syntax.Name, symbol code.Symbol) {
	if u.keepRefs {
		u.Refs = append(u.Refs, Ref{symbol, int32(name.Pos.Offset), int32(name.Pos.Line), int32(len(name.Text))})
	}
}

// written yields the unit and its imports: all that the script's authors wrote.
func (u *Unit) written(yield func(*Unit) bool) {
	if !yield(u) {
		return
	}
	for _, imported := range slices.Backward(u.Imports) {
		if !yield(imported) {
			return
		}
	}
}

// visible yields the class library too, which is loaded only if the search gets that far.
func (u *Unit) visible(yield func(*Unit) bool) {
	for unit := range u.written {
		if !yield(unit) {
			return
		}
	}
	if u.Path != library.Folder {
		yield(Library())
	}
}

// meanings is what one name stands for.
type meanings struct {
	class    *code.Class
	routines []*code.Func
	global   *code.Var
}

func (u *Unit) inImports(name string) meanings {
	found, known := u.imported[name]
	if known || len(u.Imports) == 0 {
		return found
	}
	for _, unit := range slices.Backward(u.Imports) {
		found = meanings{cmp.Or(found.class, unit.classes[name]), append(found.routines, unit.routines[name]...), cmp.Or(found.global, unit.globals[name])}
	}
	if u.imported == nil {
		u.imported = map[string]meanings{}
	}
	u.imported[name] = found
	return found
}

func (u *Unit) writtenClass(name string) *code.Class {
	return cmp.Or(u.classes[name], u.inImports(name).class)
}

func (u *Unit) writtenRoutines(name string) []*code.Func {
	return append(slices.Clip(u.routines[name]), u.inImports(name).routines...)
}

func (u *Unit) global(name string) *code.Var {
	return cmp.Or(u.globals[name], u.inImports(name).global)
}

func (u *Unit) class(name string) *code.Class {
	if name == code.Object.Name {
		return code.Object
	}
	if class := u.writtenClass(name); class != nil || u.Path == library.Folder {
		return class
	}
	return Library().classes[name]
}

func (u *Unit) resolveType(written *syntax.Type) code.Type {
	t := u.namedType(written.Name)
	for _, container := range written.Containers {
		if key := container.Key; key != nil && (u.namedType(*key) == invalid || !u.canBeKey(key.Pos, key.Text)) {
			t = invalid
		}
	}
	if t == invalid {
		return invalid
	}
	return contained(t, written)
}

func (u *Unit) namedType(name syntax.Name) code.Type {
	if class := u.class(name.Text); class != nil {
		u.refer(name, class)
		return class.Type()
	}
	if decl := typeDecls[name.Text]; decl != nil {
		u.refer(name, decl)
		return code.Type{Name: name.Text}
	}
	if name.Text == "List" {
		u.errorf(name.Pos, "say what the list holds, as in List of String")
		return invalid
	}
	if name.Text == "Map" {
		u.errorf(name.Pos, "say what the map holds, as in Map of String to Integer")
		return invalid
	}
	u.unknown(name, "there is no type called "+name.Text, func() []code.Symbol {
		return appendSymbols(u.classSymbols(), slices.Collect(maps.Values(typeDecls)))
	})
	return invalid
}

func (u *Unit) resolveClass(name syntax.Name) *code.Class {
	class := u.class(name.Text)
	if class == nil {
		u.unknown(name, "there is no class called "+name.Text, u.classSymbols)
		return nil
	}
	u.refer(name, class)
	return class
}

func (u *Unit) classSymbols() (symbols []code.Symbol) {
	for unit := range u.visible {
		symbols = appendSymbols(symbols, unit.Classes)
	}
	return symbols
}

// symbols lists the names that can start an expression anywhere in the unit.
func (u *Unit) symbols() []code.Symbol {
	symbols := append(u.classSymbols(), builtinSymbols("")...)
	for unit := range u.visible {
		symbols = appendSymbols(appendSymbols(symbols, unit.Routines), unit.Globals)
	}
	return appendSymbols(symbols, slices.Collect(maps.Values(deviceDecls)))
}

func builtinSymbols(receiver string) (symbols []code.Symbol) {
	funcs := builtins()[receiver]
	for _, name := range slices.Sorted(maps.Keys(funcs)) {
		if funcs[name][0].Builtin.Operator == "" {
			symbols = appendSymbols(symbols, funcs[name])
		}
	}
	return symbols
}

func appendSymbols[S code.Symbol](symbols []code.Symbol, more []S) []code.Symbol {
	for _, symbol := range more {
		symbols = append(symbols, symbol)
	}
	return symbols
}
