package wire

import (
	"time"

	"github.com/lootrig/lootrig/hid"
)

// Play asks the pod to send steps, timing them itself.
type Play struct {
	Steps []Step `cbor:"1,keyasint"`
	// The steps start at any time until Prompt. From then until StartBy they
	// start only if no match, signal or video mode has changed since frame Seen.
	Prompt  Stamp  `cbor:"2,keyasint"`
	StartBy Stamp  `cbor:"3,keyasint"`
	Seen    uint64 `cbor:"4,keyasint,omitempty"`
	// Layout is the name of hid.ActiveLayout, if there is one.
	Layout string `cbor:"5,keyasint,omitempty"`
}

// Step is a hid.Step.
type Step struct {
	_      struct{} `cbor:",toarray"`
	Report Report
	Pause  time.Duration
}

// Report is a hid.Report.
type Report struct {
	Kind      hid.Kind      `cbor:"1,keyasint,omitempty"`
	Modifiers hid.Modifiers `cbor:"2,keyasint,omitempty"`
	Keys      [6]hid.Key    `cbor:"3,keyasint,omitzero"`
	Buttons   hid.Buttons   `cbor:"4,keyasint,omitempty"`
	X         int16         `cbor:"5,keyasint,omitempty"`
	Y         int16         `cbor:"6,keyasint,omitempty"`
	Wheel     int8          `cbor:"7,keyasint,omitempty"`
}

// Touch is a report that the pod passed on from its real keyboard or mouse.
type Touch struct {
	Report    Report `cbor:"1,keyasint"`
	Delivered Stamp  `cbor:"2,keyasint"`
}
