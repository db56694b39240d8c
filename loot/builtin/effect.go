package builtin

import "strings"

// Effect says what a built-in is called for.
type Effect int

// The effects.
const (
	// Answers means that it is called for its result alone, so throwing that away is a mistake.
	Answers Effect = iota + 1
	// Waits lets time pass, perhaps until the machine shows something.
	Waits
	// Reports adds to the output or the evidence, and to nothing that a test is judged by.
	Reports
	// SendsInput is for the keyboard and the mouse.
	SendsInput
	// WritesConsole sends text down the serial line.
	WritesConsole
	// Switches acts on the power or the drive.
	Switches
	// Acts is anything else: it judges, changes a value or a setting, or reaches outside the run.
	Acts
)

// deviceEffects has the Effect of a device's operations, and then of those that differ from the rest.
var deviceEffects = map[string]Effect{
	"Keyboard": SendsInput, "Keyboard.Led": Answers, "Keyboard.Layout": Acts, "Keyboard.Pace": Acts, "Keyboard.Confirm": Acts,
	"Mouse": SendsInput, "Mouse.Position": Answers,
	"Console": Acts, "Console.Write": WritesConsole, "Console.Wait": Waits,
	"Power": Switches, "Media": Switches,
	"Screen.Wait": Waits, "Screen.WaitAny": Waits, "Screen.WaitGone": Waits, "Screen.WaitNew": Waits, "Screen.WaitStill": Waits,
	"Screen.Only": Waits, "Screen.Shot": Reports,
	"Time.Sleep": Waits, "Time.Await": Waits,
}

// usualEffect is the Effect of a built-in that declares none. head is its signature up to the bracket.
func (f *Func) usualEffect(head string) Effect {
	name := head[strings.LastIndexByte(head, ' ')+1:]
	switch {
	case f.Event:
		return Answers
	case deviceEffects[name] != 0:
		return deviceEffects[name]
	case deviceEffects[f.receiver] != 0:
		return deviceEffects[f.receiver]
	case name == head:
		return Acts // it has no result
	}
	return Answers
}

// with gives a built-in its Effect.
func (f Func) with(effect Effect) Func {
	f.Effect = effect
	return f
}
