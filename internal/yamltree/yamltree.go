// Package yamltree reads the YAML files that people write, with a place for each mistake.
package yamltree

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/lootrig/lootrig/internal/suggest"
)

// Reader walks a YAML tree, so that every value keeps its position and its
// spelling: 007 and 1.10 stay as typed. It remembers only the first mistake.
// Messages never quote a value, which may hold a password.
type Reader struct {
	File    string
	anchors map[string][]*ast.AnchorNode
	// aliases counts those followed, which bounds a file that refers to itself.
	aliases int
	Err     error
}

const (
	aliasLimit = 10_000
	depthLimit = 32
)

// Entry is one key of a mapping.
type Entry struct {
	Name       string
	Key, Value ast.Node
}

// Parse returns the tree of a file's text, and in it the one document's body, if any.
func (r *Reader) Parse(text string, mode parser.Mode) (*ast.File, ast.Node) {
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\r\n", "\n"))
	if deep := tooDeep(tokens); deep != nil {
		r.Err = fmt.Errorf("%s: brackets or dashes nest more than %d deep; close those before it", r.at(deep), depthLimit)
		return nil, nil
	}
	tree, err := parser.Parse(tokens, mode)
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		r.Err = fmt.Errorf("%s: %s; %s", r.at(located.GetToken()), located.GetMessage(), syntaxFix(located))
		return nil, nil
	} else if err != nil {
		r.Err = fmt.Errorf("%s: not YAML: %w", r.File, err)
		return nil, nil
	}
	var body ast.Node
	for _, document := range tree.Docs {
		switch document.Body.(type) {
		case nil, *ast.CommentGroupNode, *ast.DirectiveNode:
		default:
			if body != nil {
				r.Fail(document.Body, "a second YAML document starts here; remove the --- above it")
			}
			body = document.Body
		}
	}
	r.anchors = map[string][]*ast.AnchorNode{}
	if body != nil {
		for _, node := range ast.Filter(ast.AnchorType, body) {
			anchor := node.(*ast.AnchorNode)
			name := anchor.Name.GetToken().Value
			r.anchors[name] = append(r.anchors[name], anchor)
		}
	}
	return tree, body
}

// tooDeep guards the parser, whose memory grows with the square of the depth.
func tooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(brackets-1, 0)
		}
		if dashes++; t.Type != token.SequenceEntryType {
			dashes = 0
		}
		if brackets+dashes > depthLimit {
			return t
		}
	}
	return nil
}

func syntaxFix(err yaml.Error) string {
	switch message := err.GetMessage(); {
	case strings.Contains(message, "already defined"):
		return "remove or rename one of them"
	case strings.Contains(message, "tab") || strings.Contains(message, "\t"):
		return "indent with spaces, not tabs"
	case strings.Contains(message, "escape"):
		return "put a value with backslashes in single quotes"
	}
	return "check the indentation, brackets and quotes, and that a space follows each key's colon"
}

func (r *Reader) at(t *token.Token) string {
	return fmt.Sprintf("%s:%d:%d", r.File, t.Position.Line, t.Position.Column)
}

// Place is file:line:column.
func (r *Reader) Place(node ast.Node) string {
	if mapping, ok := node.(*ast.MappingNode); ok && len(mapping.Values) > 0 && !mapping.IsFlowStyle {
		node = mapping.Values[0].Key
	}
	return r.at(node.GetToken())
}

// Fail notes a mistake at a node.
func (r *Reader) Fail(node ast.Node, format string, args ...any) {
	r.Keep(fmt.Errorf("%s: %s", r.Place(node), fmt.Sprintf(format, args...)))
}

// Keep notes an error, unless there is one already.
func (r *Reader) Keep(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// Resolve looks through anchors, aliases and tags. It gives nil for an empty
// value, and for everything after a mistake.
func (r *Reader) Resolve(node ast.Node) ast.Node {
	for r.Err == nil {
		switch n := node.(type) {
		case *ast.AnchorNode:
			node = n.Value
		case *ast.TagNode:
			node = n.Value
		case *ast.LiteralNode:
			node = n.Value
		case *ast.AliasNode:
			node = r.follow(n)
		case *ast.NullNode:
			return nil
		default:
			return node
		}
	}
	return nil
}

func (r *Reader) follow(alias *ast.AliasNode) ast.Node {
	if r.aliases++; r.aliases > aliasLimit {
		r.Fail(alias, "this alias refers to itself, or the file follows more than %d", aliasLimit)
		return nil
	}
	for _, anchor := range slices.Backward(r.anchors[alias.Value.GetToken().Value]) {
		if anchor.Start.Position.Offset < alias.Start.Position.Offset {
			return anchor.Value
		}
	}
	r.Fail(alias, "no anchor of this name comes before; put a value that starts with * in quotes")
	return nil
}

// Entries lists a mapping in order; what << brings in comes last, unless overridden.
func (r *Reader) Entries(node ast.Node, expected string) []Entry {
	return r.entries(node, func() string { return expected })
}

func (r *Reader) entries(node ast.Node, expected func() string) []Entry {
	resolved := r.Resolve(node)
	mapping, ok := resolved.(*ast.MappingNode)
	if !ok {
		if resolved != nil {
			r.Fail(node, "expected %s", expected())
		}
		return nil
	}
	var own, merged []Entry
	for _, pair := range mapping.Values {
		if !pair.Key.IsMergeKey() {
			own = append(own, Entry{r.Text(pair.Key), pair.Key, pair.Value})
			continue
		}
		for _, source := range r.Items(pair.Value) {
			merged = append(merged, r.entries(source, expected)...)
		}
	}
	if len(merged) == 0 {
		return own
	}
	has, written := map[string]bool{}, len(own)
	for i, e := range slices.Concat(own, merged) {
		if !has[e.Name] && i >= written {
			own = append(own, e)
		}
		has[e.Name] = true
	}
	return own
}

// Fields hands each value of a mapping to the function for its key, whatever its case.
func (r *Reader) Fields(node ast.Node, owner string, known map[string]func(Entry)) {
	names := func() []string { return slices.Sorted(maps.Keys(known)) }
	expected := func() string {
		return fmt.Sprintf("the keys of %s, each as key: value (%s)", owner, strings.Join(names(), ", "))
	}
	seen := map[string]bool{}
	for _, e := range r.entries(node, expected) {
		written := e.Name
		e.Name = strings.ToLower(e.Name)
		switch read := known[e.Name]; {
		case read == nil && strings.Contains(e.Name, ":"):
			r.Fail(e.Key, "a space must follow the colon after a key")
		case read == nil:
			r.Fail(e.Key, "%s has no key %q%s; its keys are %s", owner, written, suggest.Hint(e.Name, names()), strings.Join(names(), ", "))
		case seen[e.Name]:
			r.Fail(e.Key, "%s is given twice; remove one", e.Name)
		default:
			seen[e.Name] = true
			read(e)
		}
	}
}

// Items lists a sequence; any other value is a list of one.
func (r *Reader) Items(node ast.Node) []ast.Node {
	switch resolved := r.Resolve(node).(type) {
	case nil:
		return nil
	case *ast.SequenceNode:
		return resolved.Values
	}
	return []ast.Node{node}
}

// Text is a single value as it was typed.
func (r *Reader) Text(node ast.Node) string {
	switch resolved := r.Resolve(node).(type) {
	case nil:
		return ""
	case *ast.StringNode:
		return resolved.Value
	case ast.ScalarNode:
		return resolved.GetToken().Value
	}
	r.Fail(node, "expected a single value; put it in quotes if it starts with [ or { or has a colon and a space")
	return ""
}
