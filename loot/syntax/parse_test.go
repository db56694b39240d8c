package syntax_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/loot/syntax"
)

const everything = `
import "common/dialogs.loot"

Class SearchDialog specialization DialogBox
Gadgets:
    Name, Surname: TextBox
    Close(Pattern("x")), Cancel: PushButton
Attributes: events: Integer = 3
    end := 2
Operations:
    SearchDialog(cl, ca: PushButton, rest: String...) { Close = cl; Cancel = ca }
    List of String Names(n: Integer = 2) { return ["a",
        "b",] }
    Repeat() { } Do(n: Integer = (1)) { } Program Current() { return program }
Events:
    When Screen.Appear(Pattern("warning")) do Keyboard.Press("Esc") endwhen
end

function Integer Twice(n: Integer) { return 2 * n }
nodes left, right: "client" // any two
nodes
    server
    "bench-1"
instantiation
    search(CLOSE, CANCEL): SearchDialog
Setup do endsetup
Test "rows" with row from "contacts.csv" after "a" tags "smoke", "uefi" known "BUG-17" repeatable do endtest
Test "rounds" 500 times do endtest
program
    OnNode left, right { Where Node.Has("laptop") do x.loop.end() endwhere }
    Within 1m30s from sent do /* a
    b */ n += -1 endwithin
    IF a AND not b == c THEN return ELSEIF d is Window then break else continue ENDIF
    for i = 1 to 10 step 2 do for step in to do loop loop
    Do While c do endwhile while c endwhile
    Repeat n = n +
        1 until n > 2.5
    Switch x do case 1, 2: a() case 3: else b() endswitch
    try a() catch e Print(e) endtry
    try a() catch Print(1) endtry
Teardown do endteardown
`

func TestParsesEveryConstruct(t *testing.T) {
	for _, source := range []string{everything, strings.ReplaceAll(everything, "\n", "\r\n"), strings.ReplaceAll(everything, "\n", "\r")} {
		file, err := syntax.Parse("a.loot", source)
		if err != nil {
			t.Fatal(err)
		}
		if len(file.Parts) != 11 {
			t.Fatalf("got %d parts", len(file.Parts))
		}
		body := file.Parts[9].(*syntax.Program).Body.Stmts
		if len(body) != 9 || body[4].Start().Line != 35 || len(body[4].(*syntax.DoWhile).Body.Stmts) != 1 {
			t.Errorf("got the program %v", body)
		}
	}
}

func TestMistakesAreExplainedInPlace(t *testing.T) {
	for source, want := range map[string]string{
		"program\nif a then\nb()\n":                         "4:1: expected endif for the if on line 2, found the end of the file",
		"program\nif a then\nb()\nloop":                     "4:1: expected endif for the if on line 2, found loop",
		"program\nif a = 1 then endif":                      "2:6: expected then, found =; compare with ==",
		"program\nif a\nb()\nendif":                         "3:1: expected then for the if on line 2, found b",
		"program\nfor i do loop":                            "2:7: expected = or in, found do",
		"program\nendif":                                    "2:1: this endif has nothing to close",
		"program\nPrint(1\nPrint(2)":                        "2:6: this ( is never closed",
		"program\nPrint(1 2)":                               "2:9: expected a comma or ), found 2",
		"program\nPrint(\"a)":                               "2:7: this string has no closing quote",
		"program\nPrint('a')":                               "2:7: unexpected character '\\''; strings take",
		"program\nPrint(\"C:\\dir\")":                       "2:7: this string has an unknown escape",
		"program\nx := 5sec":                                "2:6: 5sec is neither a number nor a duration",
		"program\nx := 99999999999999999999":                "2:6: 99999999999999999999 is too large",
		"program\nx :=\n":                                   "2:5: expected a value, found the end of the line",
		"program\nloop := 1":                                "2:1: loop is a reserved word",
		"program\nWhem Screen.Appear(p) do":                 "2:1: Whem starts no statement (did you mean When?)",
		"program\na() b()":                                  "2:5: expected the end of the statement, found b",
		"program\ntry a() endtry":                           "2:9: expected catch, found endtry",
		"program\nOnNode bench-1 { }":                       "2:8: put a node name that has a hyphen in double quotes",
		"Print(1)":                                          "1:1: expected import, Class",
		"Test boot do endtest":                              "1:6: expected a string in double quotes, found boot",
		"Test \"a\" do\nTest \"b\" do endtest":              "2:1: expected endtest, found Test",
		"Test \"a\" with 1":                                 "1:15: expected a name, found 1",
		"Class A\nOperations: Do(n: Integer = ) { }":        "2:29: expected a value, found )",
		"procedure P(a) { }":                                "1:14: expected :, found )",
		"procedure P() {\n":                                 "2:1: expected }, found the end of the file",
		"Class A\nOperations:\nP() { }\n":                   "4:1: expected end, found the end of the file",
		"Test boot do\nx :=\nendtest":                       "1:6: expected a string in double quotes",
		"Test \"a\" do\nx :=\nendtest":                      "2:5: expected a value",
		"program\nx := [" + strings.Repeat("1,", 2e5) + "]": "2:250003: this statement is longer than the limit",
		"instantiation\nx = 1":                              "2:1: expected a declaration",
		"program\n" + strings.Repeat("try ", 1e5):           "2:801: this is nested more than 200 deep",
		"program\nx := " + strings.Repeat("-", 1e5):         "2:206: this is nested more than 200 deep",
		"program\nx := 1" + strings.Repeat("+1", 1e5):       "2:4007: this expression chains more than 2000",
		"program\nx:" + strings.Repeat("List of ", 1e5):     "2:3: this is nested more than 200 deep",
	} {
		if _, err := syntax.Parse("a", source); err == nil || !strings.HasPrefix(err.Error(), "a:"+want) {
			t.Errorf("%.60q\n got %v\nwant a:%s", source, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(everything)
	for line := range strings.Lines(everything) {
		f.Add("program " + line)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := syntax.Parse("a", source)
		if mistake, ok := errors.AsType[*syntax.Error](err); err != nil && (!ok || mistake.Pos.Line < 1) {
			t.Fatalf("an error with no place: %v", err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat(everything, 10000/strings.Count(everything, "\n"))
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		if _, err := syntax.Parse("a", source); err != nil {
			b.Fatal(err)
		}
	}
}
