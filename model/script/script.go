// Package script writes cases as LOOT: a procedure for each state and event
// that they use, and a Test for each case.
package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/loot/syntax"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
)

// Options say where a script goes, and what more its tests do.
type Options struct {
	// Path is the file that it will be. Imports and patterns are found from there.
	Path string
	// Declarations are added to the file, Before to each test once it is at the start, and Catch to a failure of one, with its message in e.
	Declarations, Before, Catch string
	// Values, if set, gives each step of the only case the number of its values. Otherwise they are used in turn.
	Values []int
}

// Script is a suite.
type Script struct {
	Source string
	// Undefined are the events that the model gives no code for; a test fails at one.
	// Unchecked are the states that it gives nothing to recognise by.
	Undefined, Unchecked []string
	// Switches is set if the first test, apart from Setup, can act on the power or the media.
	Switches bool
}

type writer struct {
	*explore.Space
	options Options
	Script
	procedures, tests strings.Builder
	// routines are the imported ones that need no arguments.
	routines map[string]bool
	names    model.Names
	written  map[any]string
	uses     []int
}

// Write makes the script, and checks it. With mistakes it returns both.
func Write(space *explore.Space, cases []model.Case, options Options) (Script, error) {
	w := &writer{Space: space, options: options, routines: map[string]bool{}, names: model.Names{}, written: map[any]string{}, uses: make([]int, len(space.Transitions))}
	w.options.Path = cmp.Or(options.Path, strings.TrimSuffix(space.Path, filepath.Ext(space.Path))+"-suite"+project.Ext)
	head := w.head()
	if err := w.reserve(head); err != nil {
		return Script{Source: head}, err
	}
	for i, c := range cases {
		if err := w.test(i+1, c); err != nil {
			return Script{}, fmt.Errorf("case %d: %w", i+1, err)
		}
	}
	fixtures := w.fixtures()
	source, err := format.Source(w.options.Path, head+w.procedures.String()+fixtures+w.tests.String())
	if err != nil {
		return Script{}, err
	}
	w.Source = source
	program, err := w.load(source)
	if err == nil && len(program.Tests) > 0 {
		setup := program.Plan(&check.Test{})
		w.Switches = slices.ContainsFunc(program.Plan(program.Tests[0])[len(setup):], func(a check.Action) bool { return a.Switches })
	}
	return w.Script, err
}

func (w *writer) load(source string) (*check.Program, error) {
	loader := check.Loader{Sources: map[string]string{project.Canonical(w.options.Path): source}}
	return loader.Load(w.options.Path)
}

func (w *writer) head() string {
	lines := []string{format.Comment(strings.TrimPrefix(model.SuiteHeader, "//") + filepath.Base(w.Path) + ". Change the model, not this file."), ""}
	for _, path := range w.ImportsFrom(filepath.Dir(w.options.Path)) {
		lines = append(lines, "import "+format.Quote(path))
	}
	var globals []string
	for _, v := range w.Variables {
		globals = append(globals, v.Name+" := "+literal(v.Value, v.Value))
	}
	for _, input := range w.Inputs {
		globals = append(globals, input.Name+": String")
	}
	if len(w.Errors) > 0 {
		globals = append(globals, "errorExpected := false")
	}
	if lines = append(lines, "", w.Declarations, "", w.options.Declarations, ""); globals != nil {
		lines = append(append(lines, "instantiation"), globals...)
	}
	return strings.Join(lines, "\n") + "\n\n"
}

// reserve learns the names that the model's own LOOT has taken.
func (w *writer) reserve(head string) error {
	program, err := w.load(head)
	if err != nil {
		return err
	}
	for _, unit := range append(slices.Clip(program.Imports), program.Unit) {
		for _, routine := range unit.Routines {
			w.names[routine.Name], w.routines[routine.Name] = 1, w.routines[routine.Name] || len(routine.Params) == 0
		}
		for _, class := range unit.Classes {
			w.names[class.Name] = 1
		}
	}
	return nil
}

// literal writes a variable's value in the type of its first one, if it fits that.
func literal(value, first any) string {
	switch value := value.(type) {
	case string:
		return format.Quote(value)
	case json.Number:
		if x, err := value.Float64(); err == nil && fmt.Sprintf("%T", first) == "float64" {
			return literal(x, first)
		}
	case float64:
		if text := strconv.FormatFloat(value, 'f', -1, 64); strings.Contains(text, ".") {
			return text
		}
		return strconv.FormatFloat(value, 'f', 1, 64)
	case nil:
		return "nil"
	}
	return fmt.Sprint(value)
}

// routine returns the call of the imported routine that has an element's name, if there is one.
func (w *writer) routine(name string) string {
	for _, name := range []string{name, format.Name(name)} {
		if w.routines[name] {
			return name + "()"
		}
	}
	return ""
}

func (w *writer) procedure(of any, name, doc string, lines ...string) string {
	name = w.names.Distinct(format.Name(name), "_")
	fmt.Fprintf(&w.procedures, "%s\nprocedure %s() {\n%s}\n\n", format.Comment(doc), name, block(lines...))
	w.written[of] = name + "()"
	return w.written[of]
}

func block(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" {
			text.WriteString(line + "\n")
		}
	}
	return text.String()
}

// arrival returns the call that checks a state, if there is anything to check.
func (w *writer) arrival(state *model.State) string {
	if call, known := w.written[state]; known {
		return call
	}
	checks := state.Check
	if state.Shows != "" {
		checks = strings.TrimSpace("Screen.Wait(" + state.Shows + ")\n" + checks)
	}
	if checks != "" {
		return w.procedure(state, "In "+state.Name, "Checks the state "+state.Name+".", checks)
	}
	if w.written[state] = w.routine(state.Name); w.written[state] == "" && !state.Pseudo {
		w.Unchecked = append(w.Unchecked, state.Name)
	}
	return w.written[state]
}

// event returns the call that causes an event and checks its outcome.
func (w *writer) event(t *model.Transition) string {
	if call, known := w.written[t]; known {
		return call
	}
	do := cmp.Or(t.Do, w.routine(t.Event))
	if do == "" && !t.Free {
		do, w.Undefined = "Fail("+format.Quote("the model does not say how to cause "+t.Event)+")", append(w.Undefined, t.Event)
	}
	var allow string
	if len(w.Errors) > 0 {
		allow = fmt.Sprint("errorExpected = ", t.To.Error)
	}
	var closed string
	if t.Closes && t.From.Shows != "" && t.From.Shows != t.To.Shows {
		closed = "Screen.WaitGone(" + t.From.Shows + ")"
	}
	// The class at the start of the comment is what `loot run --order` weighs.
	return w.procedure(t, "On "+t.From.Name+" "+t.Event, fmt.Sprint(t.Class, ": ", t), allow, do, w.arrival(t.To), closed, t.Expect, "Note("+format.Quote(t.String())+")")
}

// assignments sets the variables that differ between two nodes. before may be nil.
func (w *writer) assignments(before, after *explore.Node) (lines []string) {
	if len(w.Variables) == 0 || before != nil && before.SameValues(after) {
		return nil
	}
	values, earlier := after.Values(), map[string]any{}
	if before != nil {
		earlier = before.Values()
	}
	for _, v := range w.Variables {
		if now := literal(values[v.Name], v.Value); before == nil || now != literal(earlier[v.Name], v.Value) {
			lines = append(lines, v.Name+" = "+now)
		}
	}
	return lines
}

func (w *writer) fixtures() string {
	setup := w.assignments(nil, w.Root)
	for _, input := range w.Inputs {
		setup = append(setup, input.Name+" = "+format.Quote(append(slices.Clip(input.Values["default"]), "")[0]))
	}
	if len(w.Errors) > 0 {
		setup = append(setup, "errorExpected = false")
	}
	text := block(append(setup, w.Setup)...)
	if text != "" {
		text = "Setup do\n" + text + "endsetup\n\n"
	}
	if w.Teardown != "" {
		text += "Teardown do\n" + block(w.Teardown) + "endteardown\n\n"
	}
	return text
}

func (w *writer) test(number int, c model.Case) error {
	nodes, err := w.Follow(c)
	if err != nil {
		return err
	}
	handlers := []string{w.Handlers}
	for _, pattern := range w.Errors {
		handlers = append(handlers, "When Screen.Appear("+pattern+`) do if not errorExpected then Fail("an error dialog appeared") endif endwhen`)
	}
	var steps strings.Builder
	steps.WriteString(block(w.arrival(w.Start), w.options.Before, "Note("+format.Quote(model.StartNote)+")"))
	at := w.Root
	for i, t := range c {
		use := w.uses[t.Index]
		if w.uses[t.Index]++; w.options.Values != nil {
			use = w.options.Values[i]
		}
		lines := w.assignments(at, nodes[i])
		for _, take := range t.Takes {
			lines = append(lines, take.Input.Name+" = "+format.Quote(take.Value(use)))
		}
		steps.WriteString(block(append(lines, w.event(t))...))
		if at = nodes[i]; steps.Len()+w.tests.Len()+w.procedures.Len() > syntax.MaxFileSize {
			return fmt.Errorf("the script passes the limit of %d MiB; keep fewer cases, or split the model", syntax.MaxFileSize>>20)
		}
	}
	body := steps.String()
	if w.options.Catch != "" {
		body = "try\n" + body + "catch e\n" + block(w.options.Catch) + "endtry\n"
	}
	fmt.Fprintf(&w.tests, "Test %s do\n%s%sendtest\n\n", format.Quote(title(number, c)), block(handlers...), body)
	return nil
}

func title(number int, c model.Case) string {
	const shown = 8
	events := strings.Join(c[:min(shown, len(c))].Path().Events, ", ")
	if len(c) > shown {
		events += fmt.Sprintf(" and %d more", len(c)-shown)
	}
	return fmt.Sprintf("%d: %s", number, events)
}
