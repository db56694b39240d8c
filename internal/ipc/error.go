package ipc

import (
	"context"
	"errors"

	"github.com/lootrig/lootrig/internal/status"
)

// sentinels are by their texts.
var sentinels = map[string]error{}

func init() { Register(context.Canceled, context.DeadlineExceeded) }

// Register lets errors.Is find these errors in the other process too. Call it from an init function.
func Register(errs ...error) {
	for _, err := range errs {
		sentinels[err.Error()] = err
	}
}

// Error is an error on its way: its text, its status if it has one, and the registered errors that it wraps.
type Error struct {
	Text  string
	Code  status.Code
	Wraps []string
}

// Pack is nil for no error.
func Pack(err error) *Error {
	if err == nil {
		return nil
	}
	packed := &Error{Text: err.Error()}
	if status.Marked(err) {
		packed.Code = status.Of(err)
	}
	for text, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			packed.Wraps = append(packed.Wraps, text)
		}
	}
	return packed
}

// Err is the inverse of Pack.
func (e *Error) Err() error {
	if e == nil {
		return nil
	}
	err := &unpacked{text: e.Text}
	for _, text := range e.Wraps {
		err.wraps = append(err.wraps, sentinels[text])
	}
	if e.Code == status.OK {
		return err
	}
	return e.Code.Mark(err)
}

type unpacked struct {
	text  string
	wraps []error
}

func (u *unpacked) Error() string   { return u.text }
func (u *unpacked) Unwrap() []error { return u.wraps }
