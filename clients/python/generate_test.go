// Package python writes the part of the Python client that follows from the declarations of the built-ins and the class library.
package python

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/code"
)

var update = flag.Bool("update", false, "write lootrig/_generated.py")

func TestTheClientHasEveryBuiltinAndClass(t *testing.T) {
	const path = "lootrig/_generated.py"
	text := generate()
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(path); string(have) != text {
		t.Errorf("%s is out of date; run go test ./clients/python -update", path)
	}
}

const heading = `# Written by go test ./clients/python -update, from the declarations of LOOT's built-ins and class library.
# ruff: noqa: E501
# mypy: disable-error-code="override, overload-cannot-match, overload-overlap"
from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, overload

from ._values import OMITTED, Call, Caller, Event, Instant, Object, Point, Region, Seconds, Value

__tracebackhide__ = True
`

var (
	// lazy types need no session until they are used, so that a test can name its patterns at the top of its file.
	lazy = []string{"Font", "Pattern", "Secret"}
	// plain types are Python's own, or are in _values.py. Node.call reaches their members.
	plain = map[string]string{
		"Integer": "int", "Real": "float", "Boolean": "bool", "String": "str", "Duration": "timedelta", "Instant": "Instant", "Point": "Point", "Region": "Region",
		"Any": "Any", "T": "Any", "K": "Any", "Row": "Any", "Place": "Any",
	}
	// accepted is all that converts to a type.
	accepted = map[string]string{
		"Duration": "Seconds", "Secret": "str | Secret", "Region": "Region | Match", "Instant": "Instant | Match",
		"Pattern": "Pattern | Object", "Place": "Point | Match | Pattern | Object",
	}
	// ofNode are the functions that reach the run. Python has its own means for the others.
	ofNode = []string{"Attach", "AttachFiles", "Exec", "Metric", "Note", "Param"}

	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	reserved  = []string{"and", "as", "await", "class", "continue", "del", "except", "for", "from", "global", "import", "in", "is", "lambda", "not", "or", "pass", "raise", "return", "self", "try", "with", "yield"}
)

func snake(name string) string {
	name = strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
	if slices.Contains(reserved, name) {
		return name + "_"
	}
	return name
}

func annotation(t code.Type, given bool) string {
	switch {
	case t == code.Type{}:
		return "None"
	case t.IsList() && given:
		return "Sequence[" + annotation(t.Item(), given) + "]"
	case t.IsList():
		return "list[" + annotation(t.Item(), given) + "]"
	case t.IsMap():
		return "dict[" + annotation(t.Key(), given) + ", " + annotation(t.Item(), given) + "]"
	case given && accepted[t.Name] != "":
		return accepted[t.Name]
	}
	return cmp.Or(plain[t.Name], t.Name)
}

// nullable are the results that may be nil with no failure.
var nullable = regexp.MustCompile(`or nil\.$`)

// scope is a Python class, or the module.
type scope struct {
	*strings.Builder
	indent string
	// prefix comes before each name in LOOT, and self is what a lazy call is made on.
	prefix, self string
	// properties makes one of each question that takes nothing.
	properties bool
}

func (s scope) linef(format string, args ...any) { fmt.Fprintf(s, s.indent+format+"\n", args...) }

func docstring(text string) string {
	return `"""` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ").Replace(text) + `"""`
}

// signature gives the parameters of a function, and the arguments with which it passes them on.
func (s scope) signature(f *code.Func) (params []string, passed string) {
	if s.indent != "" {
		params = []string{"self"}
	}
	var named []string
	args := "()"
	for _, p := range f.Params {
		name, t := snake(p.Name), annotation(p.Type, true)
		switch {
		case p.Variadic:
			// What comes before it must go by position too.
			var earlier []string
			for _, before := range f.Params[:len(named)] {
				earlier = append(earlier, snake(before.Name)+", ")
			}
			params, named = append(params, "*"+name+": "+annotation(p.Type.Item(), true)), nil
			args = "(" + strings.Join(earlier, "") + "*" + name + ",)"
			continue
		case p.Optional && (p.Nullable || p.Type.Zero() == nil):
			t += " | None = OMITTED"
		case p.Optional:
			t += " = OMITTED"
		}
		params, named = append(params, name+": "+t), append(named, fmt.Sprintf("%q: %s", p.Name, name))
	}
	return params, args + ", {" + strings.Join(named, ", ") + "}"
}

func isEvent(f *code.Func) bool { return f.Builtin != nil && f.Builtin.Event }

func (s scope) function(name string, forms []*code.Func, doc string) {
	f := forms[0]
	result := func(f *code.Func) string {
		switch t := annotation(f.Result, false); {
		case isEvent(f):
			return "Event[" + t + "]"
		case nullable.MatchString(f.Doc()):
			return t + " | None"
		default:
			return t
		}
	}
	s.WriteString("\n")
	params, passed := s.signature(f)
	returns := result(f)
	if len(forms) > 1 {
		for _, form := range forms {
			own, _ := s.signature(form)
			s.linef("@overload")
			s.linef("def %s(%s) -> %s: ...", name, strings.Join(own, ", "), result(form))
		}
		params, _ = s.signature(&code.Func{})
		params, passed, returns = append(params, "*args: Any", "**named: Any"), "args, named", "Any"
	} else if s.properties && len(f.Params) == 0 && f.Builtin.Effect == builtin.Answers {
		s.linef("@property")
	}
	s.linef("def %s(%s) -> %s:", name, strings.Join(params, ", "), returns)
	if doc = cmp.Or(doc, f.Doc()); doc != "" {
		s.linef("    %s", docstring(doc))
	}
	called := s.prefix + cmp.Or(f.Name, f.Result.Name)
	switch {
	case isEvent(f):
		s.linef("    return Event(Call(%q, None, %s))", called, passed)
	case s.self != "":
		s.linef("    return %s(Call(%q, %s, %s))", f.Result.Name, called, s.self, passed)
	case returns == "None":
		s.linef("    self._call(%q, %s)", called, passed)
	default:
		s.linef("    return self._call(%q, %s)", called, passed)
	}
}

// members lists the built-ins of a device, of a type or of none.
func members(receiver string) (names []string) {
	for _, f := range builtin.All() {
		head, _, _ := strings.Cut(f.Signature, "(")
		if f.Receiver() == receiver && f.Operator == "" {
			names = append(names, head[strings.LastIndexAny(head, " .")+1:])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func generate() string {
	var text strings.Builder
	var exported []string
	unit := &check.Unit{}
	class := func(name, parent, doc string) scope {
		fmt.Fprintf(&text, "\n\nclass %s(%s):\n    %s\n", name, parent, docstring(doc))
		exported = append(exported, name)
		return scope{Builder: &text, indent: "    "}
	}
	text.WriteString(heading)

	for _, name := range slices.Sorted(maps.Keys(builtin.Types)) {
		if plain[name] != "" {
			continue
		}
		s := class(name, "Value", builtin.Types[name].Doc)
		if s.properties = !slices.Contains(lazy, name); !s.properties {
			s.self = "self"
		}
		for _, member := range members(name) {
			if forms := unit.Callable(code.Type{Name: name}, member); s.properties || slices.Contains(lazy, forms[0].Result.String()) {
				s.function(snake(member), forms, "")
			}
		}
		if name == "Secret" {
			text.WriteString("\n    def __add__(self, more: str | Secret) -> Secret:\n        return Secret(Call(\"+\", None, (self, more), {}))\n")
			text.WriteString("\n    def __radd__(self, start: str) -> Secret:\n        return Secret(Call(\"+\", None, (start, self), {}))\n")
		}
	}

	devices := slices.Sorted(maps.Keys(builtin.Devices))
	pythonName := map[string]string{"Node": "Lab"}
	for _, device := range devices {
		s := class(cmp.Or(pythonName[device], device), "Caller", builtin.Devices[device])
		s.prefix = device + "."
		for _, member := range members(device) {
			forms := unit.Callable(code.Type{Name: device}, member)
			if events := slices.DeleteFunc(slices.Clone(forms), func(f *code.Func) bool { return !isEvent(f) }); len(events) > 0 && len(events) < len(forms) {
				s.function(snake(member)+"_change", events, "")
				forms = slices.DeleteFunc(slices.Clone(forms), isEvent)
			}
			s.function(snake(member), forms, "")
		}
	}

	classes := slices.Clone(check.Library().Classes)
	depth := func(c *code.Class) int { steps, _ := c.Distance(code.Object); return steps }
	slices.SortFunc(classes, func(a, b *code.Class) int { return cmp.Or(depth(a)-depth(b), cmp.Compare(a.Name, b.Name)) })
	for _, c := range classes {
		s := class(c.Name, c.Parent.Name, cmp.Or(c.Doc(), c.String()))
		for _, name := range slices.Sorted(maps.Keys(c.OperationsNamed)) {
			s.function(snake(name), c.Overloads(name), "")
		}
	}

	s := class("Builtins", "Caller", "A node's devices, and a function that makes an object of each class.")
	for _, device := range devices {
		name := cmp.Or(pythonName[device], device)
		fmt.Fprintf(&text, "\n    @property\n    def %s(self) -> %s:\n        return %[2]s(self._connection)\n", snake(name), name)
	}
	for _, name := range ofNode {
		s.function(snake(name), unit.Callable(code.Type{}, name), "")
	}
	for _, c := range classes {
		makers := unit.Callable(code.Type{}, c.Name)
		for _, maker := range makers {
			maker.Name = c.Name // and not that of the ancestor whose constructor it has
		}
		s.function(snake(c.Name), makers, c.Doc())
	}

	for _, name := range members("") {
		if forms := unit.Callable(code.Type{}, name); slices.Contains(lazy, forms[0].Result.String()) {
			text.WriteString("\n")
			scope{Builder: &text, self: "None"}.function(snake(name), forms, "")
			exported = append(exported, snake(name))
		}
	}
	slices.Sort(exported)
	fmt.Fprintf(&text, "\n\n__all__ = [\"%s\"]\n", strings.Join(exported, `", "`))
	return text.String()
}
