package check

import (
	"slices"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// MaxPlan bounds a plan. One that would be longer is cut.
const MaxPlan = 100_000

// Action is a call that sends input, or acts on power or media. All that one
// call of the class library sends is one Action.
type Action struct {
	Pos syntax.Pos
	// Node is the script's name for it, or "" outside OnNode.
	Node string
	// Certain means that a test which passes has done it, exactly here in the order.
	Certain bool
	// Switches means that it acts on power or media.
	Switches bool
}

// Plan lists the actions of Setup and then of a test, in the order written,
// following calls other than recursive ones.
func (p *Program) Plan(test *Test) []Action {
	r := p.reach()
	w := planner{reach: r, acts: r.acting(), budget: 100 * MaxPlan}
	for _, f := range []*code.Func{p.Setup, test.Func} {
		if f != nil {
			w.block(f.Body, course{certain: true})
		}
	}
	return w.actions
}

// sends reports whether a built-in is an Action.
func sends(f *builtin.Func) bool {
	return f.Effect == builtin.Switches || f.Effect == builtin.SendsInput
}

type planner struct {
	*reach
	// acts has the code that can lead to an action; no other is followed.
	acts    map[*code.Effects]syntax.Pos
	actions []Action
	calling []*code.Func
	budget  int
}

// course is how the code being walked is reached.
type course struct {
	node    string
	certain bool
	// library is set inside the class library.
	library *libraryCall
}

// libraryCall is a script's call of the class library, and its place among the actions, or -1.
type libraryCall struct {
	pos   syntax.Pos
	index int
}

func (c course) perhaps() course {
	c.certain = false
	return c
}

// block reports whether a return may leave it early.
func (w *planner) block(block code.Block, c course) (returns bool) {
	for _, stmt := range block {
		if w.statement(stmt, c) {
			returns, c = true, c.perhaps()
		}
	}
	return returns
}

func (w *planner) statement(stmt code.Stmt, c course) (returns bool) {
	switch s := stmt.(type) {
	case *code.Store:
		w.exprs(c, s.Of, s.Value)
	case *code.Eval:
		w.exprs(c, s.X)
	case *code.Jump:
		w.exprs(c, s.Value)
		return s.Exit == code.Return
	case *code.If:
		for _, branch := range s.Branches {
			w.exprs(c, branch.Any[0])
			c = c.perhaps()
			w.exprs(c, branch.Any[1:]...)
			returns = w.block(branch.Body, c) || returns
		}
		return w.block(s.Else, c) || returns
	case *code.Loop:
		w.exprs(c.perhaps(), s.Cond)
		return w.block(s.Body, c.perhaps())
	case *code.Count:
		w.exprs(c, s.From, s.To, s.Step)
		return w.block(s.Body, c.perhaps())
	case *code.Each:
		w.exprs(c, s.List)
		return w.block(s.Body, c.perhaps())
	case *code.Try:
		returns = w.block(s.Body, c.perhaps())
		return w.block(s.Catch, c.perhaps()) || returns
	case *code.When:
		w.exprs(c, s.Event)
		w.block(s.Body, c.perhaps())
	case *code.Within:
		w.exprs(c, s.Limit, s.From)
		return w.block(s.Body, c)
	case *code.Group:
		for _, arm := range s.Arms {
			for _, node := range arm.Nodes {
				c.node = node.Text
				w.block(arm.Body, c)
			}
		}
	}
	return false
}

func (w *planner) exprs(c course, exprs ...code.Expr) {
	for _, expr := range exprs {
		if w.budget--; w.budget < 0 || len(w.actions) >= MaxPlan {
			return
		}
		switch e := expr.(type) {
		case *code.Load:
			w.exprs(c, e.Of)
		case *code.MakeList:
			w.exprs(c, e.Items...)
		case *code.Logic:
			w.exprs(c, e.X)
			w.exprs(c.perhaps(), e.Y)
		case *code.Keep:
			w.exprs(c, e.X)
		case *code.TypeTest:
			w.exprs(c, e.X)
		case *code.New:
			if e.Constructor != nil {
				w.call(e.Constructor, c)
			}
		case *code.Call:
			w.call(e, c)
		}
	}
}

func (w *planner) call(call *code.Call, c course) {
	w.exprs(c, call.Self)
	w.exprs(c, call.Args...)
	if f := call.Func.Builtin; f != nil {
		if sends(f) {
			w.act(call.Pos, c, f.Effect == builtin.Switches)
		}
		return
	}
	if call.Virtual == nil {
		w.enter(call.Pos, call.Func, c)
		return
	}
	var operations, events []*code.Func
	for _, made := range w.made[call.Virtual] {
		operations = appendNew(operations, made.Operation(call.Func.Key))
		for class := range made.Lineage {
			events = appendNew(events, class.Events)
		}
	}
	for _, f := range events {
		w.enter(call.Pos, f, c)
	}
	if len(operations) > 1 {
		c = c.perhaps()
	}
	for _, f := range operations {
		w.enter(call.Pos, f, c)
	}
}

func appendNew(funcs []*code.Func, f *code.Func) []*code.Func {
	if f == nil || slices.Contains(funcs, f) {
		return funcs
	}
	return append(funcs, f)
}

func (w *planner) enter(pos syntax.Pos, f *code.Func, c course) {
	if _, acts := w.acts[&f.Effects]; !acts || slices.Contains(w.calling, f) || len(w.calling) > syntax.MaxNesting {
		return
	}
	if !InLibrary(f.Pos) {
		c.library = nil
	} else if c.library == nil {
		c.library = &libraryCall{pos: pos, index: -1}
	}
	w.calling = append(w.calling, f)
	w.block(f.Body, c)
	w.calling = w.calling[:len(w.calling)-1]
}

func (w *planner) act(pos syntax.Pos, c course, switches bool) {
	if call := c.library; call != nil {
		if call.index >= 0 {
			w.actions[call.index].Certain = w.actions[call.index].Certain || c.certain
			return
		}
		pos, call.index = call.pos, len(w.actions)
	}
	w.actions = append(w.actions, Action{pos, c.node, c.certain, switches})
}
