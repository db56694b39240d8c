package explore

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/model"
)

const (
	// maxValues bounds the variables of one scope, as JSON.
	maxValues = 4 << 10
	maxCalls  = 1000
	// maxMemory is what one script may take while it runs.
	maxMemory = 128 << 20
)

// patience ends a script that never would. It is long, so that a busy host ends no other.
var patience = 5 * time.Second

var errTooLarge = fmt.Errorf("it takes more than the limit of %d MiB of memory", maxMemory>>20)

// bounds covers the functions that ask for any amount of memory in one piece, which would end the process before a limit could.
const bounds = `(function (refuse, longest) {
	for (const name of Object.getOwnPropertyNames(globalThis)) if (/.Array$|ArrayBuffer$|^DataView$/.test(name)) delete globalThis[name];
	const apply = Reflect.apply, lengthOf = list => list == null ? 0 : Number(list.length);
	const bound = (owner, names, size) => names.split(" ").filter(name => owner[name]).forEach(name => {
		const plain = owner[name];
		owner[name] = function (...args) { return size(this, ...args) > longest ? refuse() : apply(plain, this, args); };
	});
	bound(String.prototype, "repeat", (text, count) => String(text).length * count);
	bound(String.prototype, "padStart padEnd", (_, length) => length);
	bound(Function.prototype, "apply", (_, self, list) => lengthOf(list));
	bound(Reflect, "apply", (_, f, self, list) => lengthOf(list));
	bound(Reflect, "construct", (_, f, list) => lengthOf(list));
	bound(Array, "from", (_, list) => lengthOf(list));
	bound(Array.prototype, "sort toSorted toReversed toSpliced with", lengthOf);
})`

// snapshots gives the two functions that save and restore the variables.
const snapshots = `(function (scope, stringify, parse) {
	const names = () => Object.keys(scope).filter(name => typeof scope[name] !== "function").sort();
	return [
		() => stringify(Object.fromEntries(names().map(name => [name, scope[name]]))),
		saved => { for (const name of names()) delete scope[name] || (scope[name] = undefined); Object.assign(scope, parse(saved)); },
	];
})(globalThis, JSON.stringify, JSON.parse)`

// scope runs the scripts that share variables. They see the language's own
// objects and nothing of the host: no files, no clock and no real randomness.
type scope struct {
	vm            *goja.Runtime
	save, restore goja.Callable
	programs      map[string]*goja.Program
	outcomes      map[run]outcome
	// current is the variables as the last script left them.
	current string
}

type run struct {
	program *goja.Program
	before  string
}

type outcome struct {
	holds bool
	after string
}

func newScope() *scope {
	s := &scope{vm: goja.New(), programs: map[string]*goja.Program{}, outcomes: map[run]outcome{}}
	// A source map's comment would make the parser read a file.
	s.vm.SetParserOptions(parser.WithDisableSourceMaps)
	s.vm.SetMaxCallStackSize(maxCalls)
	s.vm.SetRandSource(func() float64 { return 0.5 })
	s.vm.SetTimeSource(func() time.Time { return time.Unix(0, 0) })
	const longest = maxMemory / 16
	bound, _ := goja.AssertFunction(must(s.vm.RunString(bounds)))
	must(bound(nil, s.vm.ToValue(func() { s.vm.Interrupt(errTooLarge) }), s.vm.ToValue(longest)))
	pair := must(s.vm.RunString(snapshots))
	s.save, _ = goja.AssertFunction(pair.ToObject(s.vm).Get("0"))
	s.restore, _ = goja.AssertFunction(pair.ToObject(s.vm).Get("1"))
	return s
}

func must(value goja.Value, err error) goja.Value {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *scope) compile(source string) (*goja.Program, error) {
	if program := s.programs[source]; program != nil {
		return program, nil
	}
	tree, err := goja.Parse("script", source, parser.WithDisableSourceMaps)
	if err == nil && slices.ContainsFunc(tree.Body, func(s ast.Statement) bool { _, is := s.(*ast.LexicalDeclaration); return is }) {
		// As a block, so that its let can run again and is no variable of the model.
		tree, err = goja.Parse("script", "{"+source+"\n}", parser.WithDisableSourceMaps)
	}
	if err != nil {
		return nil, err
	}
	s.programs[source], err = goja.CompileAST(tree, false)
	return s.programs[source], err
}

// run runs a script on the variables that an earlier run left, or on none.
func (s *scope) run(script model.Script, before string) (outcome, error) {
	program, err := s.compile(script.Source)
	if known, ok := s.outcomes[run{program, before}]; ok {
		return known, nil
	}
	var result outcome
	if err == nil {
		result, err = s.bounded(program, before)
	}
	if err != nil {
		return result, placed(script, err)
	}
	s.outcomes[run{program, before}] = result
	return result, nil
}

func placed(script model.Script, err error) error {
	return fmt.Errorf("%s: in %.60q: %w", script.Place, script.Source, err)
}

// bounded runs a script within its limits. No interruption reaches one of the language's own functions,
// so a script that passes a limit is left behind, and its scope must not be used again.
func (s *scope) bounded(program *goja.Program, before string) (outcome, error) {
	type answer struct {
		outcome
		err error
	}
	first := make(chan answer, 3)
	stop := func(why error) { first <- answer{err: why}; s.vm.Interrupt(why) }
	defer time.AfterFunc(patience, func() { stop(errors.New("it does not end")) }).Stop()
	defer heap.Limit(maxMemory, func() { stop(errTooLarge) })()
	go func() {
		var a answer
		defer func() { first <- a }()
		defer status.Recover(&a.err)
		a.outcome, a.err = s.execute(program, before)
	}()
	a := <-first
	return a.outcome, a.err
}

func (s *scope) execute(program *goja.Program, before string) (outcome, error) {
	if before != s.current {
		if _, err := s.restore(nil, s.vm.ToValue(before)); err != nil {
			return outcome{}, err
		}
	}
	value, err := s.vm.RunProgram(program)
	if _, overflow := errors.AsType[*goja.StackOverflowError](err); overflow {
		err = errors.New("it calls itself without end")
	}
	if err != nil {
		return outcome{}, err
	}
	after, err := s.save(nil)
	if err != nil {
		return outcome{}, err
	}
	if s.current = after.String(); len(s.current) > maxValues {
		return outcome{}, fmt.Errorf("the variables have grown past %d KiB", maxValues>>10)
	}
	return outcome{value.ToBoolean(), s.current}, nil
}
