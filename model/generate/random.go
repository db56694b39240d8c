package generate

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
)

// prefix numbers the start of some earlier cases of the unique strategy. The empty one is 0.
type prefix int32

type extension struct {
	prefix
	transition int32
}

type wanderer struct {
	*explore.Space
	strategy string
	limit    int
	random   *rand.Rand
	// last is what was chosen in each state the time before, and chosen how often each transition was.
	last   []*model.Transition
	chosen []int
	// longer leads from a prefix to the next. A spent one starts no case that has not been made; a worn one leads to a spent one.
	longer      map[extension]prefix
	spent, worn []bool
	// stop is nil if there is no stop condition, and stopped is set once that holds.
	stop    *stop
	stopped bool
	// arcs is the buffer of open.
	arcs []explore.Arc
}

// wander walks from the start, choosing at random, until it can go no further.
func wander(space *explore.Space, strategy string, options Options) (cases []model.Case, _ error) {
	w := wanderer{
		Space: space, strategy: strategy, limit: cmp.Or(options.MaxLength, DefaultLength), random: Seeded(options.Seed),
		last: make([]*model.Transition, len(space.States)), chosen: make([]int, len(space.Transitions)),
		longer: map[extension]prefix{}, spent: []bool{false}, worn: []bool{false},
	}
	if options.Stop != "" {
		return w.until(options)
	}
	count := cmp.Or(options.Count, DefaultCount)
	if w.limit > MaxSteps/count {
		return nil, errTooMany
	}
	for len(cases) < count && !w.spent[0] {
		c := w.walk()
		if len(c) == 0 {
			break
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// until walks until a stop condition holds. A new case starts only where one can go no further.
func (w *wanderer) until(options Options) (cases []model.Case, err error) {
	if w.stop, err = newStop(w.Model, options.Stop); err != nil {
		return nil, err
	}
	w.limit = min(cmp.Or(options.MaxLength, MaxSteps), MaxSteps)
	for steps := 0; !w.stopped; {
		c := w.walk()
		cases, steps = append(cases, c), steps+len(c)
		if !w.stopped && (len(c) == 0 || w.spent[0] || steps >= MaxSteps || len(cases) >= MaxCases) {
			return nil, fmt.Errorf("%s did not hold after %d steps; the strategy edges names what cannot be reached", options.Stop, steps)
		}
	}
	return cases, nil
}

// open returns the arcs after which the case can still end in time, and is still new if it must be.
func (w *wanderer) open(at *explore.Node, length int, start prefix) []explore.Arc {
	all := w.Out(at)
	w.arcs = w.arcs[:0]
	for _, arc := range all {
		if length+1+w.ToEnd(arc.To) <= w.limit && (!w.worn[start] || !w.spent[w.longer[extension{start, int32(arc.Index)}]]) {
			w.arcs = append(w.arcs, arc)
		}
	}
	w.Spend(2 * len(all))
	return w.arcs
}

func (w *wanderer) walk() model.Case {
	walk := w.Walk()
	nodes, prefixes := []*explore.Node{w.Root}, []prefix{0}
	for {
		start := prefixes[len(prefixes)-1]
		arcs := w.open(walk.At, len(walk.Case), start)
		if len(arcs) == 0 {
			break
		}
		arc := w.choose(arcs)
		w.last[arc.From.Index] = arc.Transition
		w.chosen[arc.Index]++
		if walk.Take(arc); w.strategy == "unique" {
			nodes, prefixes = append(nodes, arc.Next), append(prefixes, w.after(start, arc.Transition))
		}
		if w.stop != nil && w.stop.take(arc.Transition, len(walk.Case) == 1) {
			w.stopped = true
			walk.Finish(w.limit)
			return walk.Case
		}
	}
	for i := len(nodes) - 1; i >= 0 && len(w.open(nodes[i], i, prefixes[i])) == 0; i-- {
		w.spent[prefixes[i]], w.worn[prefixes[max(i-1, 0)]] = true, true
	}
	return walk.Case
}

func (w *wanderer) after(start prefix, t *model.Transition) prefix {
	key := extension{start, int32(t.Index)}
	next, known := w.longer[key]
	if !known {
		next = prefix(len(w.spent))
		w.longer[key], w.spent, w.worn = next, append(w.spent, false), append(w.worn, false)
	}
	return next
}

func (w *wanderer) choose(arcs []explore.Arc) explore.Arc {
	if w.strategy == "no-repeat" && len(arcs) > 1 {
		arcs = slices.DeleteFunc(arcs, func(arc explore.Arc) bool { return arc.Transition == w.last[arc.From.Index] })
	}
	if w.strategy != "weighted" {
		return arcs[w.random.IntN(len(arcs))]
	}
	// A weight is halved each time, counted from the least chosen, so that they never all vanish.
	w.Spend(2 * len(arcs))
	least := w.chosen[slices.MinFunc(arcs, func(a, b explore.Arc) int { return w.chosen[a.Index] - w.chosen[b.Index] }).Index]
	chosen, total := arcs[0], 0.0
	for _, arc := range arcs {
		weight := math.Ldexp(arc.Weight, least-w.chosen[arc.Index])
		if total += weight; w.random.Float64()*total < weight {
			chosen = arc
		}
	}
	return chosen
}
