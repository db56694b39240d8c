package interp

import (
	"cmp"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

func (s *strand) eval(expr code.Expr) (value builtin.Value, err error) {
	s.nesting++
	switch e := expr.(type) {
	case *code.Const:
		value = e.Value
	case *code.Var:
		value = *s.frame.local(e)
	case *code.Load:
		value, err = s.load(e)
	case *code.Call:
		value, err = s.call(e)
	case *code.Logic:
		if value, err = s.eval(e.X); err == nil && value == e.And {
			value, err = s.eval(e.Y)
		}
	case *code.Keep:
		value, err = s.eval(e.X)
		*s.frame.local(e.In) = value
	case code.Self:
		value = s.frame.self
	case *code.Zero:
		value = e.Type.Zero()
	case *code.MakeList:
		value, err = s.makeList(e)
	case *code.TypeTest:
		value, err = s.typeTest(e)
	case *code.New:
		value, err = s.construct(e)
	}
	s.nesting--
	return value, err
}

func (s *strand) makeList(e *code.MakeList) (builtin.Value, error) {
	list := &builtin.List{Items: make([]builtin.Value, len(e.Items))}
	return list, s.evalAll(list.Items, e.Items)
}

// evalAs gives the zero T for nil, and after an error.
func evalAs[T any](s *strand, expr code.Expr) (T, error) {
	value, err := s.eval(expr)
	if err != nil {
		return *new(T), err
	}
	typed, _ := value.(T)
	return typed, nil
}

// evalAll leaves nil where there is no expression.
func (s *strand) evalAll(values []builtin.Value, exprs []code.Expr) (err error) {
	for i := 0; i < len(exprs) && err == nil; i++ {
		values[i], err = s.eval(exprs[i])
	}
	return err
}

// object evaluates what stands before the dot of a member.
func (s *strand) object(pos syntax.Pos, expr code.Expr, member string) (*builtin.Object, error) {
	object, err := evalAs[*builtin.Object](s, expr)
	if object == nil && err == nil {
		err = s.failf(pos, "%s is nil, so it has no %s", describe(expr, "this object"), member)
	}
	return object, err
}

// describe names an expression in a message.
func describe(expr code.Expr, otherwise string) string {
	switch e := expr.(type) {
	case *code.Var:
		return cmp.Or(e.Name, otherwise)
	case *code.Keep:
		return describe(e.X, otherwise)
	case *code.Load:
		return e.Var.Name
	case *code.Call:
		if e.Func.Builtin == nil || e.Func.Builtin.Operator == "" {
			return "the result of " + e.Func.Name
		}
	}
	return otherwise
}

func (s *strand) load(e *code.Load) (builtin.Value, error) {
	if e.Var.Storage == code.Global {
		value, set := s.globals[e.Var]
		if !set {
			return nil, s.failf(e.Pos, "%s is used before instantiation has given it a value", e.Var.Name)
		}
		return value, nil
	}
	object, err := s.object(e.Pos, e.Of, e.Var.Name)
	if err != nil {
		return nil, err
	}
	return object.Fields[e.Var.Slot], nil
}

func classOf(object *builtin.Object) *code.Class { return object.Class.(*code.Class) }

func (s *strand) typeTest(e *code.TypeTest) (builtin.Value, error) {
	object, err := evalAs[*builtin.Object](s, e.X)
	is := false
	if object != nil {
		_, is = classOf(object).Distance(e.Class)
	}
	switch {
	case !e.Cast:
		return is, err
	case object == nil:
		return nil, err
	case !is:
		return nil, s.failf(e.Pos, "the class of %v is %s, which does not descend from %s", object, classOf(object).Name, e.Class.Name)
	}
	return object, nil
}
