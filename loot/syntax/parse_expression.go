package syntax

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

const (
	orLevel = iota + 1
	andLevel
	notLevel
	compareLevel
	sumLevel
	productLevel
	castLevel
	signLevel
)

// precedence returns how tightly a binary operator, in lower case, binds, or 0 for anything else.
func precedence(op string) int {
	switch op {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=", "is":
		return compareLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%":
		return productLevel
	case "as":
		return castLevel
	}
	return 0
}

func (p *parser) expression() Expr { return p.binary(orLevel) }

// link takes one more step of a chain, which deepens the tree as a bracket does.
func (p *parser) link() {
	if p.chain++; p.chain > MaxChain {
		panic(Errorf(p.Pos, "this expression chains more than %d operations; split it", MaxChain))
	}
	p.advance()
}

func (p *parser) binary(least int) Expr {
	start, chain := At{p.Pos}, p.chain
	if p.nesting++; p.nesting > MaxNesting {
		panic(tooDeep(start.Pos))
	}
	x := p.unary(start)
	for precedence(p.word) >= least {
		op, pos := p.word, p.Pos
		if p.link(); op == "is" || op == "as" {
			x = &TypeTest{start, x, op == "as", p.name("a class")}
		} else {
			x = &Binary{start, op, pos, x, p.binary(precedence(op) + 1)}
		}
	}
	p.nesting, p.chain = p.nesting-1, chain
	return x
}

func (p *parser) unary(start At) Expr {
	switch {
	case p.accept("-"):
		return &Unary{start, "-", p.binary(signLevel)}
	case p.accept("not"):
		return &Unary{start, "not", p.binary(notLevel)}
	}
	for x := p.operand(start); ; {
		switch p.word {
		case ".":
			p.link()
			x = &Member{start, x, p.name("a name after the dot")}
		case "(":
			p.link()
			x = &Call{start, x, p.arguments()}
		case "[":
			p.link()
			x = &Index{start, x, p.enclosed("]")}
		default:
			return x
		}
	}
}

func (p *parser) enclosed(closing string) Expr {
	x := p.expression()
	if !p.accept(closing) {
		panic(expected(closing, &p.token))
	}
	return x
}

func (p *parser) arguments() (args []Expr) {
	for !p.accept(")") {
		args = append(args, p.expression())
		if !p.accept(",") && p.word != ")" {
			panic(expected("a comma or )", &p.token))
		}
	}
	return args
}

// literal parses the rest of a list or a map. Its first item tells which.
func (p *parser) literal(start At) *List {
	list := &List{At: start, IsMap: p.word == ":" && p.peek(1).word == "]"}
	if list.IsMap {
		p.advance()
	}
	for !p.accept("]") {
		item := p.expression()
		if list.IsMap || len(list.Items) == 0 && p.word == ":" {
			if !p.accept(":") {
				panic(expected("a colon and this key's value", &p.token))
			}
			list.IsMap, list.Keys, item = true, append(list.Keys, item), p.expression()
		}
		list.Items = append(list.Items, item)
		if !p.accept(",") && p.word != "]" {
			panic(expected("a comma or ]", &p.token))
		}
	}
	return list
}

func (p *parser) operand(start At) Expr {
	switch {
	case p.Type == nameToken:
		return &Ident{start, p.name("").Text}
	case p.Type == stringToken:
		return &Literal{start, p.text().Text}
	case p.Type == numberToken:
		value, err := number(p.Value)
		if errors.Is(err, strconv.ErrRange) {
			panic(Errorf(start.Pos, "%.40s is too large", p.Value))
		} else if err != nil {
			panic(Errorf(start.Pos, "%.40s is neither a number nor a duration such as 250ms, 2s, 5m or 1h", p.Value))
		}
		p.advance()
		return &Literal{start, value}
	case p.accept("true"):
		return &Literal{start, true}
	case p.accept("false"):
		return &Literal{start, false}
	case p.accept("nil"):
		return &Literal{start, nil}
	case p.accept("("):
		return p.enclosed(")")
	case p.accept("["):
		return p.literal(start)
	}
	panic(expected("a value", &p.token))
}

func number(text string) (any, error) {
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case strings.HasPrefix(digits, "0x"):
		return strconv.ParseInt(digits, 0, 64)
	case strings.Trim(digits, "0123456789") == "":
		return strconv.ParseInt(digits, 10, 64)
	case strings.ContainsAny(digits, "smh"):
		return time.ParseDuration(digits)
	}
	return strconv.ParseFloat(digits, 64)
}
