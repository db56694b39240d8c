// Package catalog is the object database, read from plain files: a project's
// classes, routines and patterns, and who uses each.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

// The kinds of entry.
const (
	Class   = "class"
	Routine = "routine"
	Pattern = "pattern"
)

// The states of an entry.
const (
	Used    = "used"
	Unused  = "unused"
	Missing = "to capture"
	// Unnamed is a pattern that no script names, in reach of one that computes names.
	Unnamed = "perhaps unused"
	// Standard is a class of the class library.
	Standard = "library"
)

// Entry is a class, a routine or a pattern's picture.
type Entry struct {
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	State string `json:"state"`
	// Place is a picture's path, or the file and line of a declaration.
	Place string `json:"place"`
	Doc   string `json:"doc,omitempty"`
	// Ancestors start with the parent. Gadgets includes menus, and both lists include what is inherited.
	Ancestors  []string `json:"ancestors,omitempty"`
	Gadgets    []string `json:"gadgets,omitempty"`
	Operations []string `json:"operations,omitempty"`
	// UsedBy has a file and line for each use.
	UsedBy []string `json:"used_by"`

	// holds has the name of each gadget, its class and that one's ancestors.
	holds []string
}

// Read catalogs the scripts and pattern folders among and below paths, with
// what those scripts import. It refuses a project with mistakes, in which
// something in use could pass for unused.
func Read(paths []string, withLibrary bool) ([]Entry, error) {
	scripts, err := project.Scripts(paths...)
	if err != nil {
		return nil, err
	}
	loader := check.Loader{KeepRefs: true}
	var programs []*check.Program
	var units []*check.Unit
	var mistakes check.Errors
	seen := map[*check.Unit]bool{}
	for _, script := range scripts {
		program, err := loader.Load(script)
		if program == nil {
			return nil, err
		}
		found, _ := errors.AsType[check.Errors](err)
		programs, mistakes = append(programs, program), append(mistakes, found...)
		for _, unit := range append(slices.Clip(program.Imports), program.Unit) {
			if !seen[unit] {
				seen[unit], units = true, append(units, unit)
			}
		}
	}
	if len(mistakes) > 0 {
		return nil, mistakes.Sorted()
	}
	pictures, err := pictures(paths, programs, &loader.Files)
	entries := append(declarations(units, withLibrary), pictures...)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Place, b.Place))
	})
	return entries, err
}

func place(pos syntax.Pos) string { return fmt.Sprintf("%s:%d", pos.Filename, pos.Line) }

func places(uses []syntax.Pos) []string {
	slices.SortFunc(uses, func(a, b syntax.Pos) int { return cmp.Or(cmp.Compare(a.Filename, b.Filename), a.Offset-b.Offset) })
	shown := []string{}
	for _, use := range uses {
		shown = append(shown, place(use))
	}
	return slices.Compact(shown)
}

func declarations(units []*check.Unit, withLibrary bool) (entries []Entry) {
	uses := map[code.Symbol][]syntax.Pos{}
	for _, unit := range units {
		for _, ref := range unit.Refs {
			if _, variable := ref.Symbol.(*code.Var); !variable && !unit.Declares(ref) {
				uses[ref.Symbol] = append(uses[ref.Symbol], unit.Pos(ref))
			}
		}
	}
	if withLibrary {
		units = append(units, check.Library())
	}
	entry := func(kind string, symbol code.Symbol) Entry {
		decl := symbol.Declaration()
		e := Entry{Kind: kind, Name: decl.Name, State: Used, Place: place(decl.Pos), Doc: decl.Doc(), UsedBy: places(uses[symbol])}
		if check.InLibrary(decl.Pos) {
			e.State = Standard
		} else if len(e.UsedBy) == 0 {
			e.State = Unused
		}
		return e
	}
	for _, unit := range units {
		for _, class := range unit.Classes {
			entries = append(entries, describe(entry(Class, class), class))
		}
		for _, routine := range unit.Routines {
			e := entry(Routine, routine)
			e.Operations = []string{routine.Heading}
			entries = append(entries, e)
		}
	}
	return entries
}

func describe(e Entry, class *code.Class) Entry {
	for _, constructor := range class.Makers() {
		e.Operations = append(e.Operations, constructor.Heading)
	}
	for ancestor := range class.Lineage {
		if ancestor != class && ancestor != code.Object {
			e.Ancestors = append(e.Ancestors, ancestor.Name)
		}
		for _, operation := range ancestor.Operations {
			if class.Operation(operation.Key) == operation {
				e.Operations = append(e.Operations, operation.Heading)
			}
		}
		for _, field := range ancestor.Fields {
			if field.Storage != code.Part {
				continue
			}
			e.Gadgets, e.holds = append(e.Gadgets, field.String()), append(e.holds, holding(field)...)
		}
	}
	return e
}

// holding returns the words by which a gadget is searched for, each once.
func holding(field *code.Var) []string {
	words := []string{strings.ToLower(field.Name), strings.ToLower(field.Type.Name)}
	for class := range field.Type.Class.Lineage {
		words = append(words, strings.ToLower(class.Name))
	}
	slices.Sort(words)
	return slices.Compact(words)
}
