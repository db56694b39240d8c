package lsp

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"regexp"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// maxInline bounds a picture inside a hover, which editors cut at about 100 kB.
const maxInline = 48 << 10

func refAt(program *check.Program, offset int) *check.Ref {
	for i, ref := range program.Refs {
		if int(ref.Offset) <= offset && offset <= int(ref.Offset+ref.Length) {
			return &program.Refs[i]
		}
	}
	return nil
}

// namedAt says what the string at an offset names: a pattern, or a file that is imported or read.
func namedAt(program *check.Program, offset int) (picture *check.Picture, path string) {
	if len(program.Files) == 0 {
		return nil, ""
	}
	// The last three tokens are Pattern, its bracket and the string.
	var tokens [3]syntax.Token
	for token := range syntax.Tokens(program.Path, program.Files[0].Source) {
		if tokens = [3]syntax.Token{tokens[1], tokens[2], token}; offset < token.Pos.Offset+len(token.Text) {
			break
		}
	}
	call, quoted := tokens[0], tokens[2]
	if quoted.Kind != syntax.Quoted || offset >= quoted.Pos.Offset+len(quoted.Text) {
		return nil, ""
	}
	for _, link := range program.Links {
		if link.Text.Pos == quoted.Pos {
			return nil, link.Path
		}
	}
	for _, test := range program.Tests {
		if test.Table != nil && test.Table.Pos == quoted.Pos {
			return nil, test.Table.Path
		}
	}
	for _, use := range program.Mentions {
		if use.Kind == builtin.PatternName && use.Pos == call.Pos {
			return new(program.Picture(use)), ""
		}
	}
	return nil, ""
}

func (w *workspace) hover(_ *glsp.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	doc, offset := w.at(params.TextDocumentPositionParams)
	program := w.mended(doc, doc.text)
	if picture, _ := namedAt(program, offset); picture != nil {
		return &protocol.Hover{Contents: markdown(show(program, picture))}, nil
	}
	ref := refAt(program, offset)
	if ref == nil {
		return nil, nil
	}
	text := "```loot\n" + ref.Symbol.String() + "\n```\n" + plain(ref.Symbol.Declaration().Doc())
	return &protocol.Hover{Contents: markdown(text), Range: new(rangeOf(doc.text, program.Pos(*ref), int(ref.Length)))}, nil
}

func markdown(text string) protocol.MarkupContent {
	return protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&]")

// plain keeps a comment or a path from being read as Markdown.
func plain(text string) string { return markup.ReplaceAllString(text, `\$0`) }

func show(program *check.Program, picture *check.Picture) string {
	if len(picture.Paths) == 0 {
		return "Still to capture: " + plain(picture.Home)
	}
	var parts []string
	for _, path := range picture.Paths {
		pattern, err := program.Project.Pattern(path)
		if err != nil {
			parts = append(parts, plain(err.Error()))
			continue
		}
		source := uriOf(path)
		var encoded bytes.Buffer
		if png.Encode(&encoded, pattern.Image()) == nil && encoded.Len() <= maxInline/len(picture.Paths) {
			source = "data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())
		}
		parts = append(parts, fmt.Sprintf("![](<%s>)\n\n%s, %dx%d", source, plain(path), pattern.Size().X, pattern.Size().Y))
	}
	return strings.Join(parts, "\n\n")
}

func (w *workspace) definition(_ *glsp.Context, params *protocol.DefinitionParams) (any, error) {
	doc, offset := w.at(params.TextDocumentPositionParams)
	program := w.mended(doc, doc.text)
	locations := []protocol.Location{}
	picture, path := namedAt(program, offset)
	switch ref := refAt(program, offset); {
	case picture != nil:
		for _, path := range picture.Paths {
			locations = append(locations, protocol.Location{URI: uriOf(path)})
		}
	case path != "":
		locations = append(locations, protocol.Location{URI: uriOf(path)})
	case ref != nil && ref.Symbol.Declaration().File != nil:
		decl := ref.Symbol.Declaration()
		path, err := onDisk(decl.Pos.Filename)
		if err != nil {
			return nil, err
		}
		locations = append(locations, protocol.Location{URI: uriOf(path), Range: rangeOf(decl.File.Source, decl.Pos, len(decl.Name))})
	}
	return locations, nil
}

// references looks in the document and its imports.
func (w *workspace) references(_ *glsp.Context, params *protocol.ReferenceParams) (locations []protocol.Location, _ error) {
	doc, offset := w.at(params.TextDocumentPositionParams)
	program := w.mended(doc, doc.text)
	wanted := refAt(program, offset)
	if wanted == nil {
		return nil, nil
	}
	for _, unit := range append(slices.Clip(program.Imports), program.Unit) {
		uri := uriOf(unit.Path)
		for _, ref := range unit.Refs {
			if ref.Symbol == wanted.Symbol && len(locations) < maxListed && (params.Context.IncludeDeclaration || !unit.Declares(ref)) {
				locations = append(locations, protocol.Location{URI: uri, Range: rangeOf(unit.Files[0].Source, unit.Pos(ref), int(ref.Length))})
			}
		}
	}
	return locations, nil
}

func (w *workspace) outline(_ *glsp.Context, params *protocol.DocumentSymbolParams) (any, error) {
	doc := w.document(params.TextDocument.URI)
	program := w.mended(doc, doc.text)
	symbols := []protocol.SymbolInformation{}
	add := func(decl code.Decl, kind protocol.SymbolKind, container *string) {
		if len(symbols) == maxListed {
			return
		}
		place := protocol.Location{URI: params.TextDocument.URI, Range: wordRange(doc.text, decl.Pos)}
		symbols = append(symbols, protocol.SymbolInformation{Name: decl.Name, Kind: kind, Location: place, ContainerName: container})
	}
	for _, class := range program.Classes {
		add(class.Decl, protocol.SymbolKindClass, nil)
		for _, field := range class.Fields {
			add(field.Decl, protocol.SymbolKindField, &class.Name)
		}
		for _, operation := range slices.Concat(class.Constructors, class.Operations) {
			add(operation.Decl, protocol.SymbolKindMethod, &class.Name)
		}
	}
	for _, routine := range program.Routines {
		add(routine.Decl, protocol.SymbolKindFunction, nil)
	}
	for _, global := range program.Globals {
		add(global.Decl, protocol.SymbolKindVariable, nil)
	}
	for _, test := range program.Tests {
		add(test.Func.Decl, protocol.SymbolKindEvent, nil)
	}
	return symbols, nil
}
