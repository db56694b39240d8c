package syntax

// compound is the parser, inside a statement that has blocks.
type compound struct {
	*parser
	opening token
}

func (p *parser) compound() Stmt {
	c, keyword, at := compound{p, p.token}, p.word, At{p.Pos}
	if p.blocks++; p.blocks > MaxNesting {
		panic(tooDeep(at.Pos))
	}
	defer func() { p.blocks-- }()
	p.advance()
	switch keyword {
	case "if":
		return c.branches(at)
	case "for":
		return c.forLoop(at)
	case "while":
		return &While{at, p.expression(), c.between("do", "endwhile")}
	case "do":
		stmt := &DoWhile{at, c.upTo("while"), p.expression()}
		c.after("endwhile")
		return stmt
	case "repeat":
		return &Repeat{at, c.upTo("until"), p.expression()}
	case "switch":
		return c.cases(at)
	case "try":
		return &Try{at, c.upTo("catch"), p.caught(), c.upTo("endtry")}
	case "when":
		return &When{at, p.accept("once"), p.expression(), c.between("do", "endwhen")}
	case "where":
		once := p.word == "once" && p.peek(1).Type == nameToken && p.accept("once")
		return &Where{at, once, p.expression(), c.between("do", "endwhere")}
	case "within":
		return &Within{at, p.expression(), p.optional("from"), c.between("do", "endwithin")}
	}
	return &OnNode{at, commas(p, p.nodeName), c.between("{", "}")}
}

func (c compound) need(keyword string) {
	if !c.accept(keyword) {
		panic(unclosed(keyword, &c.opening, &c.token))
	}
}

// after takes a keyword that may start a line of its own.
func (c compound) after(keyword string) {
	c.skipEnd()
	c.need(keyword)
}

func (c compound) upTo(closing string) *Block {
	block := c.block()
	c.need(closing)
	return block
}

func (c compound) between(opening, closing string) *Block {
	c.after(opening)
	return c.upTo(closing)
}

// optional returns the expression after a keyword, or nil if that is not there.
func (p *parser) optional(keyword string) Expr {
	if p.accept(keyword) {
		return p.expression()
	}
	return nil
}

func commas[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func (c compound) branches(at At) Stmt {
	stmt := &If{At: at}
	for more := true; more; more = c.accept("elseif") {
		cond := c.expression()
		c.after("then")
		stmt.Branches = append(stmt.Branches, &Branch{cond, c.block()})
	}
	if c.accept("else") {
		stmt.Else = c.block()
	}
	c.need("endif")
	return stmt
}

func (c compound) forLoop(at At) Stmt {
	stmt := &For{At: at, Var: c.newName("a name")}
	if stmt.List = c.optional("in"); stmt.List == nil {
		if stmt.From = c.optional("="); stmt.From == nil {
			panic(expected("= or in", &c.token))
		}
		c.need("to")
		stmt.To, stmt.Step = c.expression(), c.optional("step")
	}
	stmt.Body = c.between("do", "loop")
	return stmt
}

func (c compound) cases(at At) Stmt {
	stmt := &Switch{At: at, Value: c.expression()}
	c.after("do")
	for c.skipEnd(); c.accept("case"); {
		values := commas(c.parser, c.expression)
		c.need(":")
		stmt.Cases = append(stmt.Cases, &Case{values, c.block()})
	}
	if c.accept("else") {
		c.accept(":")
		stmt.Else = c.block()
	}
	c.need("endswitch")
	return stmt
}

// caught returns the name after catch, unless that starts a statement.
func (p *parser) caught() *Name {
	if next := p.peek(1).Type; p.Type == nameToken && (next == endToken || next == nameToken || next == reservedToken) {
		return new(p.name(""))
	}
	return nil
}
