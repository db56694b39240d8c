package kernel

import (
	"fmt"
	"image"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/locate"
)

// Failure is a machine's misbehaviour, with the evidence.
type Failure struct {
	Message string
	// Screen is the picture at that moment with secrets blanked, or nil.
	Screen *frame.Frame
	// Missed are the pictures that were wanted, and are not on it.
	Missed []locate.Lack
	// Marks are the places that the message speaks of.
	Marks []image.Rectangle
	// Undecided means that it cannot be told whether the machine misbehaved.
	Undecided bool
}

func (f *Failure) Error() string { return f.Message }

// Fail returns a status.Failed error that wraps a Failure showing the screen now, with marks.
func (n *Node) Fail(marks []image.Rectangle, format string, args ...any) error {
	return n.fail(Failure{Marks: marks, Message: fmt.Sprintf(format, args...)})
}

// CannotTell is Fail for a question that the screen does not answer.
func (n *Node) CannotTell(format string, args ...any) error {
	return n.fail(Failure{Undecided: true, Message: fmt.Sprintf(format, args...)})
}

// fail adds the screen to a failure, and the pictures of some targets that are not on it.
func (n *Node) fail(failure Failure, wanted ...*target) error {
	failure.Screen = n.Screen.Evidence()
	if failure.Screen != nil && len(wanted) > 0 {
		failure.Missed = n.Screen.lacking(failure.Screen, wanted)
	}
	return status.Failed.Mark(&failure)
}

// HandlerError is the error of a handler, as the operation that it interrupted
// returns it. It fails the test, so a try around that operation must not catch it.
type HandlerError struct{ Err error }

func (e *HandlerError) Error() string { return e.Err.Error() }
func (e *HandlerError) Unwrap() error { return e.Err }
