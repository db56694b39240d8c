package syntax

import (
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// Name is a word that is not reserved.
type Name struct {
	Pos  Pos
	Text string
}

// Parse implements participle.Parseable.
func (n *Name) Parse(lex *lexer.PeekingLexer) error {
	if lex.Peek().Type == reservedToken {
		return reserved(lex.Next())
	}
	return (*AnyName)(n).Parse(lex)
}

// name takes a name; what describes it, if something else is there.
func (p *parser) name(what string) Name {
	if p.Type != nameToken {
		panic(expected(what, &p.Token))
	}
	name := Name{p.pos(), p.Value}
	p.advance()
	return name
}

func (p *parser) newName(what string) Name {
	if p.Type == reservedToken {
		panic(reserved(&p.Token))
	}
	return p.name(what)
}

// AnyName names an operation. It may be reserved, since it can be called after a dot.
type AnyName Name

// Parse implements participle.Parseable.
func (n *AnyName) Parse(lex *lexer.PeekingLexer) error {
	if token := lex.Peek(); token.Type == nameToken || token.Type == reservedToken {
		*n = AnyName{Pos(token.Pos), lex.Next().Value}
		return nil
	}
	return participle.NextMatch
}

// Text is a string literal's value.
type Text Name

// Parse implements participle.Parseable.
func (t *Text) Parse(lex *lexer.PeekingLexer) error {
	if lex.Peek().Type != stringToken {
		return participle.NextMatch
	}
	*t = borrow(lex, (*parser).text)
	return nil
}

func (p *parser) text() Text {
	value, err := strconv.Unquote(p.Value)
	if err != nil {
		panic(Errorf(p.pos(), "this string has an escape that stands for no character"))
	}
	text := Text{p.pos(), value}
	p.advance()
	return text
}

// NodeName is a name, or a string for a node such as "bench-1".
type NodeName Name

// Parse implements participle.Parseable.
func (n *NodeName) Parse(lex *lexer.PeekingLexer) error {
	if kind := lex.Peek().Type; kind != stringToken && kind != nameToken && kind != reservedToken {
		return participle.NextMatch
	}
	*n = borrow(lex, (*parser).nodeName)
	return nil
}

func (p *parser) nodeName() NodeName {
	if p.Type == stringToken {
		return NodeName(p.text())
	}
	name := p.newName("a node's name")
	if p.word == "-" {
		panic(Errorf(name.Pos, "put a node name that has a hyphen in double quotes"))
	}
	return NodeName(name)
}

// Type is a type's name, inside Lists times `List of`.
type Type struct {
	Pos   Pos
	Lists int
	Name  Name
}

// Parse implements participle.Parseable.
func (t *Type) Parse(lex *lexer.PeekingLexer) error {
	if token := lex.Peek(); token.Type != nameToken {
		return expected("a type", token)
	}
	*t = borrow(lex, (*parser).typeName)
	return nil
}

func (p *parser) typeName() Type {
	t := Type{Pos: p.pos()}
	for p.word == "list" && p.peek(1).word == "of" {
		p.advance()
		p.advance()
		if t.Lists++; t.Lists > MaxNesting {
			panic(tooDeep(t.Pos))
		}
	}
	t.Name = p.name("a type")
	return t
}

func (t *Type) String() string { return strings.Repeat("List of ", t.Lists) + t.Name.Text }
