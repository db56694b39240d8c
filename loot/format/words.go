package format

import (
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/syntax"
)

// word is a token, with what only the tree can tell of it. It is small, as a file can have millions.
type word struct {
	Text string
	// line and lastLine differ for a comment or a string that spans lines.
	line, lastLine, column int32
	// depth counts the blocks around it.
	depth int16
	Kind  syntax.Kind
	use   use
}

// use says what a word does where it stands.
type use uint8

const (
	// name is a word that is not a keyword here.
	name use = 1 << iota
	// sign is a minus with no left operand.
	sign
	startsLoop
	// continues means that its statement began before it.
	continues
)

func (w word) is(u use) bool { return w.use&u != 0 }
func (w word) opens() bool   { return w.Text == "(" || w.Text == "[" }
func (w word) closes() bool  { return w.Text == ")" || w.Text == "]" }

// marks notes, by offset, what the tree says of the source.
type marks struct {
	uses []use
	// steps holds +1 where a block starts and -1 where it ends.
	steps []int8
}

func (m *marks) note(node any) {
	switch node := node.(type) {
	case *syntax.Name:
		m.uses[node.Pos.Offset] = name
	case *syntax.NodeName:
		m.uses[node.Pos.Offset] = name
	case *syntax.Ident:
		m.uses[node.Pos.Offset] = name
	case *syntax.Unary:
		if node.Op == "-" {
			m.uses[node.Pos.Offset] = sign
		}
	case *syntax.While, *syntax.DoWhile:
		m.uses[node.(syntax.Stmt).Start().Offset] = startsLoop
	case *syntax.Block:
		m.indent(node.Pos.Offset, node.EndPos)
	case *syntax.Section:
		m.indent(node.Pos.Offset+1, node.EndPos)
	case *syntax.Nodes:
		m.indent(node.Pos.Offset+1, node.EndPos)
	case *syntax.Instantiation:
		m.indent(node.Pos.Offset+1, node.EndPos)
	}
}

func (m *marks) indent(start int, end syntax.Pos) {
	m.steps[start]++
	m.steps[end.Offset]--
}

// classify returns the tokens that are to be written, in their final spelling.
func classify(file *syntax.File) (words []word) {
	source := file.Source
	m := marks{make([]use, len(source)+1), make([]int8, len(source)+1)}
	file.Walk(m.note)
	var depth int16
	var within use
	// A semicolon is kept only if another statement follows on its line.
	passed, semicolon := 0, -1
	for token := range syntax.Tokens("", source) {
		for ; passed <= token.Pos.Offset; passed++ {
			depth += int16(m.steps[passed])
		}
		w := newWord(token, depth, m.uses[token.Pos.Offset]|within)
		switch {
		case token.Text == ";" && within == continues:
			words, semicolon, within = append(words, w), len(words), 0
		case token.Kind == syntax.LineEnd:
			within = 0
		case token.Kind == syntax.Comment:
			words = append(words, w)
		default:
			if semicolon >= 0 && w.line != words[semicolon-1].lastLine {
				words = slices.Delete(words, semicolon, semicolon+1)
			}
			words, semicolon, within = append(words, w), -1, continues
		}
	}
	if semicolon >= 0 {
		words = slices.Delete(words, semicolon, semicolon+1)
	}
	outdentComments(words)
	return words
}

func newWord(token syntax.Token, depth int16, u use) word {
	line := int32(token.Pos.Line)
	w := word{token.Text, line, line, int32(token.Pos.Column), depth, token.Kind, u}
	switch token.Kind {
	case syntax.Comment, syntax.Quoted:
		w.Text = strings.TrimRight(strings.ReplaceAll(w.Text, "\r", ""), " \t")
		w.lastLine += int32(strings.Count(w.Text, "\n"))
	case syntax.Word:
		if !w.is(name) {
			w.Text = spell(w.Text, w.is(startsLoop))
		}
	}
	return w
}

// spell gives a capital to the word that starts either kind of while loop.
func spell(keyword string, capital bool) string {
	switch lower := strings.ToLower(keyword); {
	case capital:
		return strings.ToUpper(lower[:1]) + lower[1:]
	case lower == "while":
		return lower
	}
	return syntax.Spelling(keyword)
}

// outdentComments gives a comment at the end of a block that has no closing
// word to what follows, unless its author indented it further than that.
func outdentComments(words []word) {
	next := word{column: 1}
	for i, w := range slices.Backward(words) {
		leads := i == 0 || words[i-1].lastLine < w.line
		switch {
		case w.Kind != syntax.Comment:
			next = w
		case !leads:
		case w.depth > next.depth && w.column <= next.column && !closesBlock(next):
			words[i].depth = next.depth
		default:
			next = word{depth: w.depth}
		}
	}
}

func closesBlock(w word) bool {
	return !w.is(name) && (strings.HasPrefix(w.Text, "end") || slices.Contains([]string{"}", "loop", "until", "while"}, w.Text))
}
