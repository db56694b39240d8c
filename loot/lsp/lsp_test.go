package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/lootrig/lootrig/examples/demo"
	"github.com/lootrig/lootrig/loot/syntax"
)

const common = `// Counts <b>things</b>.
Class Counter
Attributes:
    count: Integer
Operations:
    Counter(start: Integer = 0) { count = start }
    Add(n: Integer) { count += n }
end
`

// editor is the other end of the protocol, with one document in a folder that has a space in its name.
type editor struct {
	testing.TB
	conn        *jsonrpc2.Conn
	dir         string
	diagnostics chan []protocol.Diagnostic
	at          protocol.TextDocumentPositionParams
}

func newEditor(t testing.TB) *editor {
	e := &editor{TB: t, dir: filepath.Join(t.TempDir(), "my tests"), diagnostics: make(chan []protocol.Diagnostic, 1)}
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	e.must(os.CopyFS(e.dir, demo.Files))
	e.must(os.WriteFile(filepath.Join(e.dir, "common.loot"), []byte(common), 0o644))
	e.must(os.WriteFile(filepath.Join(e.dir, "broken.loot"), []byte("\nClass"), 0o644))
	near, far := net.Pipe()
	served := make(chan struct{})
	go func() { Serve(context.Background(), far); close(served) }()
	e.conn = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), e)
	t.Cleanup(func() { e.conn.Close(); <-served })
	e.ask("initialize", protocol.InitializeParams{})
	e.at.TextDocument.URI = uriOf(filepath.Join(e.dir, "new.loot"))
	e.tell("textDocument/didOpen", protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.at.TextDocument.URI}})
	return e
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var params protocol.PublishDiagnosticsParams
	if json.Unmarshal(*request.Params, &params) == nil {
		e.diagnostics <- params.Diagnostics
	}
}

func (e *editor) ask(method string, params any) string {
	var result any
	e.must(e.conn.Call(e.Context(), method, params, &result))
	return compact(result)
}

func compact(value any) string {
	var text strings.Builder
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	_ = out.Encode(value)
	return text.String()
}

func (e *editor) tell(method string, params any) []protocol.Diagnostic {
	e.must(e.conn.Notify(e.Context(), method, params))
	return <-e.diagnostics
}

// write replaces the document, and puts the cursor in place of its | mark.
func (e *editor) write(text string) []protocol.Diagnostic {
	before, after, _ := strings.Cut(text, "|")
	e.at.Position = positionOf(syntax.Lines(before), syntax.Pos{Line: 1 + strings.Count(syntax.Lines(before), "\n"), Offset: len(before)})
	return e.tell("textDocument/didChange", map[string]any{"textDocument": e.at.TextDocument, "contentChanges": []any{map[string]string{"text": before + after}}})
}

func TestRequests(t *testing.T) {
	e := newEditor(t)
	const start = "import \"common.loot\"\r\nprogram\r\n    c: Counter\r\n"
	for _, c := range []struct{ method, text, has, lacks string }{
		{"completion", start + "c.A|xx(1)", `"label":"Add"`, ""},
		{"completion", start + "c.|", `"label":"Add"`, `"label":"endif"`},
		{"completion", start + "if Screen.Ha|\nPrint(1)", `"label":"HasSignal"`, `"label":"Add"`},
		{"completion", start + "When Time.After(1s) do\nPrint(Str(|", `"label":"Event"`, ""},
		{"completion", start + "if true then inner := 1 endif\nPri|", `"label":"c"`, `"label":"inner"`},
		{"completion", start + "d: |", `"label":"Gadget"`, `"label":"Print"`},
		{"completion", "Class A specialization |", `"label":"Gadget"`, ""},
		{"completion", start + `Screen.Wait(Pattern("setup/|`, `"newText":"setup/title"`, ""},
		{"completion", start + `Print("c.|`, "[]", ""},
		{"completion", "Te|", `"label":"Teardown"`, ""},
		{"signatureHelp", start + `Screen.Wait(Pattern("a,("), |`, `"activeParameter":1,"signatures":[{"documentation":"Waits until p is there."`, ""},
		{"signatureHelp", start + "Counter(|)", "Counter(start: Integer = 0)", ""},
		{"hover", start + `Print("😀"); d: Coun|ter`, `Class Counter\n` + "```" + `\nCounts \\<b\\>things`, ""},
		{"hover", start + "Mouse.Cl|ick(1, 2)", "Instant Mouse.Click(x: Integer, y: Integer)", ""},
		{"hover", start + `Mouse.Click(Pattern("o|k"))`, "![](<data:image/png;base64,iVBOR", ""},
		{"hover", start + `Mouse.Click(Pattern("ne|w"))`, "Still to capture", ""},
		{"hover", "program\r    c := 1\r    Print(|c)", "c: Integer", ""},
		{"hover", "program )|", "null", ""},
		{"definition", start + "c.A|dd(1)", `"start":{"character":4,"line":6}},"uri":"` + uriOf(e.dir) + "/common.loot", ""},
		{"definition", start + `Print(Pattern("o|k"))`, "my%20tests/patterns/ok.png", ""},
		{"definition", `import "comm|on"`, "/common.loot", ""},
		{"definition", start + "g: Gad|get", "/lootrig/library/", ""},
		{"references", start + "c.co|unt = 1", `"start":{"character":22,"line":6}`, `"character":4,"line":3`},
		{"documentSymbol", common + `Test "a" do endtest`, `"containerName":"Counter"`, ""},
		{"formatting", "program\nPrint( \"😀\" )", `"newText":"program\n    Print(\"😀\")\n","range":{"end":{"character":13,"line":1}`, ""},
	} {
		e.write(c.text)
		got := e.ask("textDocument/"+c.method, e.at)
		if !strings.Contains(got, c.has) || c.lacks != "" && strings.Contains(got, c.lacks) {
			t.Errorf("%s in %q: want %s and not %s, got %.600s", c.method, c.text, c.has, c.lacks, got)
		}
	}
}

func TestDiagnosticsFollowTheText(t *testing.T) {
	e := newEditor(t)
	for text, want := range map[string]string{
		"program\nPrint(\"😀\", totl)":          `"start":{"line":1,"character":12},"end":{"line":1,"character":16}},"severity":1`,
		`program Print(Pattern("new"))`:        `"severity":3,"source":"loot","message":"still to capture`,
		"import \"common\"\nimport \"broken\"": `"start":{"line":1,"character":7},"end":{"line":1,"character":15}},"severity":1`,
		`program Print(Pattern("ok"))`:         "[]",
	} {
		if got := compact(e.write(text)); !strings.Contains(got, want) {
			t.Errorf("%q: want %s, got %s", text, want, got)
		}
	}
}

func TestAPositionPastTheEndIsTheEnd(t *testing.T) {
	if line, text := offsetOf("ab\r\ncd", protocol.Position{Character: 9}), offsetOf("ab", protocol.Position{Line: 5}); line != 2 || text != 2 {
		t.Errorf("got %d and %d", line, text)
	}
}

func BenchmarkEditor(b *testing.B) {
	for _, lines := range []int{1_000, 10_000} {
		var script strings.Builder
		for i := range lines / 5 {
			fmt.Fprintf(&script, "Test \"%d\" do\n    c := Counter(%[1]d)\n    Mouse.Click(Pattern(\"ok\"))\n    Expect(c.count > 0)\nendtest\n", i)
		}
		e, text := newEditor(b), "import \"common\"\n"+script.String()+"Setup do Screen.Sh|ot() endsetup"
		e.write(text)
		run := func(name string, act func()) {
			b.Run(fmt.Sprint(name, "/", lines, "-lines"), func(b *testing.B) {
				for b.Loop() {
					act()
				}
			})
		}
		run("edit", func() { e.write(text) })
		for _, method := range []string{"hover", "completion"} {
			run("edit-and-"+method, func() { e.write(text); e.ask("textDocument/"+method, e.at) })
		}
	}
}
