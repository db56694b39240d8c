// Package session lets a person or another program drive one node, a step at a time, with the guarantees and the evidence of a script.
// The prompt, the session protocol and the MCP server all stand on it.
//
// One goroutine uses a Session. Handlers run on it too, inside its calls and in Idle, and may call it in turn.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Options are a session's settings.
type Options struct {
	// Options has the world, the timeouts, the folder for evidence and where printed lines go.
	runner.Options
	// Open opens the node, at first and again after its rig has broken. If it is nil, there is no node.
	Open func(context.Context) (runner.Machine, error)
	// Folder is where imports and patterns are found. Confined refuses those outside it.
	Folder   string
	Confined bool
	// Allow lists the Abilities that the client may use.
	Allow []string
	// AtPrompt has handlers end with their input.
	AtPrompt bool
	// Withheld is that of kernel.Options.
	Withheld []string
	// Shot, if set, takes the pictures of Screen.Shot in place of the evidence.
	Shot func(*frame.Frame)
	// Report, if set, is told of the folder of each test that needs a report.
	Report func(dir string)
}

// Abilities are what a client may use only if it is allowed to.
var Abilities = []string{"power", "media", "commands"}

// VetAbilities refuses a name that is none of them.
func VetAbilities(names []string) error {
	for _, name := range names {
		if !slices.Contains(Abilities, name) {
			return fmt.Errorf("%q cannot be allowed; it must be one of %s", clip.To(name, longestName), strings.Join(Abilities, ", "))
		}
	}
	return nil
}

// Session is a node, and all that has been declared so far.
type Session struct {
	options Options
	// life ends when the client has gone.
	life        context.Context
	live        *runner.Live
	interpreter *interp.Interpreter
	program     *check.Program
	calls       calls

	test
	// handling is set while a client's handler runs.
	handling bool
	inputs   int
}

// Value is a LOOT value with its type. The zero Value is nil.
type Value struct {
	// V may also be a List or a Map, in an argument.
	V    builtin.Value
	Type code.Type
}

// Result is what an input gave.
type Result struct {
	Value
	// Program is nil only if the input has mistakes.
	Program *check.Program
}

// Shows reports whether the input ended with a value that is worth showing.
func (r Result) Shows() bool { return r.Type != code.Type{} && !r.Program.Echo.OnlyMoment() }

// New makes a session, which opens its node when it first needs it. When ctx ends, so does whatever is under way.
func New(ctx context.Context, options Options) *Session {
	s := &Session{options: options, life: ctx, live: runner.NewLive(options.Options)}
	s.live.Withheld = options.Withheld
	env := s.live.Environment()
	env.Permit = s.permit
	if options.Open == nil {
		env.Nodes = nil
	}
	if options.Shot != nil {
		env.Shot = func(_, _ string, picture *frame.Frame) { options.Shot(picture) }
	}
	s.interpreter = interp.New(nil, env)
	return s
}

// Close ends any test as interrupted, releases all input and closes the node.
func (s *Session) Close() {
	_, _ = s.End(status.Interrupted.Errorf("the session ended"), nil) // nobody is left to tell
	s.live.Close()
}

// Node is the machine. It can be used once Ready has succeeded.
func (s *Session) Node() *builtin.Node { return s.live.Node }

// Options returns the session's settings.
func (s *Session) Options() Options { return s.options }

// At says where in its own files the client is, for the evidence of the next steps.
func (s *Session) At(place trace.Place) { s.live.At = place }

// Inputs counts the operations that have set out to send input, or to switch the power or the drive.
func (s *Session) Inputs() int { return s.inputs }

// During returns a context that ends with a request's, and when the client has gone.
func (s *Session) During(request context.Context) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(s.life)
	unwatch := context.AfterFunc(request, func() { cancel(status.Interrupted.Errorf("the client cancelled it")) })
	return ctx, func() { unwatch(); cancel(nil) }
}

func (s *Session) permit(f *builtin.Func) error {
	ability := map[string]string{"Power": "power", "Media": "media"}[f.Receiver()]
	if f.Names == builtin.CommandName {
		ability = "commands"
	}
	if ability != "" && !slices.Contains(s.options.Allow, ability) {
		return status.Wrong.Errorf("this session may not use %s; start it with --allow %[1]s", ability)
	}
	if f.Effect == builtin.SendsInput || f.Effect == builtin.WritesConsole || f.Effect == builtin.Switches {
		s.inputs++
	}
	return nil
}

// Broken reports whether the rig has broken.
func (s *Session) Broken() bool { return s.live.Attached() && s.Node().Err() != nil }

// Ready opens the node if need be. It returns, once, what went wrong while the session was idle.
// A rig that has broken is opened again, but not within a test.
func (s *Session) Ready() error {
	if err := s.untold; err != nil {
		s.untold = nil
		return err
	}
	if s.options.Open == nil || s.handling {
		return nil
	}
	if s.Broken() && s.name == "" {
		_ = s.disarmAll(s.Node().Err()) // it has been told
		s.live.Detach()
	}
	if !s.live.Attached() {
		machine, err := s.options.Open(s.life)
		if err == nil {
			err = s.live.Attach(s.life, machine)
		}
		if err != nil {
			return err
		}
	}
	if s.guards == nil && !s.options.AtPrompt {
		s.guards = s.interpreter.Begin(s.life)
	}
	return nil
}

func (s *Session) loader() *check.Loader {
	loader := &check.Loader{KeepRefs: true}
	if s.options.Confined {
		loader.Root = project.Canonical(s.options.Folder)
	}
	return loader
}

func (s *Session) prompt() check.Prompt {
	return check.Prompt{Before: s.program, Dir: s.options.Folder, Lasting: s.options.Open != nil && !s.options.AtPrompt && !s.handling}
}

// Check checks an input without running it. Files and patterns are read afresh each time.
func (s *Session) Check(source string) (*check.Program, error) {
	return s.loader().Continue(s.prompt(), source)
}

// Run checks and runs one input. If that fails, all keys are released and what it declared is forgotten.
func (s *Session) Run(ctx context.Context, source string) (Result, error) {
	program, err := s.Check(source)
	if err != nil {
		return Result{}, err
	}
	value, err := s.execute(ctx, program, nil)
	if err != nil {
		return Result{Program: program}, cmp.Or(s.releaseInput(), err)
	}
	if program.HasDeclarations() {
		s.program, s.calls = program, calls{}
	}
	s.armImports()
	return Result{value, program}, nil
}

func (s *Session) execute(ctx context.Context, program *check.Program, given map[*code.Var]builtin.Value) (Value, error) {
	if err := s.Ready(); err != nil {
		return Value{}, err
	}
	echoed, err := s.interpreter.Continue(ctx, program, given)
	if err != nil && ctx.Err() != nil {
		err = cmp.Or(s.releaseInput(), err)
	}
	// An input may return before its last expression.
	list, _ := echoed.(*builtin.List)
	if err != nil || list == nil || program.Echo == nil {
		return Value{}, s.note(err)
	}
	return Value{list.Items[0], program.Echo.Type}, nil
}

func (s *Session) releaseInput() error {
	if !s.live.Attached() {
		return nil
	}
	return s.Node().ReleaseInput()
}

// Idle runs the handlers until next gives something, or is closed, or the client has gone.
func Idle[T any](s *Session, next <-chan T) (item T, ok bool) {
	arrived := make(chan struct{})
	go func() {
		defer close(arrived)
		select {
		case item, ok = <-next:
		case <-s.life.Done():
		}
	}()
	for s.live.Attached() && s.Node().Err() == nil && s.life.Err() == nil {
		err := s.Node().Block(s.life, arrived)
		if err == nil {
			break
		}
		s.untold = cmp.Or(s.untold, s.note(err))
	}
	<-arrived
	return item, ok
}

// Undecided reports whether a failure means that the screen gave no answer.
func Undecided(err error) bool {
	failure, _ := errors.AsType[*kernel.Failure](err)
	return failure != nil && failure.Undecided
}

// Bare is an error's message without its place, which means nothing to a client that wrote no LOOT.
func Bare(err error) string {
	if mistakes, ok := errors.AsType[check.Errors](err); ok {
		return mistakes[0].Message
	}
	if placed, ok := errors.AsType[*interp.Error](err); ok {
		return placed.Err.Error()
	}
	return err.Error()
}
