package syntax

// file parses the parts of a file, up to its end.
func (p *parser) file() *File {
	file := &File{}
	p.outside = true
	for p.skipEnd(); !p.atEOF(); p.skipEnd() {
		p.started = p.taken
		file.Parts = append(file.Parts, p.part())
	}
	return file
}

func (p *parser) part() Part {
	pos := p.Pos
	switch keyword := p.Value; {
	case p.accept("import"):
		return &Import{p.text()}
	case p.accept("class"):
		return p.class(pos)
	case p.accept("procedure") || p.accept("function"):
		return &Routine{pos, keyword, p.function()}
	case p.accept("nodes"):
		return p.nodes(pos)
	case p.accept("instantiation"):
		return &Instantiation{pos, p.fields(), p.Pos}
	case p.accept("program"):
		return &Program{pos, p.accept("repeatable"), p.body()}
	case p.accept("test"):
		return p.test(pos)
	case p.accept("setup"):
		return &Fixture{Pos: pos, Setup: p.bodyBetween("do", "endsetup")}
	case p.accept("teardown"):
		return &Fixture{Pos: pos, Teardown: p.bodyBetween("do", "endteardown")}
	case p.word == "when":
		return p.handler()
	}
	panic(misplaced(&p.token))
}

// body parses the statements of a routine, a handler or a test.
func (p *parser) body() *Block {
	p.outside, p.started = false, p.taken
	block := p.block()
	p.outside = true
	return block
}

// bodyBetween takes a body with the words around it. The first may start a line of its own.
func (p *parser) bodyBetween(opening, closing string) *Block {
	p.skipEnd()
	p.expect(opening)
	block := p.body()
	p.expect(closing)
	return block
}

// handler parses a When under a class's Events, or at the top level of a file.
func (p *parser) handler() *When {
	at := At{p.Pos}
	p.advance()
	return &When{at, p.accept("once"), p.expression(), p.bodyBetween("do", "endwhen")}
}

func (p *parser) test(pos Pos) *Test {
	test := &Test{Pos: pos, Name: p.text()}
	for {
		switch {
		case p.Type == numberToken:
			test.Times = p.expression()
			p.expect("times")
		case p.accept("with"):
			test.With = append(test.With, commas(p, p.with)...)
		case p.accept("tags"):
			test.Tags = append(test.Tags, commas(p, p.text)...)
		case p.accept("known"):
			test.Known = append(test.Known, p.text())
		case p.accept("after"):
			test.After = append(test.After, commas(p, p.text)...)
		case p.accept("milestone"):
			test.Milestone = append(test.Milestone, p.text())
		case p.accept("repeatable"):
			test.Repeatable = true
		default:
			test.Body = p.bodyBetween("do", "endtest")
			return test
		}
	}
}

func (p *parser) with() *With {
	with := &With{Name: p.newName("a name")}
	if with.Values = p.optional("in"); with.Values == nil {
		p.expect("from")
		with.Table = new(p.text())
	}
	return with
}

func (p *parser) nodes(pos Pos) *Nodes {
	nodes := &Nodes{Pos: pos}
	p.skipEnd()
	for more := true; more; more = p.startsNodeGroup() {
		p.started = p.taken
		group := &NodeGroup{Names: commas(p, p.nodeName)}
		if p.accept(":") {
			group.Label = new(p.text())
		}
		nodes.Groups = append(nodes.Groups, group)
		p.skipEnd()
	}
	nodes.EndPos = p.Pos
	return nodes
}

func (p *parser) startsNodeGroup() bool {
	return p.Type == stringToken || p.isWord() && p.role != section && p.word != "when"
}
