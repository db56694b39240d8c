package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/syntax"
)

// Error is why a script stopped, and where. Err carries the status code. It is
// the context's cause after a cancellation, and wraps builtin.ErrSkip after Skip.
type Error struct {
	// Pos is the innermost place outside the class library, and Line its source.
	Pos  syntax.Pos
	Line string
	// Node is the one that failed first, or "" outside any.
	Node string
	// Stack starts with the innermost call. The middle of a very deep one is left out.
	Stack []Frame
	Err   error

	// final means that no try can catch it: it has left a handler, or a handler could not do its job.
	final bool
	// foreign means that it comes from what a file's tests share: instantiation, Setup or a guard.
	foreign bool
}

// Frame is a call under way, and how far it had got.
type Frame struct {
	Name string
	Pos  syntax.Pos
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// fail gives an error its place, unless it comes from a handler and has one.
func (s *strand) fail(pos syntax.Pos, err error) error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*Error](err); ok {
		return placed
	}
	e := &Error{Pos: s.inScript(pos), Node: s.node.Name, Err: err}
	_, e.final = errors.AsType[*kernel.HandlerError](err)
	for f := s.frame; f != nil; f = f.caller {
		name := f.f.Name
		if f.f.Class != nil && !f.f.Constructor {
			name = f.f.Class.Name + "." + name
		}
		e.Stack = append(e.Stack, Frame{name, pos})
		if file := f.f.File; e.Line == "" && file != nil && pos == e.Pos {
			e.Line = pos.LineIn(file.Source)
		}
		if f.caller != nil {
			pos = *f.calledAt
		}
	}
	const kept = 10
	if len(e.Stack) > 2*kept {
		e.Stack = slices.Concat(e.Stack[:kept], e.Stack[len(e.Stack)-kept:])
	}
	return e
}

func (s *strand) failf(pos syntax.Pos, format string, args ...any) error {
	return s.fail(pos, fmt.Errorf(format, args...))
}

// final makes an error one that no try can catch.
func final(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.final = true
	}
	return err
}

func foreign(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.foreign = true
	}
	return err
}

// OwnFailure reports whether an error is a sure failure that the test's own body has found.
func OwnFailure(err error) bool {
	e, placed := errors.AsType[*Error](err)
	failure, _ := errors.AsType[*kernel.Failure](err)
	return placed && !e.foreign && status.Of(err) == status.Failed && (failure == nil || !failure.Undecided)
}

// isCatchable reports whether an error is of the kind that try catches.
func isCatchable(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && !e.final && status.Of(e) == status.Failed && !errors.Is(e, builtin.ErrSkip)
}

// catchable returns the message of an error that try catches.
func (s *strand) catchable(err error) (message string, ok bool) {
	if !isCatchable(err) || s.ctx.Err() != nil {
		return "", false
	}
	e, _ := errors.AsType[*Error](err)
	return e.Err.Error(), true
}

// catching notes that the strand's failures will be caught, until done is called.
func (s *strand) catching() (done func()) {
	outer := s.catcher
	if outer == nil {
		s.catcher = s.ctx
	}
	return func() { s.catcher = outer }
}

// survives returns the context in which the test goes on after a failure, or nil if that failure is its end.
func (s *strand) survives(failure error) context.Context {
	switch {
	case s.tearingDown && errors.Is(failure, builtin.ErrSkip) && s.ctx.Err() == nil:
		return s.ctx
	case s.catcher != nil && s.catcher.Err() == nil && (isCatchable(failure) || errors.Is(failure, errOtherNodeFailed)):
		return s.catcher
	}
	return nil
}
