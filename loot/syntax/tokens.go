package syntax

import "github.com/dustin/go-humanize"

// tokenType is a Kind as the parser sees it, which tells names from reserved words.
type tokenType uint8

const (
	eofToken tokenType = iota
	nameToken
	reservedToken
	numberToken
	stringToken
	markToken
	endToken
)

// token is a Token with its meaning looked up.
type token struct {
	Type  tokenType
	Value string
	Pos   Pos
	// word is a mark, or a keyword in lower case; otherwise it is empty.
	word string
	role role
}

func (t *token) atEOF() bool  { return t.Type == eofToken }
func (t *token) isWord() bool { return t.Type == nameToken || t.Type == reservedToken }

// next is a parser's source. It leaves out comments, and gives a run of line ends as one.
func (t *tokenizer) next(into *token) {
	before := t.last
	for t.scan() {
		if t.token.Kind == Comment || t.token.Kind == LineEnd && before.Kind == LineEnd {
			continue
		}
		kind := [...]tokenType{Word: nameToken, Number: numberToken, Quoted: stringToken, Mark: markToken, LineEnd: endToken}[t.token.Kind]
		*into = token{Type: kind, Value: t.token.Text, Pos: t.token.Pos}
		switch kind {
		case markToken:
			into.word = into.Value
		case nameToken:
			into.lookUp(before.Text == ".")
		}
		return
	}
	*into = token{Pos: Pos(t.Pos())}
}

// lookUp finds out whether a word is a keyword. After a dot, none is reserved.
func (t *token) lookUp(afterDot bool) {
	keyword := keywordOf(t.Value)
	if keyword.role >= inner {
		if afterDot {
			return
		}
		t.Type = reservedToken
	}
	t.word, t.role = keyword.lower, keyword.role
}

// parser parses a script, holding only the tokens that it
// has looked ahead at. It panics with the *Error of a mistake: see attempt.
type parser struct {
	// token is the next one to take.
	token
	ahead  []token
	source *tokenizer

	// taken counts all tokens, and size those that count towards MaxSize.
	taken, size int
	// outside means that the parser is in no body.
	outside bool
	// started is what taken was at the start of the statement.
	started int
	// blocks, nesting and chain are how deep the parser is.
	blocks, nesting, chain int
}

func newParser(source *tokenizer) *parser {
	p := &parser{source: source}
	source.next(&p.token)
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

func (p *parser) advance() {
	p.taken++
	switch {
	case p.Type == endToken:
	case p.outside:
		p.count(outsideWeight)
	default:
		p.count(1)
	}
	p.reach(0)
	if len(p.ahead) == 0 {
		p.source.next(&p.token)
	} else if p.token = p.ahead[0]; len(p.ahead) == 1 {
		p.ahead = p.ahead[:0]
	} else {
		p.ahead = p.ahead[1:]
	}
}

func (p *parser) count(tokens int) {
	if p.size += tokens; p.size > MaxSize {
		mistake := Errorf(p.Pos, "the scripts pass the limit of %s tokens here; take fewer at a time", humanize.Comma(MaxSize))
		mistake.TooLarge = true
		panic(mistake)
	}
}

func (p *parser) reach(ahead int) {
	if p.taken+ahead-p.started > MaxStatement {
		panic(Errorf(p.Pos, "this statement is longer than the limit of %s tokens; split it", humanize.Comma(MaxStatement)))
	}
}

// peek returns the nth token after the next one.
func (p *parser) peek(n int) *token {
	for p.reach(n); len(p.ahead) < n; {
		p.ahead = append(p.ahead, token{})
		p.source.next(&p.ahead[len(p.ahead)-1])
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

// expect is accept for a mark or keyword that must come.
func (p *parser) expect(word string) {
	if !p.accept(word) {
		mistake := expected(word, &p.token)
		mistake.lacks = word
		panic(mistake)
	}
}

func (p *parser) skipEnd() {
	if p.Type == endToken {
		p.advance()
	}
}
