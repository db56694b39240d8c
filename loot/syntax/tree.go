package syntax

import (
	"slices"
	"strings"
)

// File is a parsed script.
type File struct {
	Parts []Part `parser:"End? ( @@ End? )*"`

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
	Path Text `parser:"'import' @@"`
}

// Class is a class definition.
type Class struct {
	Pos      Pos
	Name     Name       `parser:"'class' @@"`
	Parent   *Name      `parser:"( 'specialization' @@ )? End?"`
	Sections []*Section `parser:"@@* 'end'"`
}

// Section is a headed part of a class. Heading is set for a section of Fields.
type Section struct {
	Pos        Pos
	Heading    string  `parser:"(   @( 'gadgets' | 'menus' | 'attributes' ) ':' End?"`
	Fields     []Field `parser:"    ( @@ End? )*"`
	Operations []*Func `parser:"  | 'operations' ':' End? ( (?! 'end' (?! '(' ) ) (?! Name ':' ) (?= Name | Reserved ) @@ End? )*"`
	Events     []*When `parser:"  | 'events' ':' End? ( @@ End? )* )"`
	EndPos     Pos
}

// Field is a declaration in a class or under instantiation: a *Declare or a *Define.
type Field interface{ Stmt }

// Routine is a procedure or a function.
type Routine struct {
	Pos     Pos
	Keyword string `parser:"@( 'procedure' | 'function' )"`
	Func    *Func  `parser:"@@"`
}

// Func is the heading and body of a routine or an operation.
type Func struct {
	Pos    Pos
	Result *Type    `parser:"( (?! ( Name | Reserved ) '(' ) @@ )?"`
	Name   AnyName  `parser:"@@"`
	Params []*Param `parser:"'(' ( @@ ( ',' @@? )* )? ')' End?"`
	Body   *Block   `parser:"'{' @@ '}'"`
}

// Signature is the heading of a built-in.
type Signature struct {
	Result   *Type    `parser:"( (?! Name ( '(' | '.' ) ) @@ )?"`
	Receiver string   `parser:"( (?= Name '.' ) @Name '.' )?"`
	Name     string   `parser:"@( Name | Reserved )"`
	Params   []*Param `parser:"'(' ( @@ ( ',' @@ )* )? ')'"`
}

// Param declares parameters of one type.
type Param struct {
	Names    []Name `parser:"@@ ( ',' @@ )* ':'"`
	Type     *Type  `parser:"@@"`
	Variadic bool   `parser:"@'...'?"`
	Default  Expr   `parser:"( '=' @@ )?"`
}

// Nodes is a `nodes` section.
type Nodes struct {
	Pos    Pos
	Groups []*NodeGroup `parser:"'nodes' End? @@ End? ( (?! 'import' | 'class' | 'procedure' | 'function' | 'nodes' | 'instantiation' | 'program' | 'test' | 'setup' | 'teardown' | 'when' ) @@ End? )*"`
	EndPos Pos
}

// NodeGroup names nodes, and the label by which they are picked.
type NodeGroup struct {
	Names []NodeName `parser:"@@ ( ',' @@ )*"`
	Label *Text      `parser:"( ':' @@ )?"`
}

// Instantiation declares the variables of a whole file.
type Instantiation struct {
	Pos    Pos
	Fields []Field `parser:"'instantiation' End? ( @@ End? )*"`
	EndPos Pos
}

// Program is a file's only test.
type Program struct {
	Pos        Pos
	Repeatable bool   `parser:"'program' @'repeatable'?"`
	Body       *Block `parser:"@@"`
}

// Test is a named test.
type Test struct {
	Pos        Pos
	Name       Text    `parser:"'test' @@"`
	Times      Expr    `parser:"(   (?= Number ) @@ 'times'"`
	With       []*With `parser:"  | 'with' @@ ( ',' @@ )*"`
	Tags       []Text  `parser:"  | 'tags' @@ ( ',' @@ )*"`
	Known      []Text  `parser:"  | 'known' @@"`
	After      []Text  `parser:"  | 'after' @@ ( ',' @@ )*"`
	Milestone  []Text  `parser:"  | 'milestone' @@"`
	Repeatable bool    `parser:"  | @'repeatable' )*"`
	Body       *Block  `parser:"End? 'do' @@ 'endtest'"`
}

// With is a variable of a test, which takes each row of a table or each of some values.
type With struct {
	Name   Name  `parser:"@@"`
	Table  *Text `parser:"(   'from' @@"`
	Values Expr  `parser:"  | 'in' @@ )"`
}

// Fixture is a Setup or a Teardown block.
type Fixture struct {
	Pos      Pos
	Setup    *Block `parser:"  'setup' End? 'do' @@ 'endsetup'"`
	Teardown *Block `parser:"| 'teardown' End? 'do' @@ 'endteardown'"`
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
