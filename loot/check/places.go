package check

import (
	"slices"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// The rules that both the checker and the interpreter enforce.
const (
	SyncInHandler = "Sync is not allowed in a handler"
	SyncAlone     = "Sync is for the nodes of an OnNode group, and this is outside one"
	GroupInside   = "OnNode is not allowed inside another OnNode or in a handler"
	WhichNode     = "this uses a device, and the script has several nodes; say which with OnNode"
)

// checkPlaces finds what is used where it cannot be, also through calls.
func (p *Program) checkPlaces(r *reach) (mistakes Errors) {
	syncs := r.leadingTo(calling(func(f *builtin.Func) bool { return f.Names == builtin.BarrierName }), calls)
	groups := r.leadingTo(func(effects *code.Effects) (syntax.Pos, bool) {
		if len(effects.Arms) == 0 {
			return syntax.Pos{}, false
		}
		return effects.Arms[0].Pos, true
	}, calls)
	refuse := func(found map[*code.Effects]syntax.Pos, in *code.Effects, rule string) {
		if pos, ok := found[in]; ok && len(mistakes) < maxErrors {
			mistakes = append(mistakes, syntax.Errorf(r.blame(in, pos), "%s", rule))
		}
	}
	for _, effects := range r.order {
		for _, handler := range effects.Handlers {
			refuse(syncs, &handler.Effects, SyncInHandler)
			refuse(groups, &handler.Effects, GroupInside)
		}
		for _, arm := range effects.Arms {
			refuse(groups, &arm.Effects, GroupInside)
		}
	}
	var devices map[*code.Effects]syntax.Pos
	if len(p.Declared) > 1 || len(p.OnNodes) > 1 {
		devices = r.leadingTo(calling((*builtin.Func).NeedsNode), calls, handles)
	}
	entries := append(slices.Clone(p.Instantiation), p.Setup, p.Teardown)
	for _, test := range p.Tests {
		entries = append(entries, test.Func)
	}
	for _, entry := range entries {
		if entry != nil {
			refuse(syncs, &entry.Effects, SyncAlone)
			refuse(devices, &entry.Effects, WhichNode)
		}
	}
	return mistakes
}

func calling(wanted func(*builtin.Func) bool) func(*code.Effects) (syntax.Pos, bool) {
	return func(effects *code.Effects) (syntax.Pos, bool) {
		for _, call := range effects.Calls {
			if call.Func.Builtin != nil && wanted(call.Func.Builtin) {
				return call.Pos, true
			}
		}
		return syntax.Pos{}, false
	}
}

// leadingTo finds the code that does something, or leads there by the given
// kinds of edge, each with the place in it at which it does.
func (r *reach) leadingTo(does func(*code.Effects) (syntax.Pos, bool), kinds ...edgeKind) map[*code.Effects]syntax.Pos {
	found := map[*code.Effects]syntax.Pos{}
	var queue []*code.Effects
	for _, effects := range r.order {
		if pos, ok := does(effects); ok {
			found[effects], queue = pos, append(queue, effects)
		}
	}
	if len(queue) == 0 {
		return found
	}
	into := map[*code.Effects][]edge{}
	for _, effects := range r.order {
		for _, e := range r.nodes[effects].out {
			if slices.Contains(kinds, e.kind) {
				into[e.to] = append(into[e.to], e)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, e := range into[queue[0]] {
			if _, known := found[e.from]; !known {
				if found[e.from] = found[e.to]; e.kind != handles && e.pos != nil {
					found[e.from] = *e.pos
				}
				queue = append(queue, e.from)
			}
		}
	}
	return found
}
