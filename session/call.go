package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
)

// Call is the use of a built-in, a routine, a constructor or an operation. It is checked as the same call in a script would be,
// with each value in a variable, so none of its data is ever read as LOOT.
type Call struct {
	// Name is such as "Text", "Screen.Wait" or "+". With On, it is that of a member.
	Name  string
	On    *Value
	Args  []Value
	Named map[string]Value
}

// List is an argument that is written out, and so takes the type that its parameter wants.
type List []Value

// Map is such an argument too.
type Map [][2]Value

// calls keeps the checked form of each shape of call.
type calls struct {
	loader  *check.Loader
	checked map[string]checkedCall
}

type checkedCall struct {
	program *check.Program
	given   []*code.Var
	err     error
}

// expression is the source of a call, whose variables are v0, v1 and so on.
type expression struct {
	source string
	values []Value
}

func (e *expression) name(v Value) string {
	var parts []string
	switch written := v.V.(type) {
	case List:
		for _, item := range written {
			parts = append(parts, e.name(item))
		}
	case Map:
		for _, pair := range written {
			parts = append(parts, e.name(pair[0])+": "+e.name(pair[1]))
		}
		if parts == nil {
			return "[:]"
		}
	default:
		if v.Type == (code.Type{}) {
			return "nil"
		}
		e.values = append(e.values, v)
		return fmt.Sprint("v", len(e.values)-1)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// Call makes a call. A failure leaves keys down, as one that a script catches does.
func (s *Session) Call(ctx context.Context, c Call) (Value, error) { return s.call(ctx, c, false) }

func (s *Session) call(ctx context.Context, c Call, event bool) (Value, error) {
	overloads, err := s.overloads(c)
	if err != nil {
		return Value{}, err
	}
	var mistake error
	// A number stands for seconds only where no form takes it as it is.
	for _, seconds := range []bool{false, true} {
		mistake = nil
		for _, f := range overloads {
			args, fits := c.bind(f, seconds)
			if !fits {
				continue
			}
			e := c.written(args)
			checked := s.checked(e, event)
			if checked.err == nil {
				return s.evaluate(ctx, e, checked)
			}
			mistake = cmp.Or(mistake, checked.err)
		}
	}
	if mistake != nil {
		return Value{}, errors.New(Bare(mistake))
	}
	var headings []string
	for _, f := range overloads {
		headings = append(headings, f.Heading)
	}
	return Value{}, fmt.Errorf("%s does not take these arguments; its forms are: %s", c.Name, strings.Join(slices.Compact(headings), "; "))
}

// Get returns a field of an object or, without one, a variable.
func (s *Session) Get(ctx context.Context, on *Value, name string) (Value, error) {
	e := expression{source: name}
	if on != nil {
		if !on.Type.IsObject() || on.Type.Class.Field(name) == nil {
			return Value{}, fmt.Errorf("%s has no field %q", cmp.Or(on.Type.String(), "this"), clip.To(name, longestName))
		}
		e.source = e.name(*on) + "." + name
	} else if s.program == nil || s.program.Global(name) == nil {
		return Value{}, fmt.Errorf("there is no variable called %q", clip.To(name, longestName))
	}
	checked := s.checked(e, false)
	if checked.err != nil {
		return Value{}, checked.err
	}
	return s.evaluate(ctx, e, checked)
}

// longestName is how much of an unknown name an error repeats.
const longestName = 80

// overloads finds what a call may mean. Only a name that is found gets into any source.
func (s *Session) overloads(c Call) ([]*code.Func, error) {
	var on code.Type
	name := c.Name
	if device, member, dotted := strings.Cut(name, "."); c.On != nil {
		on = c.On.Type
	} else if dotted && builtin.Devices[device] != "" {
		on, name = code.Type{Name: device}, member
	}
	if c.On != nil && on == (code.Type{}) {
		return nil, errors.New("nil, and a list or a map that is written out, have no members")
	}
	unit := &check.Unit{}
	if s.program != nil {
		unit = s.program.Unit
	}
	if found := unit.Callable(on, name); len(found) > 0 {
		return found, nil
	}
	if on == (code.Type{}) {
		return nil, fmt.Errorf("there is no procedure, function or class called %q", clip.To(name, longestName))
	}
	return nil, fmt.Errorf("%v has no %q", on, clip.To(name, longestName))
}

// bind puts the arguments in the order of a function's parameters.
func (c Call) bind(f *code.Func, seconds bool) (args []Value, fits bool) {
	positional, named := c.Args, maps.Clone(c.Named)
	for _, param := range f.Params {
		arg, given := named[param.Name]
		switch {
		case param.Variadic && !given:
			args, positional = append(args, positional...), nil
			continue
		case len(positional) > 0:
			arg, positional = positional[0], positional[1:]
		case given:
			delete(named, param.Name)
		case !param.Optional:
			return nil, false
		case len(named) == 0:
			return args, true
		default:
			constant, known := param.Default.(*code.Const)
			if !known {
				return nil, false
			}
			arg = Plain(constant.Value)
		}
		// A script can give a timeout of nil only by leaving it out.
		if isNil := arg.V == nil && arg.Type == (code.Type{}); isNil && param.Optional && param.Nullable && len(positional)+len(named) == 0 {
			return args, true
		}
		if seconds && param.Type.String() == "Duration" {
			arg = asDuration(arg)
		}
		args = append(args, arg)
	}
	return args, len(positional)+len(named) == 0
}

// Plain gives a type to a value that is no container, no object and no reference.
func Plain(v builtin.Value) Value {
	if v == nil {
		return Value{}
	}
	return Value{v, code.Type{Name: builtin.TypeName(v)}}
}

// Seconds is a duration of so many seconds, or the longest that there is.
func Seconds(seconds float64) time.Duration {
	const longest = math.MaxInt64 / 1e9 * 0.999
	return time.Duration(math.Round(min(max(seconds, -longest), longest) * 1e9))
}

func asDuration(v Value) Value {
	switch number := v.V.(type) {
	case int64:
		return Plain(Seconds(float64(number)))
	case float64:
		return Plain(Seconds(number))
	}
	return v
}

func (c Call) written(args []Value) (e expression) {
	callee := c.Name
	if c.On != nil {
		callee = e.name(*c.On) + "." + c.Name
	}
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = e.name(arg)
	}
	e.source = callee + "(" + strings.Join(names, ", ") + ")"
	if len(args) == 2 && strings.ContainsAny(c.Name, "+-*/%<=>") {
		e.source = strings.Join(names, " "+c.Name+" ")
	}
	return e
}

func (s *Session) checked(e expression, event bool) checkedCall {
	const mostKept, mostValues = 1000, 20
	key := fmt.Append(nil, e.source, event)
	for _, v := range e.values {
		key = fmt.Appendf(key, " %v%p", v.Type, v.Type.Class)
	}
	if known, ok := s.calls.checked[string(key)]; ok {
		return known
	}
	if s.calls.loader == nil || len(s.calls.checked) >= mostKept || len(e.values) > mostValues {
		s.calls = calls{s.loader(), map[string]checkedCall{}}
	}
	prompt := s.prompt()
	prompt.Event = event
	for i, v := range e.values {
		prompt.Given = append(prompt.Given, &code.Var{Decl: code.Decl{Name: fmt.Sprint("v", i)}, Type: v.Type, Storage: code.Global})
	}
	program, err := s.calls.loader.Continue(prompt, e.source)
	s.calls.checked[string(key)] = checkedCall{program, prompt.Given, err}
	return s.calls.checked[string(key)]
}

func (s *Session) evaluate(ctx context.Context, e expression, checked checkedCall) (Value, error) {
	given := make(map[*code.Var]builtin.Value, len(e.values))
	for i, v := range e.values {
		given[checked.given[i]] = v.V
	}
	return s.execute(ctx, checked.program, given)
}
