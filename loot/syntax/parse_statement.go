package syntax

import "strings"

func (p *parser) block() *Block {
	block := &Block{Pos: p.Pos}
	for p.skipEnd(); !p.endsBlock(); p.skipEnd() {
		stmt := p.statement()
		if !p.endsStatement() {
			panic(unended(stmt, &p.token))
		}
		block.Stmts, p.started = append(block.Stmts, stmt), p.taken
	}
	block.EndPos, p.started = p.Pos, p.taken
	return block
}

func (p *parser) statement() Stmt {
	switch {
	case p.Type != reservedToken:
	case p.declares():
		panic(reserved(&p.token))
	case p.role == opener:
		return p.compound()
	case p.word == "break" || p.word == "continue" || p.word == "return":
		stmt := &Jump{At: At{p.Pos}, Keyword: p.word}
		if p.advance(); stmt.Keyword == "return" && !p.endsStatement() {
			stmt.Value = p.expression()
		}
		return stmt
	}
	return p.simple()
}

// declares reports whether the next word is being given a value.
func (p *parser) declares() bool { return p.peek(1).word == ":=" || p.peek(1).word == "=" }

func (p *parser) endsStatement() bool { return p.Type == endToken || p.endsBlock() }

func (p *parser) endsBlock() bool {
	switch p.Type {
	case reservedToken:
		return !p.declares() && (p.role == closer || p.word == "while" && p.endsDoWhile())
	case nameToken:
		return p.role == section && p.peek(1).Type != markToken
	default:
		return p.atEOF() || p.word == "}"
	}
}

// endsDoWhile tells the two loops apart by the keyword that follows `while c`.
func (p *parser) endsDoWhile() bool {
	for n := 1; ; n++ {
		if next := p.peek(n); next.Type == reservedToken && next.role >= opener || next.atEOF() {
			return next.word == "endwhile"
		}
	}
}

// simple parses the statements that start with an expression.
func (p *parser) simple() Stmt {
	start := At{p.Pos}
	left := p.expression()
	switch mark := p.word; mark {
	case ",", ":":
		return p.declaration(left)
	case ":=":
		name, ok := left.(*Ident)
		if !ok {
			panic(Errorf(start.Pos, ":= declares a new name; assign with ="))
		}
		p.advance()
		return &Define{start, Name{name.Pos, name.Name}, p.expression()}
	case "=", "+=", "-=":
		p.advance()
		return &Assign{start, left, strings.TrimSuffix(mark, "="), p.expression()}
	}
	return &Eval{start, left}
}

func (p *parser) declaration(next Expr) Stmt {
	stmt := &Declare{At: At{next.Start()}}
	for {
		call, _ := next.(*Call)
		if call != nil {
			next = call.Callee
		}
		name, ok := next.(*Ident)
		if !ok {
			panic(Errorf(next.Start(), "expected a name to declare"))
		}
		stmt.Vars = append(stmt.Vars, Declared{Name{name.Pos, name.Name}, call})
		if !p.accept(",") {
			break
		}
		next = p.expression()
	}
	if !p.accept(":") {
		panic(expected("a colon and a type", &p.token))
	}
	if stmt.Type = new(p.typeName()); p.accept("=") {
		stmt.Value = p.expression()
	}
	return stmt
}
