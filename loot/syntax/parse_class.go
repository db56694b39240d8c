package syntax

func (p *parser) class(pos Pos) *Class {
	class := &Class{Pos: pos, Name: p.newName("a name")}
	if p.accept("specialization") {
		class.Parent = new(p.newName("a name"))
	}
	for p.skipEnd(); p.isHeading(); {
		class.Sections = append(class.Sections, p.section())
	}
	p.expect("end")
	return class
}

func (p *parser) isHeading() bool {
	switch p.word {
	case "gadgets", "menus", "attributes", "operations", "events":
		return true
	}
	return false
}

func (p *parser) section() *Section {
	section, heading := &Section{Pos: p.Pos}, p.token
	p.advance()
	p.expect(":")
	switch heading.word {
	case "operations":
		for p.skipEnd(); p.startsOperation(); p.skipEnd() {
			section.Operations = append(section.Operations, p.function())
		}
	case "events":
		for p.skipEnd(); p.word == "when"; p.skipEnd() {
			section.Events = append(section.Events, p.handler())
		}
	default:
		section.Heading, section.Fields = heading.Value, p.fields()
	}
	section.EndPos = p.Pos
	return section
}

// startsOperation tells an operation from the next heading, and from the end of the class.
func (p *parser) startsOperation() bool {
	if !p.isWord() {
		return false
	}
	next := p.peek(1).word
	return (p.word != "end" || next == "(") && (p.Type == reservedToken || next != ":")
}

// fields parses the declarations in a class or under instantiation.
func (p *parser) fields() (fields []Field) {
	for p.skipEnd(); p.startsField(); p.skipEnd() {
		p.started = p.taken
		fields = append(fields, p.field())
	}
	return fields
}

func (p *parser) startsField() bool {
	next := p.peek(1)
	if p.Type == reservedToken && next.Type == markToken {
		panic(reserved(&p.token))
	}
	return p.Type == nameToken && next.Type == markToken && (next.word != ":" || !p.isHeading() || p.declaresType())
}

// declaresType tells the variable of `events: Integer` from the heading `Events:`.
func (p *parser) declaresType() bool {
	n := 2
	for (p.peek(n).word == "list" || p.peek(n).word == "map") && p.peek(n+1).word == "of" {
		if p.peek(n).word == "map" {
			n += 2 // the key's type, and `to`
		}
		n += 2
	}
	return p.peek(n).Type == nameToken && p.peek(n).word != "end" && (p.peek(n+1).Type == endToken || p.peek(n+1).word == "=")
}

func (p *parser) field() Field {
	stmt := p.simple()
	switch stmt.(type) {
	case *Declare, *Define:
		if !p.endsStatement() && p.word != "end" && !p.isHeading() {
			panic(unended(stmt, &p.token))
		}
		return stmt
	}
	panic(Errorf(stmt.Start(), "expected a declaration, such as name: Type"))
}

// function parses a routine after its keyword, or an operation. Its name may be reserved, since it can be called after a dot.
func (p *parser) function() *Func {
	f := &Func{Pos: p.Pos}
	if p.Type == nameToken && p.peek(1).word != "(" {
		f.Result = new(p.typeName())
	}
	f.Name, f.Params = p.anyName(), p.parameters()
	f.Body = p.bodyBetween("{", "}")
	return f
}

func (p *parser) signature() *Signature {
	s := &Signature{}
	if next := p.peek(1).word; next != "(" && next != "." {
		s.Result = new(p.typeName())
	}
	if p.peek(1).word == "." {
		s.Receiver = p.name("a name").Text
		p.advance()
	}
	s.Name, s.Params = p.anyName().Text, p.parameters()
	if !p.atEOF() {
		panic(expected("the end of the signature", &p.token))
	}
	return s
}

func (p *parser) parameters() (params []*Param) {
	p.expect("(")
	for more := true; more && p.isWord(); more = p.accept(",") {
		param := &Param{Names: commas(p, func() Name { return p.newName("a name") })}
		p.expect(":")
		param.Type, param.Variadic, param.Default = new(p.typeName()), p.accept("..."), p.optional("=")
		params = append(params, param)
	}
	p.expect(")")
	return params
}
