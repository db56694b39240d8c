package check

import (
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

func (b *body) block(written *syntax.Block) code.Block {
	if written == nil {
		return nil
	}
	b.open()
	defer b.close()
	return b.statements(written)
}

func (b *body) statements(written *syntax.Block) (block code.Block) {
	block = make(code.Block, 0, len(written.Stmts))
	for i, stmt := range written.Stmts {
		written.Stmts[i] = nil // so that the tree and the code are never both whole in memory
		block = b.statement(block, stmt)
	}
	b.refuseIdleHandlers(block)
	return block
}

// statement appends the code of one statement to its block.
func (b *body) statement(block code.Block, written syntax.Stmt) code.Block {
	switch s := written.(type) {
	case *syntax.Declare:
		d := &declaration{Declare: s, t: b.resolveType(s.Type), build: true}
		for _, one := range s.Vars {
			value := b.firstValue(d, one)
			block = append(block, &code.Store{At: s.At, Var: b.declare(one.Name, d.t), Value: value})
		}
		return block
	case *syntax.Define:
		value := b.settled(s.Value)
		if made, ok := value.code.(*code.New); ok {
			made.Name = s.Name.Text
		}
		return append(block, &code.Store{At: s.At, Var: b.declare(s.Name, value.t), Value: value.code})
	case *syntax.Assign:
		return b.assign(block, s)
	case *syntax.Switch:
		return b.choice(block, s)
	case *syntax.OnNode:
		return b.onNode(block, s)
	}
	return append(block, b.single(written))
}

// single checks the statements that become exactly one statement of code.
func (b *body) single(written syntax.Stmt) code.Stmt {
	switch s := written.(type) {
	case *syntax.Eval:
		return b.eval(s)
	case *syntax.Jump:
		return b.jump(s)
	case *syntax.If:
		stmt := &code.If{At: s.At}
		for i, branch := range s.Branches {
			s.Branches[i] = nil
			stmt.Branches = append(stmt.Branches, code.Branch{Any: []code.Expr{b.condition(branch.Cond)}, Body: b.block(branch.Body)})
		}
		stmt.Else = b.block(s.Else)
		return stmt
	case *syntax.For:
		return b.forLoop(s)
	case *syntax.While:
		return b.loop(s.At, s.Cond, s.Body, false)
	case *syntax.DoWhile:
		return b.loop(s.At, s.Cond, s.Body, true)
	case *syntax.Repeat:
		return b.loop(s.At, &syntax.Unary{At: syntax.At{Pos: s.Cond.Start()}, Op: "not", X: s.Cond}, s.Body, true)
	case *syntax.Try:
		stmt := &code.Try{At: s.At, Body: b.block(s.Body)}
		b.open()
		defer b.close()
		if s.Var != nil {
			stmt.Var = b.declare(*s.Var, text)
		}
		stmt.Catch = b.statements(s.Catch)
		return stmt
	case *syntax.When:
		return b.when(s.At, s.Once, b.expr(s.Event), s.Body)
	case *syntax.Where:
		return b.where(s)
	case *syntax.Within:
		stmt := &code.Within{At: s.At, Limit: b.as(s.Limit, duration, "the limit of Within")}
		if s.From != nil {
			stmt.From = b.as(s.From, instant, "the start of Within")
		}
		stmt.Body = b.block(s.Body)
		return stmt
	}
	panic("check: a statement of no known kind")
}

// declaration is what the variables of one Declare share.
type declaration struct {
	*syntax.Declare
	t code.Type
	// build means that an object whose constructor needs no arguments is made for each.
	build bool
	// value is the code of the Declare's Value, which is checked once and run for each.
	value code.Expr
}

// firstValue is what a declared variable starts with.
func (b *body) firstValue(written *declaration, one syntax.Declared) code.Expr {
	name, t := one.Name, written.t
	switch {
	case one.Call != nil && written.Value != nil:
		b.errorf(name.Pos, "%s has both arguments and a value; keep one", name.Text)
	case written.Value != nil:
		if name == written.Vars[0].Name {
			written.value = b.as(written.Value, t, name.Text)
		}
		return written.value
	case one.Call != nil && t.IsObject():
		return b.construct(name, t.Class, b.values(one.Call.Args)).code
	case one.Call != nil && t != invalid:
		maker := &syntax.Ident{At: syntax.At{Pos: written.Type.Name.Pos}, Name: t.Name}
		return b.as(&syntax.Call{At: one.Call.At, Callee: maker, Args: one.Call.Args}, t, name.Text)
	case written.build && t.IsObject() && t.Class != code.Object:
		if makers := t.Class.Makers(); makers == nil || b.best(makers, nothing, nil) != nil {
			return b.construct(name, t.Class, nil).code
		}
	}
	return &code.Zero{Type: t}
}

func (b *body) eval(s *syntax.Eval) code.Stmt {
	x := b.expr(s.X)
	call, _ := x.code.(*code.Call)
	_, written := s.X.(*syntax.Call)
	switch binary, _ := s.X.(*syntax.Binary); {
	case x.t == invalid:
	case binary != nil && binary.Op == "==":
		b.errorf(binary.OpPos, "this compares and does nothing; assign with =, or check with Expect")
	case x.event():
		x = b.value(x)
	case !written && call != nil && call.Func.Builtin != nil && call.Func.Builtin.Operator == "":
		b.errorf(call.Pos, "a call needs brackets: %s()", call.Func.Name)
	case !written:
		b.errorf(s.Pos, "this value is not used")
	}
	if written && call != nil && x.t != nothing && x.t != invalid {
		b.effects.Discards = append(b.effects.Discards, call)
	}
	return &code.Eval{At: s.At, X: x.code}
}

func (b *body) jump(s *syntax.Jump) code.Stmt {
	if s.Keyword != "return" {
		if b.broken == nil {
			b.errorf(s.Pos, "%s is outside a loop, and cannot leave a When or an OnNode", s.Keyword)
			return &code.Jump{At: s.At}
		}
		if s.Keyword == "continue" {
			return &code.Jump{At: s.At, Exit: code.Continue}
		}
		*b.broken = true
		return &code.Jump{At: s.At, Exit: code.Break}
	}
	stmt, result, what := &code.Jump{At: s.At, Exit: code.Return}, b.f.Result, b.f.Name
	if b.inHandler {
		result, what = nothing, "a handler"
	} else if b.inArm {
		result, what = nothing, "an OnNode block"
	}
	switch {
	case s.Value != nil && result == nothing:
		b.errorf(s.Value.Start(), "%s has no result to return", what)
	case s.Value != nil:
		stmt.Value = b.as(s.Value, result, "the result of "+what)
	case result != nothing && result != invalid:
		b.errorf(s.Pos, "%s must return %s", what, article(result))
	}
	return stmt
}

// rounds checks the body of a loop in the open block, and reports whether it has a break.
func (b *body) rounds(written *syntax.Block) (_ code.Block, broken bool) {
	outer := b.around
	b.broken, b.inLoop = &broken, true
	block := b.statements(written)
	b.around = outer
	return block, broken
}

func (b *body) loop(at syntax.At, cond syntax.Expr, written *syntax.Block, bodyFirst bool) code.Stmt {
	stmt := &code.Loop{At: at, BodyFirst: bodyFirst}
	b.open()
	defer b.close()
	if !bodyFirst {
		stmt.Cond = b.condition(cond)
	}
	block, broken := b.rounds(written)
	if bodyFirst {
		// The condition sees the body's variables, which a continue may have left unset.
		stmt.Cond = b.condition(cond)
		for _, name := range b.blocks[len(b.blocks)-1] {
			v, _ := b.variable(name)
			stmt.Unset = append(stmt.Unset, v)
		}
	}
	constant, _ := stmt.Cond.(*code.Const)
	stmt.Body, stmt.Endless = block, !broken && constant != nil && constant.Value == true
	return stmt
}

func (b *body) forLoop(s *syntax.For) code.Stmt {
	b.open()
	defer b.close()
	if s.List == nil {
		stmt := &code.Count{At: s.At, From: b.as(s.From, integer, "the start of for"), To: b.as(s.To, integer, "the end of for"), Step: &code.Const{Value: int64(1)}}
		if s.Step != nil {
			stmt.Step = b.as(s.Step, integer, "the step of for")
		}
		stmt.Var = b.declare(s.Var, integer)
		stmt.Body, _ = b.rounds(s.Body)
		return stmt
	}
	list, item := b.settled(s.List), invalid
	if list.t.IsMap() {
		list = typed{t: list.t.Key().List(), code: &code.Call{Pos: list.pos, Func: builtins()["Map"]["Keys"][0], Self: list.code}}
	}
	if list.t.IsList() {
		item = list.t.Item()
	} else if list.t != invalid {
		b.errorf(list.pos, "for ... in walks a List or a Map, not %s", article(list.t))
	}
	stmt := &code.Each{At: s.At, List: list.code, Var: b.declare(s.Var, item)}
	stmt.Body, _ = b.rounds(s.Body)
	return stmt
}

// once evaluates x into a temporary, so that it can be used twice.
func (b *body) once(block code.Block, x typed) (code.Block, typed) {
	v := b.temporary(x.t)
	return append(block, &code.Store{At: syntax.At{Pos: x.pos}, Var: v, Value: x.code}), typed{pos: x.pos, t: x.t, code: v}
}

func (b *body) choice(block code.Block, s *syntax.Switch) code.Block {
	block, subject := b.once(block, b.settled(s.Value))
	stmt := &code.If{At: s.At}
	seen := map[any]bool{}
	for i, written := range s.Cases {
		s.Cases[i] = nil
		var branch code.Branch
		for _, value := range b.values(written.Values) {
			if constant, ok := value.code.(*code.Const); ok {
				if seen[constant.Value] {
					b.errorf(value.pos, "an earlier case has this value")
				}
				seen[constant.Value] = true
			}
			branch.Any = append(branch.Any, b.equal(value.pos, "==", subject, value).code)
		}
		branch.Body = b.block(written.Body)
		stmt.Branches = append(stmt.Branches, branch)
	}
	stmt.Else = b.block(s.Else)
	return append(block, stmt)
}
