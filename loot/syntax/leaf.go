package syntax

import "strconv"

// Name is a word that is not reserved.
type Name struct {
	Pos  Pos
	Text string
}

// name takes a name; what describes it, if something else is there.
func (p *parser) name(what string) Name {
	if p.Type != nameToken {
		panic(expected(what, &p.token))
	}
	name := Name{p.Pos, p.Value}
	p.advance()
	return name
}

func (p *parser) newName(what string) Name {
	if p.Type == reservedToken {
		panic(reserved(&p.token))
	}
	return p.name(what)
}

func (p *parser) anyName() Name {
	if p.Type == reservedToken {
		p.Type = nameToken
	}
	return p.name("a name")
}

// Text is a string literal's value.
type Text Name

func (p *parser) text() Text {
	if p.Type != stringToken {
		panic(expected("a string in double quotes", &p.token))
	}
	value, err := strconv.Unquote(p.Value)
	if err != nil {
		panic(Errorf(p.Pos, "this string has an escape that stands for no character"))
	}
	text := Text{p.Pos, value}
	p.advance()
	return text
}

// NodeName is a name, or a string for a node such as "bench-1".
type NodeName Name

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

// Type is a type's name, inside its Containers, the outermost first.
type Type struct {
	Pos        Pos
	Containers []Container
	Name       Name
}

// Container is `List of` or, with a Key, `Map of Key to`.
type Container struct{ Key *Name }

func (p *parser) typeName() Type {
	t := Type{Pos: p.Pos}
	for (p.word == "list" || p.word == "map") && p.peek(1).word == "of" {
		if len(t.Containers) == MaxNesting {
			panic(tooDeep(t.Pos))
		}
		t.Containers = append(t.Containers, p.container())
	}
	t.Name = p.name("a type")
	return t
}

func (p *parser) container() Container {
	isList := p.word == "list"
	p.advance()
	p.advance()
	if isList {
		return Container{}
	}
	key := p.name("the type of the keys")
	if !p.accept("to") {
		panic(Errorf(key.Pos, "a Map names the type of its keys in one word, and then that of its values: Map of String to Integer"))
	}
	return Container{&key}
}
