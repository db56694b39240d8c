//go:build e2e

package files

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func scriptShapes() []shape {
	const check, format, run, lsp = "check a.loot", "fmt --check a.loot", "run a.loot", "lsp <editor"
	const spreads = format + " !once laid out"
	script := func(name, head string, count int, unit, tail string, commands ...string) shape {
		return shape{name, func(*testing.T) map[string]string {
			text := head + repeated(count, unit) + tail
			return map[string]string{"a.loot": text, "editor": editorSession(text)}
		}, commands}
	}
	const holds = "run a.loot !taken more than the limit"
	greedy := func(name, text, command string) shape { return script(name, text, 0, "", "", command) }
	suite := func(name string, count int, each, common string, commands ...string) shape {
		return shape{name, func(*testing.T) map[string]string {
			files := map[string]string{"common.loot": common}
			for i := range count {
				files[fmt.Sprint(i, ".loot")] = "import \"common\"\n" + each
			}
			return files
		}, commands}
	}
	return []shape{
		script("calls", "program\n", 690_000, "_=Len(\"\");\n", "", "*"+check, spreads, run, lsp),
		script("assignments", "program x := 0\n", 838_000, "x = x + 1\n", "", check, spreads, run, lsp),
		script("conversions", "instantiation r := 1.0; i := 0\nprogram\n", 1390, "r=r"+strings.Repeat("+i", 1000)+"\n", "", check, run, lsp),
		script("too many conversions", "instantiation r := 1.0; i := 0\nprogram\n", 2090, "r=r"+strings.Repeat("+i", 1000)+"\n", "", check+" !tokens"),
		script("sums", "instantiation i := 0\nprogram\n", 2090, "i=i"+strings.Repeat("+i", 1000)+"\n", "", check, format, run, lsp),
		script("signs", "program x := 0\n", 27_000, "x="+strings.Repeat("-", 150)+"x\n", "", check, format, run, lsp),
		script("nested lists", "program\n", 10_800, "_=Len("+strings.Repeat("[", 190)+"1"+strings.Repeat("]", 190)+")\n", "", check, format),
		script("variables", "program\n", 230_000, "a#,b#,c#,d#:Real\n", "", check, run, lsp),
		script("classes", "", 349_000, "Class C# end\n", "program return", check, format, run, lsp),
		script("operations", "Class A\nOperations:\n", 174_000, "F#(){F#()}\n", "end\nprogram a: A", check, format, run, lsp),
		script("comments", "", 2_700_000, "//\n", "program return", check, format, lsp),
		script("too many tokens", "program x := 0\n", 4000, "x=x"+strings.Repeat("+x", 1000)+"\n", "", "*"+check+" !4,194,304 tokens", format+" !tokens", lsp),
		script("too long a statement", "program x := [", 4_000_000, "1,", "]", "*"+check+" !250,000 tokens"),
		script("too many patterns", "program\n", 400_000, "Pattern(\"p#\")\n", "", check+" !50000"),
		script("too many forms", "", 60_000, "Class C# end procedure P(c:C#){P(c)}\n", "", check+" !more forms"),
		script("too deep to indent", "program\n"+strings.Repeat("try\n", 199), 1_000_000, "F()\n", strings.Repeat("catch\nendtry\n", 199), spreads),

		suite("many scripts", 5000, "program if false then w.Bar.Select(\"a\"); w.Verify() endif\n"+strings.Repeat("Expect(1 + 2 == 3)\n", 95),
			"Class W specialization Window\nMenus: Bar: TopMenu\nend\ninstantiation w: W", "check .", "fmt --check .", "lib", "run . --node pc=sim://agenda --test 4999"),
		suite("too many scripts", 200, "program\n"+strings.Repeat("_=Len(\"\")\n", 10_000), "", "check . !tokens", "run . !tokens"),

		greedy("endless strings", `program l: List of String; While true do l.Add("x".Repeat(16_000_000)) endwhile`, "*"+holds),
		greedy("endless lists", "program l: List of List of Integer\nWhile true do m := [1]; for i = 1 to 21 do m = m + m loop; l.Add(m) endwhile", holds),
		greedy("endless objects", "Class L Attributes: next: L\nend\nprogram l: L; While true do m := L(); m.next = l; l = m endwhile", holds),
		greedy("endless copies", "Class N end\nprogram o: N; While true do p: N; Adopt(p, o); Adopt(p, Adopt(N(), o)); o = p endwhile", holds),
		greedy("endless timers", "program l: List of Timer; While true do l.Add(Time.Timer(1h)) endwhile", holds),
		greedy("endless calls", "function Integer F() { return "+strings.Repeat("Abs(", 190)+"F()"+strings.Repeat(")", 190)+" }\nprogram _ = F()", "run a.loot !without end"),
		greedy("much output", `program s := "x".Repeat(100_000); for i = 1 to 12_000 do Print(s) loop`, run+" >/dev/null"),
		greedy("many figures", `program for i = 1 to 3_000_000 do Metric(Str(i), i) loop`, run),
	}
}

// editorSession opens a script, and asks about a place in it.
func editorSession(script string) (session string) {
	const document = `"textDocument": {"uri": "file:///a.loot"}`
	const place = document + `, "position": {"line": 1, "character": 1}`
	text, _ := json.Marshal(script) // a string always encodes
	for _, message := range []string{
		`"id": 1, "method": "initialize", "params": {"capabilities": {}}`,
		`"method": "textDocument/didOpen", "params": {"textDocument": {"uri": "file:///a.loot", "text": ` + string(text) + `}}`,
		`"id": 2, "method": "textDocument/references", "params": {` + place + `}`,
		`"id": 3, "method": "textDocument/documentSymbol", "params": {` + document + `}`,
		`"id": 4, "method": "textDocument/completion", "params": {` + place + `}`,
		`"method": "exit"`,
	} {
		body := `{"jsonrpc": "2.0", ` + message + `}`
		session += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return session
}
