package format_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/loot/internal/examples"
	"github.com/lootrig/lootrig/loot/syntax"
)

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestLaysOutUntidySourceAndKeepsItsLineEnds(t *testing.T) {
	for _, end := range []string{"\n", "\r\n"} {
		got, err := format.Source("a", strings.ReplaceAll(read(t, "testdata/untidy.txt"), "\n", end))
		if err != nil || got != strings.ReplaceAll(read(t, "testdata/tidy.txt"), "\n", end) {
			t.Errorf("got %v:\n%s", err, got)
		}
	}
}

// meaning lists the tokens, comments included, in a form that formatting must not change.
func meaning(file *syntax.File) (tokens []string) {
	ended := true
	for token := range syntax.Tokens("", file.Source) {
		text := strings.ReplaceAll(token.Text, "\r", "")
		switch token.Kind {
		case syntax.LineEnd:
			ended = true
		case syntax.Comment:
			tokens = append(tokens, strings.TrimRight(text, " \t"))
		default:
			if ended {
				tokens = append(tokens, ";")
			}
			tokens, ended = append(tokens, syntax.Spelling(text)), false
		}
	}
	return tokens
}

func FuzzFormatIsIdempotentAndKeepsEveryToken(f *testing.F) {
	f.Add(read(f, "testdata/untidy.txt"))
	for _, example := range examples.Read(f, "../interp/testdata/*.txt") {
		f.Add(strings.TrimSpace(example.Source))
	}
	f.Fuzz(func(t *testing.T, source string) {
		before, err := syntax.Parse("a", source)
		if err != nil {
			return
		}
		once, err := format.Source("a", source)
		if err != nil {
			t.Fatal(err)
		}
		if twice, err := format.Source("a", once); twice != once {
			t.Fatalf("%v:\n%q\nbecame\n%q", err, once, twice)
		}
		if after, _ := syntax.Parse("a", once); !slices.Equal(meaning(before), meaning(after)) {
			t.Fatalf("%q\nbecame\n%q", meaning(before), meaning(after))
		}
	})
}

func TestAnyTextMakesValidNamesStringsAndComments(t *testing.T) {
	if got := format.Name("save as…") + " " + format.Variable("2nd OK") + " " + format.Variable("Loop"); got != "SaveAs item2ndOK loop_" {
		t.Errorf("got %s", got)
	}
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom(append(syntax.Keywords(), "screen", "pattern", "self", "\xff")))
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		source := "Class " + format.Name(text) + " end " + format.Comment(text) + "\nprogram\n" + format.Variable(text) + " := " + format.Quote(text)
		if _, err := (examples.Example{Path: "a.loot", Source: source}).Load(); err != nil {
			t.Fatal(err)
		}
		file, _ := syntax.Parse("a", source)
		if got := file.Parts[1].(*syntax.Program).Body.Stmts[0].(*syntax.Define).Value.(*syntax.Literal).Value; got != text {
			t.Fatalf("got %q", got)
		}
	})
}
