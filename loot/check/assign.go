package check

import (
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

func (b *body) assign(block code.Block, s *syntax.Assign) code.Block {
	if index, ok := s.Target.(*syntax.Index); ok {
		return b.assignItem(block, s, index)
	}
	if name, ok := s.Target.(*syntax.Ident); ok {
		if name.Name == "_" && s.Op == "" {
			return append(block, b.discard(s))
		}
		if v, _ := b.variable(name.Name); v == nil && name.Name != "self" {
			b.unknown(syntax.Name{Pos: name.Pos, Text: name.Name}, name.Name+" is not declared; declare it with :=", b.symbols)
			b.declare(syntax.Name{Pos: name.Pos, Text: name.Name}, b.settled(s.Value).t)
			return block
		}
	}
	target := b.expr(s.Target)
	load, ok := target.code.(*code.Load)
	if local, is := target.code.(*code.Var); is {
		load, ok = &code.Load{Var: local}, true
	}
	if !ok {
		if target.t != invalid {
			b.errorf(s.Pos, "only a variable, a field or an item of a list or a map can be given a value")
		}
		return block
	}
	if load.Of != nil && s.Op != "" {
		var object typed
		block, object = b.once(block, typed{pos: s.Pos, code: load.Of})
		load.Of = object.code
	}
	return append(block, b.store(s.At, load.Var, load.Of, b.assigned(s, target)))
}

func (b *body) store(at syntax.At, v *code.Var, of code.Expr, value typed) code.Stmt {
	_, ownField := of.(code.Self)
	own := v.Storage == code.Local && v.Slot >= b.firstSlot || ownField && b.f.Constructor && !b.inHandler
	b.effects.Assigns = b.effects.Assigns || !own
	return &code.Store{At: at, Var: v, Of: of, Value: b.fit(value, v.Type, v.Name)}
}

// discard checks `_ = value`. A variable of that name still takes a value that fits it.
func (b *body) discard(s *syntax.Assign) code.Stmt {
	value := b.value(b.expr(s.Value))
	if v, of := b.variable("_"); v != nil {
		if _, fits := b.cost(value, v.Type); fits {
			return b.store(s.At, v, of, value)
		}
	}
	return &code.Eval{At: s.At, X: value.code}
}

func (b *body) assigned(s *syntax.Assign, old typed) typed {
	value := b.value(b.expr(s.Value))
	if s.Op == "" {
		return value
	}
	return b.operator(s.Pos, s.Op, old, value)
}

func (b *body) assignItem(block code.Block, s *syntax.Assign, index *syntax.Index) code.Block {
	list, key := b.value(b.expr(index.X)), b.value(b.expr(index.Key))
	if !list.t.IsContainer() {
		if list.t != invalid {
			b.errorf(s.Pos, "the items of %s cannot be changed", article(list.t))
		}
		return block
	}
	if s.Op != "" {
		block, list = b.once(block, list)
		block, key = b.once(block, key)
	}
	b.effects.Assigns = true
	old, what := b.operator(s.Pos, "[]", list, key), "an item of this list"
	if list.t.IsMap() {
		what = "a value of this map"
	}
	value := typed{pos: s.Pos, t: old.t, code: b.fit(b.assigned(s, old), old.t, what)}
	return append(block, &code.Eval{At: s.At, X: b.operator(s.Pos, "[]=", list, key, value).code})
}
