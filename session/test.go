package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/interp"
	"github.com/lootrig/lootrig/trace"
)

// test is the stretch for which handlers last. The time between a client's tests is one too, without a name.
type test struct {
	name, evidence string
	// guards is nil until the node is first used.
	guards   *interp.LiveTest
	handlers []*kernel.Handler
	// failed is the first failure of a handler, which the test cannot pass after.
	failed error
	// untold is what went wrong while the session was idle.
	untold error
}

// Ended is how a test ended.
type Ended struct {
	trace.Result
	// Evidence is its folder, or "".
	Evidence string
}

// note returns an error, and keeps it if it is a handler's.
func (s *Session) note(err error) error {
	if interp.FromHandler(err) && status.Of(err) != status.Interrupted {
		s.failed = cmp.Or(s.failed, err)
	}
	return err
}

// Begin starts a test. sources has the texts of the files that At will name.
func (s *Session) Begin(name string, sources map[string]string) error {
	if name == "" {
		return errors.New("a test needs a name")
	}
	if s.name != "" || s.handling {
		return errors.New("a test cannot begin within a test or a handler")
	}
	armed := len(s.handlers) > 0 || s.guards != nil && s.guards.HasHandlers()
	_, _ = s.End(builtin.ErrSkip, nil) // what came before keeps no evidence
	if armed {
		return errors.New("a handler was armed outside any test, and cannot last into this one; arm it in each test, or import a file that has it as a guard")
	}
	s.calls = calls{}
	if err := s.Ready(); err != nil {
		return err
	}
	s.name, s.evidence = name, s.live.Begin(name, sources)
	s.armImports()
	return nil
}

// armImports arms the guards of imported files, which are for tests only. One that fails at once is told of as any other is.
func (s *Session) armImports() {
	if s.name != "" && s.guards != nil && s.program != nil && !s.handling {
		s.untold = cmp.Or(s.untold, s.note(s.guards.ArmImports(s.program)))
	}
}

// End disarms the handlers, releases all input, and judges the test. outcome is nil if the client found no fault, and stack is where it did.
// The error tells of evidence that was lost.
func (s *Session) End(outcome error, stack []trace.Place) (Ended, error) {
	if s.handling {
		return Ended{}, errors.New("a handler cannot end its test")
	}
	if errors.Is(outcome, builtin.ErrSkip) {
		outcome = cmp.Or(s.failed, outcome)
	}
	outcome = s.disarmAll(cmp.Or(outcome, s.failed))
	result, lost := s.live.End(s.life, outcome, stack)
	ended := Ended{result, s.evidence}
	if s.options.Report != nil && s.evidence != "" && result.Verdict.Status() != status.OK {
		s.options.Report(s.evidence)
	}
	s.test = test{}
	s.live.Begin("", nil)
	return ended, lost
}

func (s *Session) disarmAll(outcome error) error {
	if len(s.handlers) > 0 {
		if outcome == nil {
			outcome = s.Node().Disarm(s.life, s.handlers...)
		}
		s.Node().Drop(s.handlers...)
	}
	if s.guards != nil {
		outcome = s.guards.End(outcome)
	}
	s.handlers, s.guards = nil, nil
	return outcome
}

// When is a handler whose code is the client's.
type When struct {
	Event Call
	Once  bool
	// OnlyInput is that of kernel.When.
	OnlyInput bool
	// Run may call the session. Its error fails the test.
	Run func(ctx context.Context, event Value) error
}

// Arm arms a handler until Disarm, or the end of the test.
func (s *Session) Arm(ctx context.Context, when When) (*kernel.Handler, error) {
	value, err := s.call(ctx, when.Event, true)
	if err != nil {
		return nil, err
	}
	event, isEvent := value.V.(builtin.Event)
	if !isEvent {
		return nil, errors.New(when.Event.Name + " is not an event, such as Screen.Appear")
	}
	run := func(ctx context.Context, what kernel.Occurrence) error {
		at := s.live.At
		s.handling = true
		defer func() { s.handling, s.live.At = false, at }()
		return when.Run(ctx, Value{event.Value(what), value.Type})
	}
	handler, err := s.Node().Arm(ctx, kernel.When{Trigger: event.Trigger, Once: when.Once, OnlyInput: when.OnlyInput, Run: run})
	if err == nil {
		s.handlers = append(s.handlers, handler)
	}
	return handler, s.note(err)
}

// Disarm ends a handler as the end of its block would: it first sees the result of the last input.
func (s *Session) Disarm(ctx context.Context, handler *kernel.Handler) error {
	if !slices.Contains(s.handlers, handler) {
		return nil
	}
	s.handlers = slices.DeleteFunc(s.handlers, func(h *kernel.Handler) bool { return h == handler })
	err, untold := s.note(s.Node().Disarm(ctx, handler)), s.untold
	s.untold = nil
	return cmp.Or(untold, err)
}
