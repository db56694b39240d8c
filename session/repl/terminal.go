package repl

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/syntax"
)

const (
	prompt     = "loot> "
	promptMore = "  ... "
	ctrlC      = 3
)

// open returns the lines of in, and what puts a terminal back as it was.
func (s *Prompt) open(in *os.File) (_ lines, restore func(), interactive bool) {
	fd := int(in.Fd())
	cooked, err := term.GetState(fd)
	if err != nil {
		return piped(in), func() {}, false
	}
	restore = func() { _ = term.Restore(fd, cooked) } // a terminal that has gone needs nothing
	keys := &keyboard{in: in}
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, os.Stderr}, prompt)
	var above string
	editor.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		added, choices := s.complete(above + line[:at])
		if added == "" && len(choices) > 1 {
			fmt.Fprintln(editor, strings.Join(choices, "  "))
		}
		return line[:at] + added + line[at:], at + len(added), true
	}
	fmt.Fprintln(s.Errors, "Type LOOT statements or expressions. Tab completes, Ctrl-C stops a statement, Ctrl-D leaves.")
	return func(more bool) (string, error) {
		if editor.SetPrompt(promptMore); !more {
			editor.SetPrompt(prompt)
			above = ""
		}
		if width, height, err := term.GetSize(fd); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // only a redraw can fail
		}
		// The terminal is raw only while reading, so that Ctrl-C can stop a statement.
		if _, err := term.MakeRaw(fd); err != nil {
			return "", err
		}
		defer restore()
		line, err := editor.ReadLine()
		if keys.abandoned {
			keys.abandoned, err = false, errAbandoned
		}
		above += line + "\n"
		return line, err
	}, restore, true
}

// keyboard makes Ctrl-C end the line, where the editor would take it for the end of input.
type keyboard struct {
	in        io.Reader
	abandoned bool
}

// Read takes a byte at a time, so that Ctrl-C belongs to the line on which it was typed.
func (k *keyboard) Read(p []byte) (int, error) {
	n, err := k.in.Read(p[:1])
	if n == 1 && p[0] == ctrlC {
		p[0], k.abandoned = '\r', true
	}
	return n, err
}

func piped(in io.Reader) lines {
	scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, syntax.MaxFileSize)
	return func(bool) (string, error) {
		if !scanner.Scan() {
			return "", cmp.Or(scanner.Err(), io.EOF)
		}
		return scanner.Text(), nil
	}
}

// complete returns the names that could end source, and what all of them would add to it.
func (s *Prompt) complete(source string) (added string, choices []string) {
	typed := source[syntax.WordStart(source, len(source)):]
	program, _ := s.Check(syntax.Mend(source+check.Cursor, parse))
	if program == nil {
		return "", nil
	}
	for _, symbol := range program.Completions {
		if name := symbol.Declaration().Name; strings.HasPrefix(name, typed) {
			choices = append(choices, name)
		}
	}
	if len(choices) == 0 {
		return "", nil
	}
	slices.Sort(choices)
	shared := []rune(choices[0])
	for !strings.HasPrefix(choices[len(choices)-1], string(shared)) {
		shared = shared[:len(shared)-1]
	}
	return string(shared)[len(typed):], slices.Compact(choices)
}
