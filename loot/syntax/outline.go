package syntax

import (
	"errors"
	"io"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// outlineWeight is what a token outside any body counts towards MaxSize, since a declaration takes more memory than a statement.
const outlineWeight = 4

// outline feeds the grammar a file's tokens, with each body parsed and replaced by one token.
type outline struct {
	*parser
	last token
	// bodyNext means that last opens a body.
	bodyNext bool
	bodies   map[Pos]*Block
	// mistake is that of a body, after which the outline ends.
	mistake *Error
}

// Symbols implements lexer.Definition.
func (*outline) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Name": nameToken, "Reserved": reservedToken, "Number": numberToken, "End": endToken}
}

// Lex implements lexer.Definition. The grammar is only ever given an outline that is already made.
func (*outline) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// Next implements lexer.Lexer.
func (o *outline) Next() (lexer.Token, error) {
	next := o.token
	switch o.started = o.taken; {
	case o.mistake != nil:
		return lexer.EOFToken(next.Pos), nil
	case o.bodyNext:
		o.mistake = attempt(func() { o.bodies[next.pos()] = o.block() })
		next.Type, next.word, o.bodyNext = bodyToken, "", false
	default:
		if o.Type != endToken {
			o.count(outlineWeight - 1)
		}
		o.advance()
		o.bodyNext = o.opensBody(&next)
	}
	o.last = next
	return next.Token, nil
}

// opensBody reports whether a body follows the token that was just taken.
func (o *outline) opensBody(taken *token) bool {
	switch taken.word {
	case "{":
		return true
	case "do":
		return !o.atParameters(0)
	case "program":
		return o.partCanFollow() && o.Type != markToken && !o.atParameters(1) && o.word != "repeatable"
	case "repeatable":
		return o.last.word == "program" && !o.atParameters(0)
	}
	return false
}

// partCanFollow tells the keyword program from a name, by the token before it.
func (o *outline) partCanFollow() bool {
	switch o.last.word {
	case "", "}", ")", "]", "end", "instantiation", "true", "false", "nil":
		return true
	}
	return o.last.role == closer
}

// atParameters reports whether the parameters of a routine start n tokens ahead, which makes the words before them its name and result.
func (o *outline) atParameters(n int) bool {
	if n == 0 && o.word != "(" || n > 0 && o.peek(n).word != "(" {
		return false
	}
	for open := 1; open > 0 && !o.peek(n+1).EOF(); {
		switch n++; o.peek(n).word {
		case "(":
			open++
		case ")":
			open--
		}
	}
	if o.peek(n+1).Type == endToken {
		n++
	}
	return o.peek(n+1).word == "{"
}

// Parse implements participle.Parseable. It notes only where the body is, for fill.
func (b *Block) Parse(lex *lexer.PeekingLexer) error {
	if lex.Peek().Type != bodyToken {
		return participle.NextMatch
	}
	b.Pos = Pos(lex.Next().Pos)
	return nil
}

// fill puts the bodies into the tree that the grammar has made.
func (o *outline) fill(file *File) {
	var blocks []*Block
	file.Walk(func(node any) {
		if block, ok := node.(*Block); ok {
			blocks = append(blocks, block)
		}
	})
	for _, block := range blocks {
		*block = *o.bodies[block.Pos]
	}
}
