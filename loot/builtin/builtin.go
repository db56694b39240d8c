// Package builtin is what LOOT offers without an import: its values, operators,
// functions and devices. Each is declared once, with its signature, doc line
// and code, for the checker, the interpreter, the editor and the reference.
//
// A file adds its own in init, with declare. Arguments arrive as the signature
// says, one to a parameter: a variadic one as a *List, and nil only where the
// default is nil.
package builtin

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
)

// Func is a built-in function, a member of a type or an operation of a device.
type Func struct {
	// Signature is LOOT's: "Match Screen.Wait(p: Pattern, timeout: Duration = nil)".
	// Any is every type but Secret. T is the item of a List, the value of a Map, or the first argument's type; K is the key of a Map.
	Signature string
	// Doc is a sentence or two. Overloads after the first may leave it out.
	Doc string
	Run func(Call) (Value, error)

	// Operator, if set, is the mark that calls the function in place of its name.
	Operator string
	// Names says what the first String argument is the name of, so that it can be verified early.
	Names Kind
	// Vet checks the arguments that are constants, before the run. The others are nil.
	Vet func(args []Value) error
	// Event means that only When can take it. Run returns an Event, and the signature's result is the type of `Event`.
	Event bool
	// Blocks lets other strands run meanwhile, so Run must not use objects or
	// lists other than a variadic argument. It is implied for the devices of a node.
	Blocks bool
	// Effect may be left out. It is then that of its device's operations, or else Answers if it has a result and Acts if not.
	Effect Effect
	// Asserts means that the interpreter runs it in place of Run, as it must see how its first argument comes out.
	// Retries makes it evaluate that until it holds, for as long as its last argument says.
	Asserts, Retries bool
	// Stops means that it always fails.
	Stops bool

	receiver  string
	needsNode bool
}

// Conversion is the Operator of a function that the checker calls unasked, to make an argument fit.
const Conversion = "conversion"

// Kind sorts the names that scripts mention.
type Kind string

// The kinds of name.
const (
	PatternName Kind = "pattern"
	SecretName  Kind = "secret"
	ParamName   Kind = "parameter"
	CommandName Kind = "command"
	ImageName   Kind = "image"
	ColumnName  Kind = "column"
	BarrierName Kind = "barrier"
	// Words are to be found on the screen, which may need the data of their language.
	Words Kind = "words"
)

// Devices has the doc line of each name that groups operations.
var Devices = map[string]string{
	"Screen":   "The node's video.",
	"Keyboard": "The node's keyboard.",
	"Mouse":    "The node's mouse.",
	"Time":     "Clocks, timers and waits. It needs no node.",
	"Power":    "The node's power control.",
	"Media":    "The node's virtual drive.",
	"Console":  "The node's serial line.",
	"Node":     "What the lab file says of the node.",
}

// Receiver returns the device or type before the dot of f, or "".
func (f *Func) Receiver() string { return f.receiver }

// NeedsNode reports whether f can run only on a node.
func (f *Func) NeedsNode() bool { return f.needsNode }

var all []*Func

// All returns every built-in.
func All() []*Func { return all }

func declare(funcs ...Func) {
	for _, f := range funcs {
		head, _, _ := strings.Cut(f.Signature, "(")
		if receiver, _, isMember := strings.Cut(head[strings.LastIndexByte(head, ' ')+1:], "."); isMember {
			f.receiver = receiver
		}
		f.Effect = cmp.Or(f.Effect, f.usualEffect(head))
		f.needsNode = Devices[f.receiver] != "" && f.receiver != "Time"
		f.Blocks = f.Blocks || f.NeedsNode() && f.receiver != "Node" && !f.Event
		all = append(all, &f)
	}
}

// Call is one use of a built-in. Args is valid only until Run returns.
type Call struct {
	Ctx context.Context
	// Self is the value before the dot, and is never nil for a member of a type.
	Self Value
	Args []Value
	// Node is the strand's. Outside any node it is one with no name and no devices.
	Node *Node
	Host *Host
	// Strand is the caller.
	Strand Strand
}

// Strand is what built-ins may ask of the code that calls them.
type Strand interface {
	// Script is the file of the innermost call that is not in the class library.
	Script() string
	// Round counts the rounds or rows of the running test from 1.
	Round() int
	// Verdict is that of the test whose Teardown is running, or else "".
	Verdict() string
	Sync(ctx context.Context, name string) error
}

// Host is the world beyond the nodes. It is called from many goroutines. A nil
// function knows no names, or drops what it is given.
type Host struct {
	// Print takes one line, without its end. node is "" where there is none.
	Print func(node, line string)
	// Metric takes a figure; unit is "s" for a Duration, and otherwise "".
	Metric func(node, name string, value float64, unit string)
	Param  func(name string) (value string, ok bool)
	// Secret must tell the redactor of what it returns.
	Secret func(name string) (string, error)
	// Redact masks the secrets that have been read.
	Redact func(text string) string
	// Exec runs a command of the lab file, and returns its standard output.
	Exec func(ctx context.Context, name string, args []string) (string, error)
	// Image returns the path or URL of an image of the lab file.
	Image func(name string) (string, error)
	// Shot takes a picture to keep, in which secrets are already blanked. name may be "".
	Shot func(node, name string, picture *frame.Frame)
	// Attach takes a text to keep as a file.
	Attach func(name, text string) error
	// AttachFiles is Exec with a folder as one more argument, whose files it keeps.
	AttachFiles func(ctx context.Context, name string, args []string) error
	// Pattern finds what a script's Pattern(name) is on a node with those
	// labels. If it is nil, the interpreter uses the program's own files.
	Pattern func(name, script string, labels []string) (*patterns.Pattern, error)
	// Retry, if set, is given the error of each operation, and may have it start again.
	Retry func(ctx context.Context, err error) bool
}

// ErrSkip is wrapped by the error of a test that called Skip.
var ErrSkip = errors.New("skipped")

// optional returns an argument whose default is nil, or the zero value in its place.
func optional[T any](arg Value) T {
	value, _ := arg.(T)
	return value
}

// each returns the items of a list argument.
func each[T any](arg Value) []T {
	items := arg.(*List).Items
	values := make([]T, len(items))
	for i, item := range items {
		values[i] = optional[T](item)
	}
	return values
}

func listOf[T any](values []T) *List {
	list := &List{Items: make([]Value, len(values))}
	for i, value := range values {
		list.Items[i] = value
	}
	return list
}

// property is a member that reads something off a value.
func property[T, R any](signature, doc string, read func(T) R) Func {
	return Func{Signature: signature, Doc: doc, Run: func(c Call) (Value, error) { return read(c.Self.(T)), nil }}
}

// method is a member with one argument, which cannot fail.
func method[T, A, R any](signature, doc string, run func(T, A) R) Func {
	return Func{Signature: signature, Doc: doc, Run: func(c Call) (Value, error) { return run(c.Self.(T), c.Args[0].(A)), nil }}
}

// function has one argument, and cannot fail.
func function[A, R any](signature, doc string, run func(A) R) Func {
	return Func{Signature: signature, Doc: doc, Run: func(c Call) (Value, error) { return run(c.Args[0].(A)), nil }}
}

// conversion lets a value of one type stand for another.
func conversion[A, R any](from, to string, convert func(A) R) Func {
	f := function(to+" Op(value: "+from+")", "", convert)
	f.Operator = Conversion
	return f
}

// vetName is a Vet that looks the first argument up, if it is a constant.
func vetName[T any](lookUp func(string) (T, error)) func([]Value) error {
	return func(args []Value) (err error) {
		if name, known := args[0].(string); known {
			_, err = lookUp(name)
		}
		return err
	}
}

// orNil keeps a nil pointer from becoming a Value that is not nil.
func orNil[T any](pointer *T) Value {
	if pointer == nil {
		return nil
	}
	return pointer
}
