package lsp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/patterns"
)

var (
	inPatternName = regexp.MustCompile(`\bPattern\(\s*"([^"]*)$`)
	// inText matches a line that ends inside a string or a comment.
	inText = regexp.MustCompile(`^(?:[^"]|"(?:[^"\\]|\\.)*")*(?://.*|"(?:[^"\\]|\\.)*)$`)
)

func lineBefore(text string, offset int) string {
	return text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
}

// possible returns what could stand in place of the name that ends at an offset.
func (w *workspace) possible(doc *document, offset int) []code.Symbol {
	return w.mended(doc, doc.text[:offset]+check.Cursor+doc.text[offset:]).Completions
}

func (w *workspace) complete(_ *glsp.Context, params *protocol.CompletionParams) (any, error) {
	doc, offset := w.at(params.TextDocumentPositionParams)
	line := lineBefore(doc.text, offset)
	items := []protocol.CompletionItem{}
	if typed := inPatternName.FindStringSubmatch(line); typed != nil {
		replaced := rangeOf(doc.text, syntax.Pos{Line: int(params.Position.Line) + 1, Offset: offset - len(typed[1])}, len(typed[1]))
		for _, name := range patternNames(doc.path) {
			items = append(items, protocol.CompletionItem{Label: name, Kind: new(protocol.CompletionItemKindFile), TextEdit: protocol.TextEdit{Range: replaced, NewText: name}})
		}
		return items, nil
	}
	if inText.MatchString(line) {
		return items, nil
	}
	seen, symbols := map[string]bool{}, w.possible(doc, offset)
	// The editor narrows a whole list itself; a part of one has to be asked for again.
	typed, partial := line[syntax.WordStart(line, len(line)):], len(symbols) > maxListed
	for _, symbol := range symbols {
		if decl := symbol.Declaration(); !seen[decl.Name] && len(items) < maxListed && (!partial || strings.HasPrefix(decl.Name, typed)) {
			seen[decl.Name] = true
			items = append(items, protocol.CompletionItem{Label: decl.Name, Kind: new(kindOf(symbol)), Detail: new(symbol.String()), Documentation: decl.Doc()})
		}
	}
	if !strings.HasSuffix(line[:len(line)-len(typed)], ".") {
		for _, keyword := range syntax.Keywords() {
			items = append(items, protocol.CompletionItem{Label: keyword, Kind: new(protocol.CompletionItemKindKeyword)})
		}
	}
	return protocol.CompletionList{IsIncomplete: partial, Items: items}, nil
}

func kindOf(symbol code.Symbol) protocol.CompletionItemKind {
	switch symbol.(type) {
	case *code.Var:
		return protocol.CompletionItemKindVariable
	case *code.Func:
		return protocol.CompletionItemKindFunction
	}
	return protocol.CompletionItemKindClass
}

func patternNames(script string) (names []string) {
	for _, folder := range new(project.Files).PatternFolders(script) {
		paths, _ := patterns.List(folder) // what could be read is still worth offering
		for _, path := range paths {
			names = append(names, project.PatternName(folder, path))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// openCall finds the bracket of the innermost call that a line leaves open, and counts the commas after it.
func openCall(line string) (bracket, commas int, found bool) {
	depth, quoted := 0, inText.MatchString(line)
	for i := len(line) - 1; i >= 0; i-- {
		switch c := line[i]; {
		case c == '"' && (i == 0 || line[i-1] != '\\'):
			quoted = !quoted
		case quoted:
		case c == ')' || c == ']':
			depth++
		case c == '(' && depth == 0:
			return i, commas, true
		case c == '[' && depth == 0:
			commas = 0
		case c == '(' || c == '[':
			depth--
		case c == ',' && depth == 0:
			commas++
		}
	}
	return 0, 0, false
}

func (w *workspace) signatures(_ *glsp.Context, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	doc, offset := w.at(params.TextDocumentPositionParams)
	line := lineBefore(doc.text, offset)
	bracket, commas, found := openCall(line)
	if !found {
		return nil, nil
	}
	name := line[syntax.WordStart(line, bracket):bracket]
	help := &protocol.SignatureHelp{Signatures: []protocol.SignatureInformation{}, ActiveParameter: new(protocol.UInteger(commas))}
	for _, symbol := range w.possible(doc, offset-len(line)+bracket) {
		if symbol.Declaration().Name != name {
			continue
		}
		switch symbol := symbol.(type) {
		case *code.Func:
			help.Signatures = append(help.Signatures, signature(symbol))
		case *code.Class:
			for _, constructor := range symbol.Makers() {
				help.Signatures = append(help.Signatures, signature(constructor))
			}
		}
	}
	return help, nil
}

func signature(f *code.Func) protocol.SignatureInformation {
	shown := protocol.SignatureInformation{Label: f.Heading, Documentation: f.Doc()}
	for _, param := range f.Params {
		shown.Parameters = append(shown.Parameters, protocol.ParameterInformation{Label: param.Name})
	}
	return shown
}
