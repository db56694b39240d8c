//go:build linux

package repl

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
)

var noLab = runner.Options{World: runner.World{Redactor: new(redact.Redactor)}}

func TestTabCompletesWhatTheChoicesShare(t *testing.T) {
	s := Prompt{Session: session.New(t.Context(), session.Options{Options: noLab})}
	if added, _ := s.complete("if true then\nPrint(Keyb"); added != "oard" {
		t.Errorf("got %q", added)
	}
	if added, choices := s.complete("Screen.Fi"); added != "nd" || !slices.Equal(choices, []string{"Find", "FindAll"}) {
		t.Errorf("got %q from %v", added, choices)
	}
}

func TestOnATerminalFailuresAndCtrlCLeaveTheSessionOpen(t *testing.T) {
	person, terminal, err := pty.Open()
	if err != nil {
		t.Skip(err)
	}
	defer person.Close()
	defer terminal.Close()
	screen, out := io.Pipe()
	signals := make(chan os.Signal)
	options := session.Options{Options: noLab, AtPrompt: true}
	options.Print = func(line string) { fmt.Fprintln(out, line) }
	s := Prompt{Session: session.New(t.Context(), options), Out: out, Errors: out, Signals: signals}
	ended := make(chan error)
	go func() {
		_, err := s.Run(t.Context(), terminal)
		ended <- err
	}()
	shown := bufio.NewScanner(screen)
	expect := func(keys, want string) {
		t.Helper()
		if _, err := io.WriteString(person, keys); err != nil {
			t.Fatal(err)
		}
		if shown.Scan(); !strings.Contains(shown.Text(), want) {
			t.Fatalf("after %q: got %q, want %q", keys, shown.Text(), want)
		}
	}
	expect("", "Tab completes")
	expect("total := 2; tota\r", "did you mean total")
	expect("total\r", "total is not declared")
	expect("total := 2\rPrint(\"asleep\"); Time.Sleep(1h)\r", "asleep")
	signals <- os.Interrupt
	expect("", "interrupted")
	expect("tot\t + 1\r", "3")
	signals <- os.Kill
	if err := <-ended; err == nil {
		t.Error("a signal must end the session with an error")
	}
}
