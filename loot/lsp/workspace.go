package lsp

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

// patternLife is how long compiled patterns are trusted. Editors do not report changes to them.
const patternLife = 3 * time.Second

const largeText = 1 << 20

// maxListed bounds the items of an answer.
const maxListed = 5_000

// workspace is the documents that the editor has open.
type workspace struct {
	documents map[protocol.DocumentUri]*document
	loader    *check.Loader
	made      time.Time
	// latest answers further requests about the same text, until any document changes or the loader is renewed.
	latest loaded
}

type loaded struct {
	document
	program *check.Program
	err     error
}

type document struct{ path, text string }

func newWorkspace() *workspace { return &workspace{documents: map[protocol.DocumentUri]*document{}} }

// load checks a document as if its text were the given one. The program may be nil.
func (w *workspace) load(doc *document, text string) (*check.Program, error) {
	if time.Since(w.made) > patternLife {
		w.loader, w.latest = &check.Loader{KeepRefs: true}, loaded{}
		defer func() { w.made = time.Now() }()
	}
	if w.latest.document == (document{doc.path, text}) {
		return w.latest.program, w.latest.err
	}
	w.latest = loaded{document: document{doc.path, text}}
	if w.loader.Forget(); len(text) > largeText {
		runtime.GC() // or the last tree would stand beside the next
	}
	w.loader.Sources = map[string]string{}
	for _, open := range w.documents {
		w.loader.Sources[project.Canonical(open.path)] = open.text
	}
	w.loader.Sources[project.Canonical(doc.path)] = text
	w.latest.program, w.latest.err = w.loader.Load(doc.path)
	return w.latest.program, w.latest.err
}

// mended checks what can be made of unfinished text. Its own file is unread if that is nothing.
func (w *workspace) mended(doc *document, text string) *check.Program {
	var program *check.Program
	syntax.Mend(text, func(text string) error {
		if program, _ = w.load(doc, text); program != nil && len(program.Files) == 0 && len(program.Errors) > 0 {
			return program.Errors[0]
		}
		return nil
	})
	if program == nil {
		return &check.Program{Unit: &check.Unit{}}
	}
	return program
}

// at returns the document and the byte that a request is about. One that is not open is empty.
func (w *workspace) at(params protocol.TextDocumentPositionParams) (*document, int) {
	doc := w.document(params.TextDocument.URI)
	return doc, offsetOf(doc.text, params.Position)
}

func (w *workspace) document(uri protocol.DocumentUri) *document {
	if doc := w.documents[uri]; doc != nil {
		return doc
	}
	return &document{path: pathOf(uri)}
}

func (w *workspace) didOpen(editor *glsp.Context, params *protocol.DidOpenTextDocumentParams) error {
	uri := params.TextDocument.URI
	w.documents[uri] = &document{pathOf(uri), syntax.Lines(params.TextDocument.Text)}
	w.publish(editor, uri)
	return nil
}

func (w *workspace) didChange(editor *glsp.Context, params *protocol.DidChangeTextDocumentParams) error {
	doc := w.document(params.TextDocument.URI)
	for _, change := range params.ContentChanges {
		whole, ok := change.(protocol.TextDocumentContentChangeEventWhole)
		if !ok {
			return errors.New("this server takes whole documents, not ranges")
		}
		doc.text = syntax.Lines(whole.Text)
	}
	w.publish(editor, params.TextDocument.URI)
	return nil
}

// didSave checks every open document, since any may import the saved one.
func (w *workspace) didSave(editor *glsp.Context, _ *protocol.DidSaveTextDocumentParams) error {
	for uri := range w.documents {
		w.publish(editor, uri)
	}
	return nil
}

func (w *workspace) didClose(editor *glsp.Context, params *protocol.DidCloseTextDocumentParams) error {
	delete(w.documents, params.TextDocument.URI)
	w.publish(editor, params.TextDocument.URI)
	return nil
}

func (w *workspace) publish(editor *glsp.Context, uri protocol.DocumentUri) {
	diagnostics := []protocol.Diagnostic{}
	w.latest = loaded{}
	if doc := w.documents[uri]; doc != nil && filepath.Dir(doc.path) != libraryFolder() {
		diagnostics = append(diagnostics, w.diagnose(doc)...)
	}
	editor.Notify(protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{URI: uri, Diagnostics: diagnostics})
}

func (w *workspace) diagnose(doc *document) (diagnostics []protocol.Diagnostic) {
	program, err := w.load(doc, doc.text)
	for _, finding := range check.Findings(doc.path, program, err) {
		severity, pos, message := protocol.DiagnosticSeverityError, finding.Pos(), finding.Message
		switch elsewhere := finding.File != doc.path; {
		case finding.Capture != "" && elsewhere || len(diagnostics) == maxListed:
			continue
		case finding.Capture != "":
			severity = protocol.DiagnosticSeverityInformation
		case elsewhere:
			pos, message = importOf(program, finding.File), finding.String()
		}
		diagnostics = append(diagnostics, protocol.Diagnostic{Range: wordRange(doc.text, pos), Severity: &severity, Source: new("loot"), Message: message})
	}
	return diagnostics
}

// importOf returns the line that imports a file, or else the first import.
func importOf(program *check.Program, path string) (pos syntax.Pos) {
	if program == nil {
		return pos
	}
	for i, link := range program.Links {
		if i == 0 || link.Path == path {
			pos = link.Text.Pos
		}
	}
	return pos
}

func (w *workspace) format(_ *glsp.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	doc := w.document(params.TextDocument.URI)
	// A script that does not parse is left alone; its diagnostic says why.
	if tidy, err := format.Source(doc.path, doc.text); err == nil && tidy != doc.text {
		end := positionOf(doc.text, syntax.Pos{Line: 1 + strings.Count(doc.text, "\n"), Offset: len(doc.text)})
		return []protocol.TextEdit{{Range: protocol.Range{End: end}, NewText: tidy}}, nil
	}
	return nil, nil
}
