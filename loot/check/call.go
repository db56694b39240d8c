package check

import (
	"cmp"
	"slices"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

func (b *body) call(e *syntax.Call) typed {
	switch callee := e.Callee.(type) {
	case *syntax.Member:
		return b.member(callee, e)
	case *syntax.Ident:
		return b.callName(syntax.Name{Pos: callee.Pos, Text: callee.Name}, b.values(e.Args))
	}
	if b.expr(e.Callee).t != invalid {
		b.errorf(e.Pos, "this cannot be called")
	}
	return bad(e.Pos)
}

// scopes yields the functions of a name from the nearest scope outwards.
func (b *body) scopes(name string) func(func([]*code.Func) bool) {
	return func(yield func([]*code.Func) bool) {
		found := false
		for _, overloads := range [][]*code.Func{b.f.Class.Overloads(name), b.writtenRoutines(name), builtins()[""][name]} {
			if found = found || len(overloads) > 0; len(overloads) > 0 && !yield(overloads) {
				return
			}
		}
		if !found && !InLibrary(b.f.Pos) && len(Library().routines[name]) > 0 {
			yield(Library().routines[name])
		}
	}
}

func (b *body) callable(name string) bool {
	for range b.scopes(name) {
		return true
	}
	return false
}

func (b *body) callName(name syntax.Name, args []typed) typed {
	if name.Text == "super" && b.f.Class != nil {
		return b.constructSuper(name, args)
	}
	if class := b.writtenClass(name.Text); class != nil && len(b.f.Class.Overloads(name.Text)) == 0 {
		return b.callClass(name, class, args)
	}
	var nearest []*code.Func
	for overloads := range b.scopes(name.Text) {
		if b.best(overloads, nothing, args) != nil {
			return b.invoke(name, overloads, typed{code: code.Self{}}, args)
		}
		if nearest == nil {
			nearest = overloads
		}
	}
	if class := b.class(name.Text); class != nil {
		return b.callClass(name, class, args)
	}
	if nearest != nil {
		return b.invoke(name, nearest, typed{}, args)
	}
	if v, _ := b.variable(name.Text); v != nil {
		b.errorf(name.Pos, "%s is %s, which cannot be called", name.Text, article(v.Type))
	} else {
		b.unknown(name, "there is no procedure, function or class called "+name.Text, b.symbols)
	}
	return bad(name.Pos)
}

// invoke calls the overload that fits. self is used by operations and by the members of values.
func (b *body) invoke(name syntax.Name, overloads []*code.Func, self typed, args []typed) typed {
	fit := b.choose(overloads, self.t, args)
	if fit == nil {
		b.refer(name, overloads[0])
		if !anyInvalid(args) {
			b.explain(name, overloads, self.t, args)
		}
		return bad(name.Pos)
	}
	b.refer(name, fit.f)
	if fit.f.Class == nil && self.t == nothing {
		self.code = nil
	}
	call := b.emit(name.Pos, fit, self.code)
	if fit.f.Class != nil && !fit.f.Constructor {
		call.Virtual = cmp.Or(self.t.Class, b.f.Class)
	}
	if anyInvalid(args) && len(overloads) > 1 {
		return bad(name.Pos)
	}
	return typed{t: fit.result, code: call}
}

func (b *body) callClass(name syntax.Name, class *code.Class, args []typed) typed {
	b.refer(name, class)
	return b.construct(syntax.Name{Pos: name.Pos}, class, args)
}

// construct makes an object, which is called name in messages.
func (b *body) construct(name syntax.Name, class *code.Class, args []typed) typed {
	made := &code.New{Pos: name.Pos, Class: class, Name: name.Text}
	b.effects.News = append(b.effects.News, made)
	makers := class.Makers()
	switch fit := b.choose(makers, nothing, args); {
	case fit != nil:
		made.Constructor = b.emit(name.Pos, fit, nil)
	case anyInvalid(args):
	case makers != nil:
		b.explain(syntax.Name{Pos: name.Pos, Text: class.Name}, makers, nothing, args)
	case len(args) > 0:
		b.errorf(args[0].pos, "%s has no constructor, so it takes no arguments", class.Name)
	}
	return typed{t: class.Type(), code: made}
}

func (b *body) constructSuper(name syntax.Name, args []typed) typed {
	makers := b.f.Class.Parent.Makers()
	b.callsSuper = true
	switch {
	case !b.f.Constructor:
		b.errorf(name.Pos, "only a constructor can call its parent's; for an operation, write super.%s()", b.f.Name)
	case makers == nil:
		b.errorf(name.Pos, "%s has no constructor to call", b.f.Class.Parent.Name)
	default:
		return b.invoke(name, makers, typed{code: code.Self{}}, args)
	}
	return bad(name.Pos)
}

// member checks `x.Name`, or `x.Name(args)` if call is set.
func (b *body) member(e *syntax.Member, call *syntax.Call) typed {
	var self typed
	var device string
	if ident, ok := e.X.(*syntax.Ident); ok {
		if v, _ := b.variable(ident.Name); v == nil && (builtin.Devices[ident.Name] != "" || ident.Name == "super" && b.f.Class != nil) {
			device = ident.Name
		}
	}
	if device == "" {
		self = b.value(b.expr(e.X))
	}
	var args []typed
	if call != nil {
		args = b.values(call.Args)
	}
	switch {
	case device == "super":
		return b.superMember(e.Name, args, call != nil)
	case device != "":
		b.refer(syntax.Name{Pos: e.Pos, Text: device}, deviceDecls[device])
		return b.builtinMember(device, e.Name, self, args)
	case self.t.Name == invalid.Name:
		return bad(e.Pos)
	case self.t.IsList():
		return b.builtinMember("List", e.Name, self, args)
	case self.t.IsMap():
		return b.builtinMember("Map", e.Name, self, args)
	case self.t.Class != nil:
		return b.objectMember(e.Name, self, args, call != nil)
	}
	return b.builtinMember(self.t.Name, e.Name, self, args)
}

// builtinMember calls an operation of a device or a value; without arguments it needs no brackets.
func (b *body) builtinMember(receiver string, name syntax.Name, self typed, args []typed) typed {
	overloads := builtins()[receiver][name.Text]
	if overloads == nil {
		b.unknown(name, receiver+" has no "+name.Text, func() []code.Symbol { return builtinSymbols(receiver) })
		return bad(name.Pos)
	}
	return b.invoke(name, overloads, self, args)
}

func (b *body) objectMember(name syntax.Name, self typed, args []typed, called bool) typed {
	class := self.t.Class
	field, overloads := class.Field(name.Text), class.Overloads(name.Text)
	standsForPattern := conversion(self.t, pattern) != nil
	switch {
	case called && overloads != nil:
		return b.invoke(name, overloads, self, args)
	case !called && field != nil:
		b.refer(name, field)
		return typed{t: field.Type, code: &code.Load{Pos: name.Pos, Var: field, Of: self.code}}
	case overloads != nil:
		b.errorf(name.Pos, "a call needs brackets: %s()", name.Text)
	case field != nil:
		b.errorf(name.Pos, "%s is %s, which cannot be called", name.Text, article(field.Type))
	case standsForPattern && builtins()[pattern.Name][name.Text] != nil:
		return b.builtinMember(pattern.Name, name, typed{t: pattern, code: b.convert(self, pattern)}, args)
	default:
		b.unknownMember(class, name)
	}
	return bad(name.Pos)
}

// unknownMember points to a subclass that has the member, and otherwise to a like name.
func (b *body) unknownMember(class *code.Class, name syntax.Name) {
	for unit := range b.visible {
		for _, other := range unit.Classes {
			if _, descends := other.Distance(class); descends && (other.OperationsNamed[name.Text] != nil || other.FieldNamed[name.Text] != nil) {
				b.errorf(name.Pos, "%s has no %s, but %s has; if it is one, add: as %[3]s", class.Name, name.Text, other.Name)
				return
			}
		}
	}
	b.unknown(name, class.Name+" has no "+name.Text, func() []code.Symbol { return memberSymbols(class) })
}

func (b *body) superMember(name syntax.Name, args []typed, called bool) typed {
	parent := b.f.Class.Parent
	if called && slices.ContainsFunc(slices.Collect(parent.Lineage), func(class *code.Class) bool { return class.Name == name.Text }) {
		return b.constructSuper(name, args)
	}
	x := b.objectMember(name, typed{pos: name.Pos, t: parent.Type(), code: code.Self{}}, args, called)
	if call, ok := x.code.(*code.Call); ok {
		call.Virtual = nil
	}
	return x
}
