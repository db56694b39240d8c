package syntax

import (
	"slices"
	"strings"
)

// File is a parsed script.
type File struct {
	Parts []Part

	Source string
	// Size is what the file counts towards MaxSize, with those that it was parsed beside.
	Size int
}

// Part is one of the things that a file is made of.
type Part interface{ part() }

func (*Import) part()        {}
func (*Class) part()         {}
func (*Routine) part()       {}
func (*Nodes) part()         {}
func (*Instantiation) part() {}
func (*Program) part()       {}
func (*Test) part()          {}
func (*Fixture) part()       {}
func (*When) part()          {}

// Import is `import "path"`.
type Import struct {
	Path Text
}

// Class is a class definition.
type Class struct {
	Pos      Pos
	Name     Name
	Parent   *Name
	Sections []*Section
}

// Section is a headed part of a class. Heading is set for a section of Fields.
type Section struct {
	Pos        Pos
	Heading    string
	Fields     []Field
	Operations []*Func
	Events     []*When
	EndPos     Pos
}

// Field is a declaration in a class or under instantiation: a *Declare or a *Define.
type Field interface{ Stmt }

// Routine is a procedure or a function.
type Routine struct {
	Pos     Pos
	Keyword string
	Func    *Func
}

// Func is the heading and body of a routine or an operation.
type Func struct {
	Pos    Pos
	Result *Type
	Name   Name
	Params []*Param
	Body   *Block
}

// Signature is the heading of a built-in.
type Signature struct {
	Result   *Type
	Receiver string
	Name     string
	Params   []*Param
}

// Param declares parameters of one type.
type Param struct {
	Names    []Name
	Type     *Type
	Variadic bool
	Default  Expr
}

// Nodes is a `nodes` section.
type Nodes struct {
	Pos    Pos
	Groups []*NodeGroup
	EndPos Pos
}

// NodeGroup names nodes, and the label by which they are picked.
type NodeGroup struct {
	Names []NodeName
	Label *Text
}

// Instantiation declares the variables of a whole file.
type Instantiation struct {
	Pos    Pos
	Fields []Field
	EndPos Pos
}

// Program is a file's only test.
type Program struct {
	Pos        Pos
	Repeatable bool
	Body       *Block
}

// Test is a named test.
type Test struct {
	Pos        Pos
	Name       Text
	Times      Expr
	With       []*With
	Tags       []Text
	Known      []Text
	After      []Text
	Milestone  []Text
	Repeatable bool
	Body       *Block
}

// With is a variable of a test, which takes each row of a table or each of some values.
type With struct {
	Name   Name
	Table  *Text
	Values Expr
}

// Fixture is a Setup or a Teardown block.
type Fixture struct {
	Pos      Pos
	Setup    *Block
	Teardown *Block
}

// Doc returns the comment on the lines directly above pos, as one paragraph.
func (f *File) Doc(pos Pos) string {
	var words []string // last first
	for rest := f.Source[:strings.LastIndexByte(f.Source[:pos.Offset], '\n')+1]; rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)-1], '\n') + 1
		text, isComment := strings.CutPrefix(strings.TrimSpace(rest[start:]), "//")
		if !isComment {
			break
		}
		line := strings.Fields(text)
		slices.Reverse(line)
		words, rest = append(words, line...), rest[:start]
	}
	slices.Reverse(words)
	return strings.Join(words, " ")
}
