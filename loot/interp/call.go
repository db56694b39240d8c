package interp

import (
	"context"
	"errors"
	"slices"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

const (
	// MaxDepth bounds the calls under way.
	MaxDepth = 10_000
	// maxNesting keeps deep calls of deep code within Go's stack.
	maxNesting = 200_000
)

func (s *strand) call(e *code.Call) (_ builtin.Value, err error) {
	switch f := e.Func.Builtin; {
	case f == nil:
	case f.Retries:
		return nil, s.eventually(e)
	case f.Asserts:
		return nil, s.expect(e)
	default:
		return s.callBuiltin(e)
	}
	f := e.Func
	var self *builtin.Object
	if e.Self != nil {
		if self, err = s.object(e.Pos, e.Self, f.Name); err != nil {
			return nil, err
		}
	}
	if e.Virtual != nil {
		f = classOf(self).Operation(f.Key)
	}
	result, err := s.invoke(&e.Pos, f, self, e.Args)
	if f.Result == (code.Type{}) && e.Func.Result != f.Result {
		result = e.Func.Result.Zero()
	}
	return result, err
}

// enter runs code in the frame of a call.
func (s *strand) enter(pos *syntax.Pos, callee *frame, run func() error) error {
	caller := s.frame
	if caller.depth >= MaxDepth || s.nesting >= maxNesting {
		return s.failf(*pos, "calls are nested %d deep here; does %s call itself without end?", caller.depth, callee.f.Name)
	}
	if s.ctx.Err() != nil {
		return s.fail(*pos, context.Cause(s.ctx))
	}
	callee.caller, callee.calledAt, callee.depth, callee.listening = caller, pos, caller.depth+1, caller.listening
	s.frame = callee
	err := run()
	s.frame = caller
	return err
}

// invoke calls f, whose parameters have the first slots.
func (s *strand) invoke(pos *syntax.Pos, f *code.Func, self *builtin.Object, args []code.Expr) (builtin.Value, error) {
	callee := newFrame(f, self)
	if err := s.evalAll(callee.vars, args); err != nil {
		return nil, err
	}
	err := s.enter(pos, callee, func() (err error) {
		for i, arg := range args {
			if arg == nil && err == nil {
				callee.vars[i], err = s.eval(f.Params[i].Default)
			}
		}
		if err != nil {
			return err
		}
		return s.listen(func() error {
			_, err := s.block(f.Body)
			return err
		})
	})
	result := s.result
	s.result = nil
	return result, err
}

func (s *strand) construct(e *code.New) (builtin.Value, error) {
	object := &builtin.Object{Class: e.Class, Name: e.Name, Fields: make([]builtin.Value, e.Class.Size)}
	lineage := slices.Collect(e.Class.Lineage)
	for _, class := range lineage {
		for _, field := range class.Fields {
			object.Fields[field.Slot] = field.Type.Zero()
		}
	}
	for _, class := range slices.Backward(lineage) {
		if _, err := s.invoke(&e.Pos, class.Init, object, nil); err != nil {
			return nil, err
		}
	}
	if e.Constructor == nil {
		return object, nil
	}
	_, err := s.invoke(&e.Pos, e.Constructor.Func, object, e.Constructor.Args)
	return object, err
}

func (s *strand) callBuiltin(e *code.Call) (value builtin.Value, err error) {
	f, mark := e.Func.Builtin, len(s.stack)
	if err = s.operands(e); err == nil {
		c := builtin.Call{Ctx: s.ctx, Node: s.node, Host: &s.env.Host, Strand: s, Args: s.stack[len(s.stack)-len(e.Args):]}
		if e.Self != nil {
			c.Self = s.stack[mark]
		}
		switch {
		case s.nowhere && f.NeedsNode():
			err = s.noNode()
		case f.Blocks:
			value, err = s.operate(e, c)
		default:
			value, err = f.Run(c)
		}
	}
	clear(s.stack[mark:])
	s.stack = s.stack[:mark]
	if err != nil {
		err = s.fail(e.Pos, err)
	}
	return value, err
}

// operands stacks what stands before a built-in's dot, and then its arguments.
func (s *strand) operands(e *code.Call) error {
	if e.Self != nil {
		self, err := s.eval(e.Self)
		if err != nil {
			return err
		}
		s.stack = append(s.stack, self)
		if self == nil {
			return s.isNil(e.Pos, e.Self, e.Func.Builtin.Receiver())
		}
	}
	for i, param := range e.Func.Params {
		arg := e.Args[i]
		if arg == nil {
			arg = param.Default
		}
		value, err := s.eval(arg)
		if err != nil {
			return err
		}
		s.stack = append(s.stack, value)
		if value == nil && !param.Nullable {
			return s.isNil(e.Pos, arg, param.Type.Name)
		}
	}
	return nil
}

// isNil blames the machine for a Match that is nil, and the script for anything else.
func (s *strand) isNil(pos syntax.Pos, expr code.Expr, typeName string) error {
	what := describe(expr, "this "+typeName)
	if typeName == "Match" {
		return s.fail(pos, s.node.Fail(nil, "%s is nil: nothing was found", what))
	}
	return s.failf(pos, "%s is nil", what)
}

func (s *strand) noNode() error {
	if len(s.env.Nodes) > 0 {
		return errors.New(check.WhichNode)
	}
	return errors.New("this uses a device, and the run has no node; give it one with --node NAME=URL or a lab file, or choose among several with --on")
}

// operate runs a built-in that lets other strands go on.
func (s *strand) operate(e *code.Call, c builtin.Call) (value builtin.Value, err error) {
	var shown []builtin.Value
	for i, param := range e.Func.Params {
		if list, ok := c.Args[i].(*builtin.List); ok && param.Variadic {
			c.Args[i], shown = &builtin.List{Items: slices.Clone(list.Items)}, append(shown, list.Items...)
		} else if e.Args[i] != nil {
			shown = append(shown, c.Args[i])
		}
	}
	if s.env.Operation != nil {
		name := e.Func.Name
		if receiver := e.Func.Builtin.Receiver(); receiver != "" {
			name = receiver + "." + name
		}
		if ended := s.env.Operation(s.node.Name, s.inScript(e.Pos), name+"("+builtin.Sources(shown)+")"); ended != nil {
			defer func() { ended(err) }()
		}
	}
	if s.env.Permit != nil {
		if err := s.env.Permit(e.Func.Builtin); err != nil {
			return nil, err
		}
	}
	err = s.aside(func() (err error) {
		for {
			if value, err = e.Func.Builtin.Run(c); err == nil || s.env.Retry == nil || !s.env.Retry(s.ctx, err) {
				return err
			}
		}
	})
	return value, err
}
