package syntax

import (
	"iter"
	"strings"
	"text/scanner"
	"unicode"
)

// Kind sorts tokens.
type Kind uint8

// The kinds of token.
const (
	Word    Kind = iota // a name or a keyword
	Number              // durations too
	Quoted              // a string, with its quotes
	Mark                // an operator or punctuation
	LineEnd             // a line end that ends a statement, or a semicolon
	Comment
)

// Token is a piece of source, as it was written.
type Token struct {
	Kind Kind
	Text string
	Pos  Pos
}

// Tokens yields the tokens of a File's Source, comments included, but not the line ends that end nothing.
func Tokens(filename, source string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for t := newTokenizer(filename, source); t.scan(); {
			if !yield(t.token) {
				return
			}
		}
	}
}

type tokenizer struct {
	scanner.Scanner
	source   string
	token    Token
	last     Token   // the latest token that is not a comment
	brackets []Token // the ( and [ still open
	err      *Error
}

func newTokenizer(filename, source string) *tokenizer {
	t := &tokenizer{source: source, last: Token{Kind: LineEnd}}
	t.Init(strings.NewReader(source))
	t.Filename = filename
	t.Mode = scanner.ScanIdents | scanner.ScanStrings | scanner.ScanRawStrings | scanner.ScanComments
	t.Whitespace = 1<<' ' | 1<<'\t' | 1<<'\r'
	t.Error = t.complain
	return t
}

// scan moves on to the next token, and reports false at the end or at a mistake.
func (t *tokenizer) scan() bool {
	if t.token.Kind == Comment && strings.Contains(t.token.Text, "\n") {
		if t.token = (Token{LineEnd, "\n", Pos(t.Pos())}); t.keep() {
			return true
		}
	}
	for t.err == nil {
		switch first := t.Scan(); {
		case first == scanner.EOF:
			t.finish()
			return false
		case first != '\n' && unicode.IsSpace(first):
		default:
			if t.take(first); t.keep() {
				return t.err == nil
			}
		}
	}
	return false
}

func (t *tokenizer) finish() {
	if t.err == nil && len(t.brackets) > 0 {
		open := t.brackets[len(t.brackets)-1]
		t.err = Errorf(open.Pos, "this %s is never closed", open.Text)
		t.err.Unfinished, t.err.lacks = true, map[string]string{"(": ")", "[": "]"}[open.Text]
	}
}

func (t *tokenizer) complain(_ *scanner.Scanner, message string) {
	at := t.Position
	if !at.IsValid() {
		at = t.Pos()
	}
	switch message {
	case "literal not terminated":
		message = "this string has no closing quote"
	case "comment not terminated":
		message = "this comment has no closing */"
	case "invalid char escape":
		message = `this string has an unknown escape; write a backslash as \\`
	}
	if t.err == nil {
		t.err = Errorf(Pos(at), "%s", message)
	}
}

func (t *tokenizer) take(first rune) {
	token := &t.token
	token.Kind, token.Pos = Mark, Pos(t.Position)
	switch {
	case first == scanner.Ident:
		token.Kind = Word
	case first == scanner.String || first == scanner.RawString:
		token.Kind = Quoted
	case first == scanner.Comment:
		token.Kind = Comment
	case first == '\n' || first == ';':
		token.Kind = LineEnd
	case '0' <= first && first <= '9':
		token.Kind = Number
		t.finishNumber()
	case strings.ContainsRune("=!<>:+-", first) && t.Peek() == '=':
		t.Next()
	case strings.HasPrefix(t.source[token.Pos.Offset:], "..."):
		t.Next()
		t.Next()
	case !strings.ContainsRune("()[]{},.:=<>+-*/%", first) && t.err == nil:
		t.err = Errorf(token.Pos, "unexpected character %q%s", first, strayHint(first))
	}
	token.Text = t.source[token.Pos.Offset:t.Pos().Offset]
}

// finishNumber takes digits, units and decimal points, but not the dot of 2s.Seconds.
func (t *tokenizer) finishNumber() {
	for {
		next, rest := t.Peek(), t.source[t.Pos().Offset:]
		point := len(rest) > 1 && rest[0] == '.' && '0' <= rest[1] && rest[1] <= '9'
		if !point && next != '_' && !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			return
		}
		t.Next()
	}
}

func strayHint(stray rune) string {
	switch stray {
	case '\'', '‘', '’', '“', '”', '„':
		return `; strings take straight double quotes: "text"`
	case '#':
		return "; comments start with //"
	case '&':
		return "; write and"
	case '|':
		return "; write or"
	case '!':
		return "; write not"
	}
	return ""
}

// keep reports false for a line end that ends nothing.
func (t *tokenizer) keep() bool {
	switch t.token.Text {
	case "(", "[":
		if t.brackets = append(t.brackets, t.token); len(t.brackets) > MaxNesting && t.err == nil {
			t.err = tooDeep(t.token.Pos)
		}
	case ")", "]":
		t.brackets = t.brackets[:max(0, len(t.brackets)-1)]
	case "\n":
		if t.last.Kind == LineEnd || len(t.brackets) > 0 || t.continues() {
			return false
		}
	}
	if t.token.Kind != Comment {
		t.last = t.token
	}
	return true
}

// continues reports whether the line ends in the middle of an expression.
func (t *tokenizer) continues() bool {
	if t.last.Kind == Word {
		word := keywordOf(t.last.Text)
		return word.role == inner && precedence(word.lower) > 0
	}
	return t.last.Text == "," || t.last.Text == "." || precedence(t.last.Text) > 0
}
