//go:build e2e

package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// page is what a reader of one page types. A block that is fenced with file=NAME after its language is
// a file. One that is indented, or fenced with a shell's name or none, is commands.
type page struct {
	files    []txtar.File
	commands []command
}

// command is one line for the shell. In a block whose commands start with "$ ", the other lines are its
// output or, after the REPL's prompt, its input.
type command struct {
	text         string
	input, shown []string
}

func readPage(markdown string) (p page) {
	source := []byte(markdown)
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Kind() != ast.KindCodeBlock && node.Kind() != ast.KindFencedCodeBlock {
			return ast.WalkContinue, nil
		}
		info, code := "", node.Lines().Value(source)
		if fenced, is := node.(*ast.FencedCodeBlock); is && fenced.Info != nil {
			info = string(fenced.Info.Value(source))
		}
		if _, name, is := strings.Cut(info, " file="); is {
			p.files = append(p.files, txtar.File{Name: name, Data: code})
		} else if slices.Contains([]string{"", "sh", "bash", "shell", "console"}, info) {
			p.addCommands(string(code))
		}
		return ast.WalkContinue, nil
	})
	return p
}

var (
	continuation = regexp.MustCompile(`\\\n\s*`)
	remark       = regexp.MustCompile(`(^|\s+)# .*`)
)

func (p *page) addCommands(code string) {
	for line := range strings.Lines(continuation.ReplaceAllString(code, "")) {
		line = strings.TrimSpace(line)
		if typed, is := strings.CutPrefix(line, "$ "); is || !strings.HasPrefix(code, "$ ") {
			if typed = remark.ReplaceAllString(typed, ""); typed != "" {
				p.commands = append(p.commands, command{text: typed})
			}
			continue
		}
		last := &p.commands[len(p.commands)-1]
		if typed, is := strings.CutPrefix(line, "loot> "); is {
			last.input = append(last.input, typed)
		} else if line != "" {
			last.shown = append(last.shown, line)
		}
	}
}

// varying is what differs from run to run: how long a test took, and the names made from the time or by chance.
var varying = regexp.MustCompile(`  [\d.]+m?s$|\d{4}-\d\d-\d\d_[\d_-]+|shot-\d+`)

// unseen returns the first shown line that output lacks, in their order. A page may leave lines out.
func (c command) unseen(output string) string {
	steady := func(line string) string {
		return strings.Join(strings.Fields(varying.ReplaceAllString(strings.TrimSpace(line), "*")), " ")
	}
	left := c.shown
	for line := range strings.Lines(output) {
		if len(left) > 0 && steady(line) == steady(left[0]) {
			left = left[1:]
		}
	}
	return slices.Concat(left, []string{""})[0]
}

func TestShownOutputMustBePrinted(t *testing.T) {
	c := readPage("    $ loot run .\n    PASS  a  1.5s\n    1 passed\n").commands[0]
	for output, unseen := range map[string]string{
		"PASS  a  20ms\nmore\n1 passed\n": "",
		"PASS  a  20ms\n2 passed\n":       "1 passed",
		"1 passed\nPASS  a  20ms\n":       "1 passed",
		"":                                "PASS  a  1.5s",
	} {
		if got := c.unseen(output); got != unseen {
			t.Errorf("%q lacks %q, want %q", output, got, unseen)
		}
	}
}
