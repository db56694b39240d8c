package interp

import (
	"slices"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

func (s *strand) block(block code.Block) (exit code.Exit, err error) {
	var handlers []*kernel.Handler
	var last *code.When
	s.nesting++
	for _, stmt := range block {
		switch when, _ := stmt.(*code.When); {
		case when == nil:
			exit, err = s.statement(stmt)
		case when.Lasts:
			err = s.armGuard(when, lasting)
		default:
			last = when
			handlers, err = s.arm(handlers, when, ordinary)
		}
		if exit != code.Next || err != nil {
			break
		}
	}
	s.nesting--
	if last != nil {
		err = s.disarm(last.Pos, handlers, err)
	}
	return exit, err
}

func (s *strand) statement(stmt code.Stmt) (_ code.Exit, err error) {
	switch stmt := stmt.(type) {
	case *code.Store:
		err = s.store(stmt)
	case *code.Eval:
		_, err = s.eval(stmt.X)
	case *code.Jump:
		if stmt.Value != nil {
			s.result, err = s.eval(stmt.Value)
		}
		return stmt.Exit, err
	case *code.If:
		return s.choose(stmt)
	case *code.Loop:
		return s.loop(stmt)
	case *code.Count:
		return s.count(stmt)
	case *code.Each:
		return s.each(stmt)
	case *code.Try:
		return s.try(stmt)
	case *code.Within:
		return s.within(stmt)
	case *code.Group:
		err = s.group(stmt)
	}
	return code.Next, err
}

func (s *strand) store(stmt *code.Store) (err error) {
	var object *builtin.Object
	if stmt.Of != nil {
		if object, err = s.object(stmt.Pos, stmt.Of, stmt.Var.Name); err != nil {
			return err
		}
	}
	value, err := s.eval(stmt.Value)
	if err != nil {
		return err
	}
	switch v := stmt.Var; v.Storage {
	case code.Local:
		*s.frame.local(v) = value
	case code.Global:
		s.globals[v] = value
	case code.Attribute:
		object.Fields[v.Slot] = value
	case code.Part:
		if err := object.SetPart(v.Slot, v.Name, value); err != nil {
			return s.fail(stmt.Pos, err)
		}
	}
	return nil
}

func (s *strand) choose(stmt *code.If) (code.Exit, error) {
	for _, branch := range stmt.Branches {
		for _, cond := range branch.Any {
			holds, err := evalAs[bool](s, cond)
			if err != nil {
				return code.Next, err
			}
			if holds {
				return s.block(branch.Body)
			}
		}
	}
	return s.block(stmt.Else)
}

// rounds runs a loop's body for as long as another says so. Between rounds,
// other strands and the node's handlers have their turn.
func (s *strand) rounds(pos syntax.Pos, body code.Block, another func() (bool, error)) (code.Exit, error) {
	for {
		if more, err := another(); !more || err != nil {
			return code.Next, err
		}
		switch exit, err := s.block(body); {
		case err != nil || exit == code.Return:
			return exit, err
		case exit == code.Break:
			return code.Next, nil
		}
		if err := s.aside(func() error { return s.node.Yield(s.ctx) }); err != nil {
			return code.Next, s.fail(pos, err)
		}
	}
}

func (s *strand) loop(stmt *code.Loop) (code.Exit, error) {
	first := true
	return s.rounds(stmt.Pos, stmt.Body, func() (more bool, err error) {
		if more = true; !first || !stmt.BodyFirst {
			more, err = evalAs[bool](s, stmt.Cond)
		}
		if more && !first {
			err = s.fail(stmt.Pos, s.overdue())
		}
		for _, v := range stmt.Unset {
			*s.frame.local(v) = v.Type.Zero()
		}
		first = false
		return more, err
	})
}

func (s *strand) count(stmt *code.Count) (_ code.Exit, err error) {
	var bounds [3]int64
	for i, bound := range []code.Expr{stmt.From, stmt.To, stmt.Step} {
		if bounds[i], err = evalAs[int64](s, bound); err != nil {
			return code.Next, err
		}
	}
	next, last, step := bounds[0], bounds[1], bounds[2]
	if step == 0 {
		return code.Next, s.failf(stmt.Pos, "a step of 0 would never end")
	}
	wrapped := false
	return s.rounds(stmt.Pos, stmt.Body, func() (bool, error) {
		more := !wrapped && (next == last || next < last == (step > 0))
		*s.frame.local(stmt.Var) = next
		wrapped, next = next+step > next != (step > 0), next+step
		return more, nil
	})
}

// each walks the items that the list has at the start.
func (s *strand) each(stmt *code.Each) (code.Exit, error) {
	list, err := evalAs[*builtin.List](s, stmt.List)
	if err != nil {
		return code.Next, err
	}
	items := slices.Clone(list.Items)
	return s.rounds(stmt.Pos, stmt.Body, func() (bool, error) {
		if len(items) == 0 {
			return false, nil
		}
		*s.frame.local(stmt.Var), items = items[0], items[1:]
		return true, nil
	})
}

func (s *strand) try(stmt *code.Try) (code.Exit, error) {
	done := s.catching()
	exit, err := s.block(stmt.Body)
	done()
	message, caught := s.catchable(err)
	if !caught {
		return exit, err
	}
	if stmt.Var != nil {
		*s.frame.local(stmt.Var) = message
	}
	return s.block(stmt.Catch)
}
