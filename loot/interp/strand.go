package interp

import (
	"context"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// strand is the state of one thread of a script. A handler runs on a copy.
type strand struct {
	*Interpreter
	ctx   context.Context
	round int
	node  *builtin.Node
	// nowhere means that node only keeps time.
	nowhere bool
	// member is nil outside an OnNode group.
	member    *member
	inHandler bool
	// catcher is the context of the outermost try under way, or nil. A failure may then still end in a pass.
	catcher context.Context
	// tearingDown means that Skip ends in a pass too.
	tearingDown bool
	// limits are the Withins under way, outermost first.
	limits []limit

	frame *frame
	// stack has the operands of the built-ins under way.
	stack []builtin.Value
	// nesting counts the expressions and blocks under way, through all calls.
	nesting int
	// result is the value of the return statement that is leaving its function.
	result builtin.Value
}

// frame holds the variables of one call.
type frame struct {
	f    *code.Func
	self *builtin.Object
	// vars starts at slot base. Lower slots are in shared, for a strand of a group.
	vars   []builtin.Value
	base   int
	shared *frame

	caller   *frame
	calledAt *syntax.Pos
	depth    int
	library  bool
	// listening is the object whose Events were armed last.
	listening *builtin.Object
}

func newFrame(f *code.Func, self *builtin.Object) *frame {
	return &frame{f: f, self: self, vars: make([]builtin.Value, f.Slots), library: check.InLibrary(f.Pos)}
}

func (f *frame) local(v *code.Var) *builtin.Value {
	for v.Slot < f.base {
		f = f.shared
	}
	return &f.vars[v.Slot-f.base]
}

// inScript moves a position in the running code out of the class library, to the script's own call.
func (s *strand) inScript(pos syntax.Pos) syntax.Pos {
	for f := s.frame; f.library && f.caller != nil; f = f.caller {
		pos = *f.calledAt
	}
	return pos
}

// Script implements builtin.Strand.
func (s *strand) Script() string { return s.inScript(s.frame.f.Pos).Filename }

// Round implements builtin.Strand.
func (s *strand) Round() int { return s.round }

// Verdict implements builtin.Strand.
func (s *strand) Verdict() string { return s.verdict }

// top runs the whole of a strand.
func (s *strand) top(pos syntax.Pos, run func() error) error {
	return s.protect(pos, func() error {
		if err := context.Cause(s.ctx); err != nil {
			return err
		}
		return run()
	})
}

// protect runs a strand or a handler. A panic becomes an error, so that the caller still releases the keys.
func (s *strand) protect(pos syntax.Pos, run func() error) (err error) {
	defer func() { err = s.fail(pos, err) }()
	defer status.Recover(&err)
	return run()
}
