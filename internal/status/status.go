// Package status sorts errors by who is at fault, which decides the verdict
// of a test and the exit status of a command.
package status

import (
	"errors"
	"fmt"
)

// Code is a command's exit status.
type Code int

// The exit statuses.
const (
	OK     Code = 0
	Failed Code = 1 // a test failed, or nothing was found
	Wrong  Code = 2 // a wrong script, file or flag
	Broken Code = 3 // the rig failed

	Interrupted Code = 130 // stopped by Ctrl-C or SIGTERM, as shells report it
)

type marked struct {
	error
	code Code
}

func (m marked) Unwrap() error { return m.error }

// Errorf formats an error that carries the code.
func (c Code) Errorf(format string, args ...any) error {
	return marked{fmt.Errorf(format, args...), c}
}

// Mark gives err the code unless it is nil or already has one.
func (c Code) Mark(err error) error {
	if err == nil || Marked(err) {
		return err
	}
	return marked{err, c}
}

// Marked reports whether err has a code.
func Marked(err error) bool {
	_, has := errors.AsType[marked](err)
	return has
}

// Of returns the code of err. An error that has none is the user's to fix.
func Of(err error) Code {
	if err == nil {
		return OK
	}
	if m, has := errors.AsType[marked](err); has {
		return m.code
	}
	return Wrong
}
