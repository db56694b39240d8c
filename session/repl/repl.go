// Package repl runs LOOT as it is typed.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/session"
)

// Prompt passes what is typed to a session.
type Prompt struct {
	*session.Session
	// Out takes values, and Errors the mistakes and failures. Each write is whole lines.
	Out, Errors io.Writer
	// Signals stops the statement under way. Any but Ctrl-C on a terminal ends the session too.
	Signals <-chan os.Signal
	// FailFast ends the session at its first failure.
	FailFast bool
}

// lines is where input comes from. more is set inside an unfinished statement.
type lines func(more bool) (string, error)

// errAbandoned means that the person dropped what they were typing.
var errAbandoned = errors.New("abandoned")

var errInterrupted = status.Interrupted.Errorf("interrupted")

// Run reads and runs input until it ends, or the rig breaks. worst is the status of the failures
// that it has shown, unless the input is a terminal.
func (s *Prompt) Run(ctx context.Context, in *os.File) (worst status.Code, _ error) {
	next, restore, interactive := s.open(in)
	defer restore()
	for {
		source, err := s.read(next)
		if errors.Is(err, io.EOF) && source == "" {
			return worst, nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return worst, err
		}
		ending, err := s.run(ctx, source)
		code := status.Of(err)
		if ending || err != nil && s.FailFast || code == status.Broken || code == status.Interrupted && !interactive {
			return worst, err
		}
		if err != nil {
			fmt.Fprintln(s.Errors, err)
		}
		if !interactive {
			worst = max(worst, code)
		}
	}
}

// read returns the lines of one whole input.
func (s *Prompt) read(next lines) (source string, _ error) {
	for {
		var line string
		done, more := make(chan error, 1), source != ""
		go func() {
			var err error
			line, err = next(more)
			done <- err
		}()
		select {
		case <-s.Signals:
			return "", errInterrupted
		case err := <-done:
			if errors.Is(err, errAbandoned) {
				source = ""
				continue
			}
			if err != nil {
				return source, err
			}
		}
		source += line + "\n"
		mistake, _ := errors.AsType[*syntax.Error](parse(source))
		if strings.TrimSpace(source) == "" {
			source = ""
		} else if mistake == nil || !mistake.Unfinished {
			return source, nil
		}
	}
}

func parse(source string) error {
	_, _, err := syntax.ParseInput("input", source)
	return err
}

// run runs one input, and shows its value.
func (s *Prompt) run(ctx context.Context, source string) (ending bool, _ error) {
	ctx, cancel := context.WithCancelCause(ctx)
	stopped := make(chan os.Signal, 1)
	go func() {
		defer close(stopped)
		select {
		case signal := <-s.Signals:
			cancel(errInterrupted)
			stopped <- signal
		case <-ctx.Done():
		}
	}()
	result, err := s.Session.Run(ctx, source)
	cancel(nil)
	if signal := <-stopped; signal != nil && signal != os.Interrupt {
		return true, errInterrupted
	}
	if err == nil && result.Shows() {
		fmt.Fprintln(s.Out, builtin.Source(result.V))
	}
	return false, err
}
