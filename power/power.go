// Package power covers what a lab does to a machine besides video and input:
// power, virtual media and the serial console.
package power

import (
	"context"
	"errors"
)

// Action is something done to a machine's power.
type Action string

// The actions. Off is hard; Shutdown asks the system through ACPI.
const (
	On       Action = "on"
	Off      Action = "off"
	Reset    Action = "reset"
	Shutdown Action = "shutdown"
)

// ErrUnsupported means that the controller has no such action. Nothing was done.
var ErrUnsupported = errors.New("the power controller cannot do that")

// Switch controls a machine's power. On and Off do nothing to a machine that
// is already in that state.
type Switch interface {
	Power(ctx context.Context, action Action) error
}

// Media is a machine's virtual drive.
type Media interface {
	// Insert replaces the medium with an image: a path or a URL from the lab file.
	Insert(ctx context.Context, image string) error
	Eject(ctx context.Context) error
}
