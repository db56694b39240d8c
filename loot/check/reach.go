package check

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"weak"

	"github.com/lootrig/lootrig/loot/builtin"
	"github.com/lootrig/lootrig/loot/code"
	"github.com/lootrig/lootrig/loot/syntax"
)

// reach is the graph of the code that a program can run. A virtual call leads
// to the operations of the classes of which the program makes objects.
type reach struct {
	order []*code.Effects
	nodes map[*code.Effects]*node
	// acting returns the code that can lead to an Action.
	acting func() map[*code.Effects]syntax.Pos
	// beyondInput returns the code that OnlyInput does not hold for.
	beyondInput func() map[*code.Effects]syntax.Pos

	// made and virtual, by the class that a call names, are joined as they grow.
	// All the calls of one operation of a class pass through one hub.
	made    map[*code.Class][]*code.Class
	virtual map[*code.Class]map[string]*code.Effects
	seen    map[*code.Class]bool
}

type edgeKind int

const (
	calls edgeKind = iota
	constructs
	handles
	forks
)

type edge struct {
	kind     edgeKind
	from, to *code.Effects
	// pos is nil on the way from a hub to an operation.
	pos *syntax.Pos
}

type node struct {
	// first is the edge by which it was first reached; out has the first of each kind to each other node.
	first edge
	out   []edge
	// latest is where the latest edge of each kind came from.
	latest [forks + 1]*code.Effects
}

// reach returns the program's graph. It is kept only while memory allows, as each script of a suite has its own.
func (p *Program) reach() *reach {
	p.graph.Lock()
	defer p.graph.Unlock()
	r := p.graph.Value()
	if r == nil {
		r = newReach(p.Unit)
		p.graph.Pointer = weak.Make(r)
	}
	return r
}

// within yields a function's effects, then those of the handlers and OnNode blocks in it.
func within(effects *code.Effects) iter.Seq[*code.Effects] {
	return func(yield func(*code.Effects) bool) {
		for queue := []*code.Effects{effects}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, arm := range queue[0].Arms {
				queue = append(queue, &arm.Effects)
			}
			for _, handler := range queue[0].Handlers {
				queue = append(queue, &handler.Effects)
			}
		}
	}
}

func newReach(main *Unit) *reach {
	r := &reach{
		nodes: make(map[*code.Effects]*node, len(main.Bodies)),
		made:  map[*code.Class][]*code.Class{}, virtual: map[*code.Class]map[string]*code.Effects{}, seen: map[*code.Class]bool{},
	}
	r.acting = sync.OnceValue(func() map[*code.Effects]syntax.Pos {
		return r.leadingTo(calling(sends), calls, constructs, handles, forks)
	})
	r.beyondInput = sync.OnceValue(r.findBeyondInput)
	for _, f := range main.Bodies {
		r.add(edge{to: &f.Effects})
	}
	for _, unit := range main.Imports {
		for _, f := range unit.Instantiation {
			r.add(edge{to: &f.Effects})
		}
		// A prompt runs no test, so it arms none of these.
		if unit.Standing != nil && !main.redeclares {
			r.add(edge{to: &unit.Standing.Effects})
		}
	}
	for i := 0; i < len(r.order); i++ {
		r.follow(r.order[i])
	}
	return r
}

func (r *reach) add(e edge) {
	to := r.nodes[e.to]
	if to == nil {
		to = &node{first: e}
		r.nodes[e.to], r.order = to, append(r.order, e.to)
	}
	if e.from != nil && to.latest[e.kind] != e.from {
		from := r.nodes[e.from]
		to.latest[e.kind], from.out = e.from, append(from.out, e)
	}
}

func (r *reach) follow(from *code.Effects) {
	for _, call := range from.Calls {
		switch f := call.Func; {
		case f.Builtin != nil:
		case call.Virtual != nil:
			r.callVirtual(from, call)
		case f.Constructor:
			r.add(edge{constructs, from, &f.Effects, &call.Pos})
		default:
			r.add(edge{calls, from, &f.Effects, &call.Pos})
		}
	}
	for _, made := range from.News {
		r.make(from, made)
	}
	for _, handler := range from.Handlers {
		r.add(edge{kind: handles, from: from, to: &handler.Effects, pos: &handler.Pos})
	}
	for _, arm := range from.Arms {
		r.add(edge{kind: forks, from: from, to: &arm.Effects, pos: &arm.Pos})
	}
}

func (r *reach) callVirtual(from *code.Effects, call *code.Call) {
	receiver, key := call.Virtual, call.Func.Key
	if r.virtual[receiver] == nil {
		r.virtual[receiver] = map[string]*code.Effects{}
	}
	hub := r.virtual[receiver][key]
	if hub != nil {
		r.add(edge{calls, from, hub, &call.Pos})
		return
	}
	r.virtual[receiver][key] = &code.Effects{}
	r.add(edge{calls, from, r.virtual[receiver][key], &call.Pos})
	for _, class := range r.made[receiver] {
		r.dispatch(receiver, key, class)
	}
}

func (r *reach) dispatch(receiver *code.Class, key string, class *code.Class) {
	r.add(edge{from: r.virtual[receiver][key], to: &class.Operation(key).Effects})
}

func (r *reach) make(from *code.Effects, made *code.New) {
	if r.seen[made.Class] {
		return
	}
	r.seen[made.Class] = true
	for class := range made.Class.Lineage {
		for _, f := range []*code.Func{class.Init, class.Events} {
			if f != nil {
				r.add(edge{constructs, from, &f.Effects, &made.Pos})
			}
		}
		r.made[class] = append(r.made[class], made.Class)
		for _, key := range slices.Sorted(maps.Keys(r.virtual[class])) {
			r.dispatch(class, key, made.Class)
		}
	}
}

// from lists the code that some functions can lead to, with that of every object that the program makes. It passes over a nil function.
func (r *reach) from(roots []*code.Func) (reached []*code.Effects) {
	// Only the first place that makes an object has an edge to its class's handlers.
	for class := range r.made {
		roots = append(roots, class.Init, class.Events)
	}
	seen := map[*code.Effects]bool{}
	visit := func(effects *code.Effects) {
		if !seen[effects] && r.nodes[effects] != nil {
			seen[effects], reached = true, append(reached, effects)
		}
	}
	for _, f := range roots {
		if f != nil {
			visit(&f.Effects)
		}
	}
	for i := 0; i < len(reached); i++ {
		for _, e := range r.nodes[reached[i]].out {
			visit(e.to)
		}
	}
	return reached
}

// blame moves a position in the class library to the script's own call that leads there.
func (r *reach) blame(in *code.Effects, pos syntax.Pos) syntax.Pos {
	for e := r.nodes[in].first; InLibrary(pos) && e.from != nil; e = r.nodes[e.from].first {
		if e.pos != nil {
			pos = *e.pos
		}
	}
	return pos
}

// Barriers returns the names that an OnNode block, or the code that it calls, gives to Sync.
func (p *Program) Barriers(arm *code.Arm) map[string]bool {
	r, names := p.reach(), map[string]bool{}
	seen := map[*code.Effects]bool{&arm.Effects: true}
	for queue := []*code.Effects{&arm.Effects}; len(queue) > 0; queue = queue[1:] {
		for _, call := range queue[0].Calls {
			if found, ok := mention(call); ok && found.Kind == builtin.BarrierName {
				names[found.Name] = true
			}
		}
		for _, e := range r.nodes[queue[0]].out {
			if e.kind <= constructs && !seen[e.to] {
				seen[e.to], queue = true, append(queue, e.to)
			}
		}
	}
	return names
}
