package check

import (
	"regexp"
	"slices"
	"sync"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// doingMore finds the code that can assign outside itself, or call a built-in whose Effect is
// not among those allowed, or of which other holds; and all the code that leads there.
func (r *reach) doingMore(other func(*code.Effects) bool, allowed ...builtin.Effect) map[*code.Effects]syntax.Pos {
	return r.leadingTo(func(effects *code.Effects) (syntax.Pos, bool) {
		return syntax.Pos{}, effects.Assigns || other(effects) || slices.ContainsFunc(effects.Calls, func(call *code.Call) bool {
			f := call.Func.Builtin
			return f != nil && !slices.Contains(allowed, f.Effect) && !refusesName(effects, call)
		})
	}, calls, constructs, handles, forks)
}

// refusesName reports whether a call is the class library's Fail for a part that it has no pattern for.
// That is like a built-in's refusal of a bad argument: it judges no machine.
func refusesName(in *code.Effects, call *code.Call) bool {
	return call.Func.Builtin.Stops && InLibrary(call.Pos) && libraryPatterns()[in]
}

// libraryPatterns has the code of the class library's operations that give a Pattern.
var libraryPatterns = sync.OnceValue(func() map[*code.Effects]bool {
	found := map[*code.Effects]bool{}
	for _, f := range Library().Bodies {
		found[&f.Effects] = f.Result == pattern
	}
	return found
})

// OnlyInput reports whether a handler, with all that it calls, can do no more than send input, look, wait and print.
// Whether such a handler runs makes no difference to a verdict, other than through the machine.
func (p *Program) OnlyInput(handler *code.When) bool {
	r := p.reach()
	_, more := r.beyondInput()[&handler.Effects]
	return !more && r.nodes[&handler.Effects] != nil
}

func (r *reach) findBeyondInput() map[*code.Effects]syntax.Pos {
	makesObjects := func(effects *code.Effects) bool { return len(effects.News) > 0 }
	return r.doingMore(makesObjects, builtin.Answers, builtin.Waits, builtin.Reports, builtin.SendsInput, builtin.WritesConsole)
}

// question matches the name of a function that asks, whatever it does to find the answer.
var question = regexp.MustCompile(`^(?:[Ii]s|[Hh]as|[Cc]ontains)(?:$|[^\p{Ll}])`)

// checkDiscards finds the calls that stand as statements, though they are made only for their answer.
func (r *reach) checkDiscards() (mistakes Errors) {
	var acting, busy map[*code.Effects]syntax.Pos
	onlyAnswers := func(call *code.Call) bool {
		f := call.Func
		switch {
		case f.Builtin != nil:
			return f.Builtin.Effect == builtin.Answers
		case f.Result == boolean && question.MatchString(f.Name):
			return true
		case r.unresolved(call):
			return false
		}
		if acting == nil {
			unknown := func(effects *code.Effects) bool { return slices.ContainsFunc(effects.Calls, r.unresolved) }
			acting = r.doingMore(unknown, builtin.Answers, builtin.Waits, builtin.Reports)
			busy = r.doingMore(unknown, builtin.Answers)
		}
		// A function may be called for its wait, but not one that ends the wait with a yes or a no.
		doing, target := busy, &f.Effects
		if f.Result == boolean {
			doing = acting
		}
		if call.Virtual != nil {
			target = r.virtual[call.Virtual][f.Key]
		}
		_, does := doing[target]
		return !does
	}
	for _, effects := range r.order {
		for _, call := range effects.Discards {
			if len(mistakes) < maxErrors && !InLibrary(call.Pos) && onlyAnswers(call) {
				mistakes = append(mistakes, discarded(call))
			}
		}
	}
	return mistakes
}

// unresolved reports whether a script calls an operation of a class of which it makes no object, as a file of helpers may.
func (r *reach) unresolved(call *code.Call) bool {
	return call.Virtual != nil && len(r.made[call.Virtual]) == 0 && !InLibrary(call.Pos)
}

func discarded(call *code.Call) *syntax.Error {
	advice := "use it"
	if call.Func.Result == boolean {
		advice = "check it with Expect"
	}
	return syntax.Errorf(call.Pos, "the answer of %s is thrown away; %s, or put _ = before the call if that is meant", call.Func.Name, advice)
}
