package interp

import (
	"context"
	"errors"
	"maps"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
)

// Continue runs what check.Loader.Continue has added to the program, and returns the value that it ends with.
// given has the values of check.Prompt's Given. A handler of the kernel may call it while another call waits.
func (in *Interpreter) Continue(ctx context.Context, program *check.Program, given map[*code.Var]builtin.Value) (builtin.Value, error) {
	in.program = program
	clear(in.inputOnly) // a class that is made from now on may do more
	outer := map[*code.Var]builtin.Value{}
	for v, value := range given {
		outer[v], in.globals[v] = in.globals[v], value
	}
	defer maps.Copy(in.globals, outer)
	if !program.HasDeclarations() {
		// No later input builds on it, and it may be run again.
		defer delete(in.instantiated, program.Instantiation[len(program.Instantiation)-1])
	}
	return in.instantiate(ctx, Case{})
}

// LiveTest is a test that comes one input at a time. Between inputs, the node's Block runs its handlers.
type LiveTest struct {
	*guards
	done func()
	// armed has the top-level sections whose handlers are armed, and standing counts those handlers.
	armed    map[*code.Func]bool
	standing int
}

// Begin starts a LiveTest on the one node.
func (in *Interpreter) Begin(ctx context.Context) *LiveTest {
	ctx, stop := context.WithCancelCause(ctx)
	main, done := in.begin(ctx, Case{})
	defer in.give()
	main.frame = newFrame(&code.Func{Decl: code.Decl{Name: check.PromptFile}}, nil)
	in.guards = &guards{main: main, stop: stop}
	return &LiveTest{guards: in.guards, done: done, armed: map[*code.Func]bool{}}
}

// ArmImports arms the top-level handlers of the files that a program imports, unless they already are.
func (t *LiveTest) ArmImports(program *check.Program) error {
	t.main.take()
	defer t.main.give()
	t.main.program = program
	for _, section := range program.StandingHandlers() {
		if t.armed[section] {
			continue
		}
		t.armed[section] = true
		t.standing += len(section.Body)
		if err := t.armSection(section, t.main.node); err != nil {
			return err
		}
	}
	return nil
}

// HasHandlers reports whether an input has left a handler of its own armed.
func (t *LiveTest) HasHandlers() bool {
	p := t.postOf(t.main.node)
	return p != nil && len(p.handlers) > t.standing
}

// End disarms the handlers of a test that came to an outcome, and returns its final one.
func (t *LiveTest) End(outcome error) error {
	defer t.stop(nil)
	t.main.take()
	defer t.done()
	defer func() { t.main.guards = nil }()
	return t.end(outcome)
}

// FromHandler reports whether an error is that of a handler. It fails the test, even if the caller goes on.
func FromHandler(err error) bool {
	placed, _ := errors.AsType[*Error](err)
	_, handlers := errors.AsType[*kernel.HandlerError](err)
	return handlers || placed != nil && placed.final
}
