package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/format"
	"github.com/lootrig/lootrig/model"
)

// classReader makes a state of each window that a script instantiates, and an event of each of its own operations.
type classReader struct {
	m       *model.Model
	windows []*code.Var
	states  map[*code.Var]*model.State
	names   model.Names
	// replacing are the events that close their own window as they open another.
	replacing map[*model.Transition]bool
}

func descends(class *code.Class, ancestor string) bool {
	return slices.ContainsFunc(slices.Collect(class.Lineage), func(c *code.Class) bool { return c.Name == ancestor && check.InLibrary(c.Pos) })
}

func fromClasses(path string) (*model.Model, error) {
	program, err := new(check.Loader).Load(path)
	if err != nil {
		return nil, err
	}
	r := classReader{m: &model.Model{Imports: []string{filepath.Base(path)}}, states: map[*code.Var]*model.State{}, names: model.Names{}, replacing: map[*model.Transition]bool{}}
	for _, unit := range append(slices.Clip(program.Imports), program.Unit) {
		for _, global := range unit.Globals {
			if r.names.Distinct(global.Name, ""); global.Type.IsObject() && descends(global.Type.Class, "Application") {
				state := r.m.AddState(global.Name)
				state.Window, state.Shows = global.Name, global.Name
				r.windows, r.states[global] = append(r.windows, global), state
			}
		}
	}
	if len(r.windows) == 0 {
		return nil, fmt.Errorf("%s: its instantiation makes no window", path)
	}
	main := max(0, slices.IndexFunc(r.windows, func(v *code.Var) bool { return !descends(v.Type.Class, "DialogBox") }))
	r.m.Start = r.states[r.windows[main]]
	closers := map[*code.Var][]*code.Func{}
	for _, window := range r.windows {
		closers[window] = r.events(window)
	}
	for _, window := range r.windows {
		r.close(window, closers[window])
	}
	return r.m, nil
}

// window returns the window that an expression is, or the only one of its class.
func (r *classReader) window(x code.Expr, t code.Type) *code.Var {
	switch x := x.(type) {
	case *code.Var:
		t = x.Type
	case *code.Load:
		if t = x.Var.Type; r.states[x.Var] != nil {
			return x.Var
		}
	}
	of := slices.DeleteFunc(slices.Clone(r.windows), func(v *code.Var) bool { return v.Type != t })
	if len(of) != 1 {
		return nil
	}
	return of[0]
}

// events adds a window's menu items and operations, and returns the operations that close it.
func (r *classReader) events(window *code.Var) (closers []*code.Func) {
	for class := range window.Type.Class.Lineage {
		if check.InLibrary(class.Pos) {
			break
		}
		for _, constructor := range class.Constructors {
			r.openers(window, constructor)
		}
		for _, f := range class.Operations {
			if window.Type.Class.Operation(f.Key) != f {
				continue
			}
			switch target, closes := r.outcome(window, f); {
			case target != nil:
				if t := r.call(window, f, r.states[target]); t != nil && closes && target != window {
					r.replacing[t], t.Expect = true, window.Name+".WaitGone()"
				}
			case closes:
				closers = append(closers, f)
			case f.Result == code.Type{} || f.Result.Name == "Instant":
				r.call(window, f, r.states[window])
			}
		}
	}
	return closers
}

// openers adds an event for each `Part.SetOpens(window)` of a constructor.
func (r *classReader) openers(window *code.Var, constructor *code.Func) {
	for _, call := range constructor.Effects.Calls {
		if call.Func.Name != "SetOpens" || len(call.Args) != 1 {
			continue
		}
		if target, item := r.window(call.Args[0], code.Type{}), member(call.Self); target != nil && item != "" {
			r.m.Connect(r.states[window], item[1:], r.states[target]).Do = window.Name + item + ".Choose()"
		}
	}
}

// member writes a part of the running object, such as .Bar.WhoIs("File"), or returns "" for anything else.
func member(x code.Expr) string {
	switch e := x.(type) {
	case *code.Load:
		if _, own := e.Of.(code.Self); own || member(e.Of) != "" {
			return member(e.Of) + "." + e.Var.Name
		}
	case *code.Call:
		if e.Func.Name != "WhoIs" && e.Func.Name != "AddItem" || len(e.Args) == 0 || member(e.Self) == "" {
			return ""
		}
		if name, ok := e.Args[0].(*code.Const); ok {
			return fmt.Sprintf("%s.WhoIs(%s)", member(e.Self), format.Quote(fmt.Sprint(name.Value)))
		}
	}
	return ""
}

// outcome finds the window that an operation returns or last waits for, and whether it closes its own.
func (r *classReader) outcome(window *code.Var, f *code.Func) (target *code.Var, closes bool) {
	closing := []string{"Close", "Cancel", "Accept", "Dismiss", "Answer", "WaitGone"}
	closes = slices.Contains(closing, f.Name)
	for _, call := range f.Effects.Calls {
		_, own := call.Self.(code.Self)
		closes = closes || own && slices.Contains(closing, call.Func.Name)
		if other := r.window(call.Self, code.Type{}); other != nil && other != window && slices.Contains([]string{"Open", "Localize", "AsPattern"}, call.Func.Name) {
			target = other
		}
	}
	if returned := r.window(nil, f.Result); returned != nil {
		target = returned
	}
	return target, closes
}

// call adds an operation as an event, if all that it must be given is text.
func (r *classReader) call(window *code.Var, f *code.Func, to *model.State) *model.Transition {
	needed := slices.DeleteFunc(slices.Clone(f.Params), func(p *code.Param) bool { return p.Optional || p.Variadic })
	if slices.ContainsFunc(needed, func(p *code.Param) bool {
		return p.Type != code.Type{Name: "String"} && p.Type != code.Type{Name: "Secret"}
	}) {
		return nil
	}
	t := r.m.Connect(r.states[window], f.Name, to)
	var args []string
	for _, param := range needed {
		input := &model.Input{Name: r.names.Distinct(format.Variable(window.Name+" "+param.Name), ""), Values: map[string][]string{"default": {defaultInput}}}
		r.m.Inputs, t.Takes, args = append(r.m.Inputs, input), append(t.Takes, model.Take{Input: input, Kind: "default"}), append(args, input.Name)
	}
	t.Do = fmt.Sprintf("%s.%s(%s)", window.Name, f.Name, strings.Join(args, ", "))
	return t
}

// below returns the state that shows once a window has closed: that of the first window which opens it and stays, or nil.
func (r *classReader) below(state *model.State) *model.State {
	for range r.windows {
		i := slices.IndexFunc(r.m.Transitions, func(t *model.Transition) bool { return t.To == state && t.From != state })
		if i < 0 || state == r.m.Start {
			break
		}
		opener := r.m.Transitions[i]
		if state = opener.From; !r.replacing[opener] {
			return state
		}
	}
	return nil
}

// close leads a window's ways out back to the one below it.
func (r *classReader) close(window *code.Var, closers []*code.Func) {
	state := r.states[window]
	back, first := r.below(state), len(r.m.Transitions)
	if back == nil {
		return
	}
	for _, f := range closers {
		r.call(window, f, back)
	}
	if len(closers) == 0 && descends(window.Type.Class, "DialogBox") {
		r.m.Connect(state, "Dismiss", back).Do = window.Name + ".Dismiss()"
	}
	for _, t := range r.m.Transitions[first:] {
		t.Expect = window.Name + ".WaitGone()"
	}
}
