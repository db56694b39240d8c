// Package interp runs checked LOOT.
//
// # Concurrency
//
// A strand is one thread of a script: the main one, or a node's in an OnNode
// group. Only the strand that holds the turn runs LOOT code. It gives the turn
// up around every call of the kernel and between the rounds of a loop, and
// waiting strands get it in order. The kernel calls a handler on the goroutine
// of the operation that it interrupts, and the handler takes the turn again.
// While no strand is on a node that has guards, a goroutine waits there to run them.
//
// An Interpreter runs one call at a time. When the call returns, its strands
// have ended and its handlers are disarmed; releasing keys is the caller's job.
package interp

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/rig"
)

// Environment is all that a script can reach. Its functions are called from many goroutines.
type Environment struct {
	builtin.Host
	// Nodes are by the name that OnNode gives them. If there is exactly one, code outside OnNode runs on it.
	Nodes map[string]*builtin.Node
	// Options sets the timeouts of Eventually, and of Time outside any node.
	Options kernel.Options
	// Permit, if set, may refuse an operation of a device, or Exec.
	Permit func(*builtin.Func) error

	// Operation, if set, is told of each operation of a device, and of Exec, as it
	// starts, with secrets masked. pos is never in the class library.
	Operation func(node string, pos syntax.Pos, text string) (ended func(error))

	// Memory is the bytes by which one call of the Interpreter may make the heap grow; zero is a default that suits the number of Nodes.
	Memory int64
	// Stuck, if set, is told why a call should have stopped, when a built-in has gone on computing for a second since.
	Stuck func(cause error)
}

// Case is one run of a test.
type Case struct {
	Test *check.Test
	// Round counts the test's rounds or rows from 1; zero stands for 1.
	Round int
	// Row is needed if the test has a Table.
	Row builtin.Row
	// Values has one for each axis of the test's Matrix.
	Values []builtin.Value
}

// Interpreter runs the tests of one program, which share its instantiation.
// The errors of its methods are *Error.
type Interpreter struct {
	program *check.Program
	env     Environment
	turn    chan struct{}
	globals map[*code.Var]builtin.Value
	// instantiated holds the sections that have run to their end.
	instantiated map[*code.Func]bool
	barriers     map[*code.Arm]map[string]bool
	inputOnly    map[*code.When]bool
	// guards is nil outside a test.
	guards *guards
	// verdict is set during Teardown.
	verdict string
	// handling is how long each node's handlers have run.
	handling map[*builtin.Node]time.Duration
}

// New makes an interpreter. It runs nothing yet. program may be nil if only Continue is used.
func New(program *check.Program, env Environment) *Interpreter {
	in := &Interpreter{
		program: program, env: env, turn: make(chan struct{}, 1),
		globals: map[*code.Var]builtin.Value{}, instantiated: map[*code.Func]bool{}, barriers: map[*code.Arm]map[string]bool{},
		inputOnly: map[*code.When]bool{}, handling: map[*builtin.Node]time.Duration{},
	}
	if env.Pattern == nil {
		in.env.Pattern = func(name, script string, labels []string) (*patterns.Pattern, error) {
			return in.program.Project.PatternFor(name, script, labels)
		}
	}
	return in
}

// Test runs the instantiation, unless it has already run, then Setup, and then the test itself with its guards armed.
func (in *Interpreter) Test(ctx context.Context, c Case) error {
	if _, err := in.instantiate(ctx, c); err != nil {
		return foreign(err)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s, done := in.begin(ctx, c)
	defer done()
	g := &guards{main: s, stop: stop}
	in.guards = g
	defer func() { in.guards = nil }()
	s.frame = newFrame(c.Test.Func, nil)
	var err error
	if setup := in.program.Setup; setup != nil {
		err = s.run(setup, c)
	}
	if err == nil {
		err = s.protect(c.Test.Pos, func() error { return g.armStanding() })
	}
	err = foreign(err)
	if err == nil {
		err = s.run(c.Test.Func, c)
	}
	return s.protect(c.Test.Pos, func() error { return g.end(err) })
}

// Teardown runs Teardown if there is one, after a test that has ended with a verdict.
func (in *Interpreter) Teardown(ctx context.Context, c Case, verdict string) error {
	if in.program.Teardown == nil {
		return nil
	}
	s, done := in.begin(ctx, c)
	defer done()
	s.tearingDown, in.verdict = true, verdict
	defer func() { in.verdict = "" }()
	return s.run(in.program.Teardown, c)
}

func (in *Interpreter) instantiate(ctx context.Context, c Case) (last builtin.Value, err error) {
	for _, section := range in.program.Instantiations() {
		if in.instantiated[section] {
			continue
		}
		s, done := in.begin(ctx, c)
		err = s.run(section, c)
		done()
		if err != nil {
			return nil, err
		}
		last, in.instantiated[section] = s.result, true
	}
	return last, nil
}

// begin makes the main strand, which has the turn until done is called.
func (in *Interpreter) begin(ctx context.Context, c Case) (s *strand, done func()) {
	ctx, unlimit := in.limit(ctx)
	s = &strand{Interpreter: in, ctx: ctx, round: max(c.Round, 1), nowhere: len(in.env.Nodes) != 1}
	if s.nowhere {
		s.node = &builtin.Node{Node: kernel.New(ctx, rig.Devices{}, in.env.Options)}
	} else {
		s.node = slices.Collect(maps.Values(in.env.Nodes))[0]
	}
	in.take()
	return s, func() {
		unlimit()
		clear(in.handling)
		in.give()
		if s.nowhere {
			_ = s.node.Close() // it has no keys to release
		}
	}
}

// run runs a test, or a section of its file, on the main strand.
func (s *strand) run(f *code.Func, c Case) error {
	s.frame, s.stack = newFrame(f, nil), nil
	args := c.Values
	if c.Row != nil {
		args = append([]builtin.Value{c.Row}, args...)
	}
	for i, param := range f.Params {
		s.frame.vars[param.Slot] = args[i]
	}
	return s.top(f.Pos, func() error {
		_, err := s.block(f.Body)
		return err
	})
}

func (in *Interpreter) take() { in.turn <- struct{}{} }
func (in *Interpreter) give() { <-in.turn }

// aside calls the kernel, which may block or run handlers, without the turn.
func (in *Interpreter) aside(call func() error) error {
	in.give()
	defer in.take()
	return call()
}
