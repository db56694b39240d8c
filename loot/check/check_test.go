package check_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/lootrig/lootrig/examples/demo"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/internal/examples"
	files "github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
)

func TestEachMistakeGetsOneMessageOnItsLine(t *testing.T) {
	for _, example := range examples.Read(t, "testdata/*.txt") {
		t.Run(example.Name, func(t *testing.T) {
			_, err := example.Load()
			got, _ := errors.AsType[check.Errors](err)
			for _, note := range example.Notes("error") {
				at := slices.IndexFunc(got, func(e *syntax.Error) bool { return e.Pos.Line == note.Line && strings.Contains(e.Message, note.Text) })
				if at < 0 {
					t.Errorf("line %d lacks: %s", note.Line, note.Text)
					continue
				}
				got = slices.Delete(got, at, at+1)
			}
			if len(got) > 0 {
				t.Errorf("unexpected:\n%v", got)
			}
		})
	}
}

// project writes an archive to a new folder and works there. A PNG that holds "picture" gets one.
func project(t *testing.T, archive string) {
	t.Helper()
	picture, err := demo.Files.ReadFile("patterns/ok.png")
	if err != nil {
		t.Fatal(err)
	}
	files := txtar.Parse([]byte(archive))
	for i, file := range files.Files {
		if string(file.Data) == "picture\n" {
			files.Files[i].Data = picture
		}
	}
	t.Chdir(t.TempDir())
	if err := txtar.Write(files, "."); err != nil {
		t.Fatal(err)
	}
}

func names(mentions []check.Mention) (names []string) {
	for _, mention := range mentions {
		names = append(names, mention.Name)
	}
	return names
}

func TestAProgramListsWhatItCanReach(t *testing.T) {
	project(t, `
-- tests/main.loot --
import "../common/pages"
nodes left, right: "client"
Test "t" with row from "rows.csv" repeatable do
    page: Page = Login()
    OnNode left { page.Open(); Exec("reset", Param("a"), Param("b", "default"), row["Name"]) }
    OnNode right { Media.Insert("iso"); Screen.Wait(Pattern("only/" + "server")); Screen.Wait(Pattern(Node.Name)) }
endtest
-- tests/rows.csv --
-- common/pages.loot --
Class Page
Operations:
    Open() { Screen.Wait(Pattern("page")) }
end
Class Login specialization Page
Operations:
    Open() { Screen.Wait(Pattern("login")); Keyboard.Type(Secret("PW")) }
    Unused() { Screen.Wait(Pattern("unused")) }
end
Class Unmade specialization Page
Operations:
    Open() { Keyboard.Type(Secret("OTHER")) }
end
-- patterns/login.png --
picture
-- patterns/@server/only/server.png --
picture
`)
	program, err := new(check.Loader).Load("tests/main.loot")
	if err != nil {
		t.Fatal(err)
	}
	for kind, want := range map[builtin.Kind][]string{
		builtin.PatternName: {"login", "only/server"}, builtin.SecretName: {"PW"}, builtin.ParamName: {"a"},
		builtin.CommandName: {"reset"}, builtin.ImageName: {"iso"},
	} {
		if got := names(program.Named(kind)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
	test := program.Tests[0]
	if !test.Repeatable || test.Table.Path != filepath.Join("tests", "rows.csv") || !slices.Equal(names(test.Table.Columns), []string{"Name"}) {
		t.Errorf("got %+v with %+v", test, test.Table)
	}
	if len(program.OnNodes) != 2 || program.OnNodes[1].Label != "client" || program.UsesDevice == nil {
		t.Errorf("got nodes %v, and a device at %v", program.OnNodes, program.UsesDevice)
	}
	if missing := program.Missing(nil); len(missing) != 1 || missing[0].Name != "only/server" || len(program.Missing([]string{"server"})) != 0 {
		t.Errorf("got missing %v", missing)
	}
	if plain, server := program.Patterns(nil), program.Patterns([]string{"server"}); len(plain) != 1 || len(server) != 2 || plain[0] != server[0] {
		t.Errorf("got %v, and %v with the label", plain, server)
	}
}

func TestATestHasThePatternsThatItCanAskAbout(t *testing.T) {
	archive := `-- main.loot --
instantiation
    shared := Pattern("global")
Class Page
Operations: Open() { Screen.Wait(Pattern("operation")) }
Events: When Screen.Appear(Pattern("event")) do Keyboard.Press("Esc") endwhen
end
procedure Called() { When Screen.Appear(Pattern("handler")) do Page().Open() endwhen; Time.Await(1s) }
When Screen.Appear(Pattern("guard")) do Fail("no") endwhen
Setup do Screen.Wait(Pattern("setup")) endsetup
Teardown do Screen.Wait(Pattern("teardown")) endteardown
Test "first" do Page().Open(); Screen.Wait(Pattern("other")) endtest
Test "second" do Called() endtest
`
	want := strings.Fields("event global guard handler operation setup teardown")
	for _, name := range append([]string{"other"}, want...) {
		archive += "-- patterns/" + name + ".png --\npicture\n"
	}
	project(t, archive)
	program, err := new(check.Loader).Load("main.loot")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range program.PatternsOf(program.Tests[1], nil) {
		got = append(got, files.PatternName("patterns", p.Name()))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMistakesAcrossFiles(t *testing.T) {
	for want, archive := range map[string]string{
		"b.loot:1:8: these files import one another in a cycle: a.loot imports b.loot imports a.loot": "import \"b.loot\"\n-- b.loot --\nimport \"a.loot\"",
		"a.loot:1:8: these files import one another in a cycle":                                       `import "./a.loot"`,
		"a.loot:1:8: there is no file comon.loot (did you mean common.loot?)":                         "import \"comon.loot\"\nprogram Shared()\n-- common.loot --",
		"b.loot:1:7: expected a name":                                                                 "import \"b\"\nprogram Shared()\n-- b.loot --\nClass 1",
		"a.loot:2:8: X is imported twice, from b.loot:1:7 and from c.loot:1:7":                        "import \"b\"\nimport \"c\"\n-- b.loot --\nClass X end\n-- c.loot --\nClass X end",
		"a.loot:2:7: X is already declared at b.loot:1:7":                                             "import \"b\"\nClass X end\n-- b.loot --\nClass X end",
		"a.loot:1:9: patterns/bad.png":                                                                "program Pattern(\"bad\")\n-- patterns/bad.png --\nnot a picture",
	} {
		t.Run(want, func(t *testing.T) {
			project(t, "-- a.loot --\n"+archive)
			_, err := new(check.Loader).Load("a.loot")
			if mistakes, _ := errors.AsType[check.Errors](err); len(mistakes) != 1 || !strings.HasPrefix(filepath.ToSlash(err.Error()), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAFileImportedByTwoRoutesIsOne(t *testing.T) {
	project(t, `
-- a.loot --
import "sub\\b.loot"
import "c.loot"
program Print(shared)
-- sub/b.loot --
import "../c.loot"
-- c.loot --
instantiation shared := 1
`)
	program, err := new(check.Loader).Load("a.loot")
	if err != nil || len(program.Instantiations()) != 1 {
		t.Fatalf("got %v", err)
	}
}

func TestARootConfinesImportsTablesAndPatterns(t *testing.T) {
	project(t, `
-- outside.loot --
-- outside.csv --
-- patterns/above.png --
picture
-- job/import.loot --
import "../outside.loot"
-- job/linked.loot --
import "link.loot"
-- job/table.loot --
Test "t" with row from "../outside.csv" do endtest
-- job/pattern.loot --
program Screen.Wait(Pattern("above"))
`)
	if err := os.Symlink("../outside.loot", "job/link.loot"); err != nil {
		t.Skip(err)
	}
	loader := new(check.Loader)
	loader.Root = "job"
	for _, script := range []string{"job/import.loot", "job/linked.loot", "job/table.loot", "outside.loot"} {
		if _, err := loader.Load(script); err == nil || !strings.Contains(err.Error(), "outside the project's folder") {
			t.Errorf("%s: got %v", script, err)
		}
	}
	if program, err := loader.Load("job/pattern.loot"); err != nil || len(program.Missing(nil)) != 1 {
		t.Errorf("a pattern above the root was found: %v", err)
	}
}

func TestScriptsShareOneLimitWhichIsReportedOnce(t *testing.T) {
	loader, comment := &check.Loader{Sources: map[string]string{}}, "//"+strings.Repeat(" ", syntax.MaxFileSize-2)
	var scripts []string
	for i := range check.MaxSources/syntax.MaxFileSize + 3 {
		scripts = append(scripts, filepath.Join(t.TempDir(), fmt.Sprint(i, ".loot")))
		loader.Sources[files.Canonical(scripts[i])] = comment
	}
	if findings := loader.Review(scripts...); len(findings) != 1 || !strings.Contains(findings[0].Message, "8.loot: with this one, the scripts pass the limit") {
		t.Errorf("got %v", findings)
	}
}

func TestEveryBuiltinCanBeCalledAndHasADocLine(t *testing.T) {
	documented := map[string]bool{}
	for _, f := range builtin.All() {
		head, _, _ := strings.Cut(f.Signature, "(")
		name := head[strings.LastIndexByte(head, ' ')+1:]
		if documented[name] = documented[name] || f.Doc != "" || f.Operator != ""; !documented[name] {
			t.Errorf("%s has no Doc", f.Signature)
		}
		if f.Operator == "" && syntax.Reserved(name) {
			t.Errorf("%s cannot be called, as its name is a reserved word", f.Signature)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, example := range append(examples.Read(f, "testdata/*.txt"), examples.Read(f, "../interp/testdata/*.txt")...) {
		f.Add(strings.TrimSpace(example.Source))
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, source string) {
		_, err := examples.Example{Path: filepath.Join(root, "a.loot"), Source: source}.Load()
		mistakes, positioned := errors.AsType[check.Errors](err)
		if err != nil && !positioned || slices.ContainsFunc(mistakes, func(e *syntax.Error) bool { return e.Pos.Line == 0 }) {
			t.Fatalf("an error with no place: %v", err)
		}
	})
}

// generated is a script of about that many lines, in which everything is reached.
func generated(lines int) string {
	var script strings.Builder
	for i := range lines / 20 {
		fmt.Fprintf(&script, `Class Page%[1]d specialization Gadget
Attributes:
    count: Integer = %[1]d
Operations:
    Boolean Fill(name: String, times: Integer = 2) {
        for i = 1 to times do
            Keyboard.Type(name + Str(i * count + 1) + "\t")
        loop
        return Screen.Has(Pattern("page/%[1]d").In(Region(0, 0, 640, 480)), 2s) and count > 0
    }
end
Test "page %[1]d" do
    page: Page%[1]d
    OnNode left, right {
        When Screen.Appear(Pattern("warning")) do Keyboard.Press("Esc") endwhen
        if not page.Fill(Node.Name) then Fail("no page", %[1]d) endif
        Sync("filled")
        Within 500ms do Mouse.Click(page) endwithin
    }
endtest
`, i)
	}
	return script.String()
}

func BenchmarkLoad(b *testing.B) {
	for _, lines := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			example := examples.Example{Path: filepath.Join(b.TempDir(), "a.loot"), Source: generated(lines)}
			for b.Loop() {
				if _, err := example.Load(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
