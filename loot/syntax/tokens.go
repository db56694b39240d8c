package syntax

import (
	"github.com/alecthomas/participle/v2/lexer"
	"github.com/dustin/go-humanize"
)

// The tokens as the grammar sees them.
const (
	nameToken lexer.TokenType = iota + 1
	reservedToken
	numberToken
	stringToken
	markToken
	endToken
	// bodyToken stands for the statements of a routine, an operation or a test.
	bodyToken
)

// token is a lexer.Token with its meaning looked up.
type token struct {
	lexer.Token
	// word is a mark, or a keyword in lower case; otherwise it is empty.
	word string
	role role
}

func (t *token) pos() Pos { return Pos(t.Pos) }

func (t *token) lookUp() {
	t.word, t.role = "", contextual
	switch t.Type {
	case markToken:
		t.word = t.Value
	case nameToken, reservedToken:
		keyword := keywordOf(t.Value)
		t.word, t.role = keyword.lower, keyword.role
	}
}

// next is a parser's source. It leaves out comments, and gives a run of line ends as one.
func (t *tokenizer) next(into *token) {
	before := t.last
	for t.scan() {
		if t.token.Kind == Comment || t.token.Kind == LineEnd && before.Kind == LineEnd {
			continue
		}
		kind := [...]lexer.TokenType{Word: nameToken, Number: numberToken, Quoted: stringToken, Mark: markToken, LineEnd: endToken}[t.token.Kind]
		into.Token = lexer.Token{Type: kind, Value: t.token.Text, Pos: lexer.Position(t.token.Pos)}
		if into.lookUp(); into.role >= inner && before.Text == "." {
			into.word, into.role = "", contextual
		} else if into.role >= inner {
			into.Type = reservedToken
		}
		return
	}
	*into = token{Token: lexer.EOFToken(lexer.Position(t.Pos()))}
}

// parser parses statements and expressions, holding only the tokens that it
// has looked ahead at. It panics with the *Error of a mistake: see attempt.
type parser struct {
	// token is the next one to take.
	token
	ahead  []token
	source func(into *token)

	// taken counts all tokens, and size those that count towards MaxSize.
	taken, size int
	// started is what taken was at the start of the statement.
	started int
	// blocks, nesting and chain are how deep the parser is.
	blocks, nesting, chain int
}

func newParser(source func(*token)) *parser {
	p := &parser{source: source}
	source(&p.token)
	return p
}

func attempt(parse func()) (mistake *Error) {
	defer func() {
		if fault := recover(); fault != nil {
			if mistake, _ = fault.(*Error); mistake == nil {
				panic(fault)
			}
		}
	}()
	parse()
	return nil
}

// borrow parses something in the middle of the grammar's own tokens.
func borrow[T any](lex *lexer.PeekingLexer, parse func(*parser) T) T {
	ahead := *lex
	p := newParser(func(into *token) {
		into.Token = *ahead.Next()
		into.lookUp()
	})
	node := parse(p)
	for range p.taken {
		lex.Next()
	}
	return node
}

func (p *parser) advance() {
	if p.taken++; p.Type != endToken {
		p.count(1)
	}
	p.reach(0)
	if len(p.ahead) == 0 {
		p.source(&p.token)
	} else if p.token = p.ahead[0]; len(p.ahead) == 1 {
		p.ahead = p.ahead[:0]
	} else {
		p.ahead = p.ahead[1:]
	}
}

func (p *parser) count(tokens int) {
	if p.size += tokens; p.size > MaxSize {
		mistake := Errorf(p.pos(), "the scripts pass the limit of %s tokens here; take fewer at a time", humanize.Comma(MaxSize))
		mistake.TooLarge = true
		panic(mistake)
	}
}

func (p *parser) reach(ahead int) {
	if p.taken+ahead-p.started > MaxStatement {
		panic(Errorf(p.pos(), "this statement is longer than the limit of %s tokens; split it", humanize.Comma(MaxStatement)))
	}
}

// peek returns the nth token after the next one.
func (p *parser) peek(n int) *token {
	for p.reach(n); len(p.ahead) < n; {
		p.ahead = append(p.ahead, token{})
		p.source(&p.ahead[len(p.ahead)-1])
	}
	return &p.ahead[n-1]
}

// accept takes the next token if it is that mark or keyword.
func (p *parser) accept(word string) bool {
	if p.word != word {
		return false
	}
	p.advance()
	return true
}

func (p *parser) skipEnd() {
	if p.Type == endToken {
		p.advance()
	}
}
