package generate

import (
	"slices"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
)

// Vertex 0 of a round is where cases start, and vertex 1 where they end.
const (
	origin = iota
	terminus
)

// street is an arc of the postman's round. Only some have a transition.
type street struct {
	*model.Transition
	from, to int32
	times    int
}

func (s street) cost() int {
	switch {
	case s.Transition != nil:
		return 1
	case s.from == terminus:
		return model.Far
	}
	return 0
}

// round is the streets that can be reached, with how often each is owed.
type round struct {
	streets []street
	// pairs are streets too, but are taken exactly once: any further way between the two leads through their state.
	pairs    []street
	vertices int
}

// postman solves the directed Chinese postman problem, with a costly street from
// the end of a case to the start of the next. Each state is a vertex and, for pairs, each transition too.
func postman(space *explore.Space, pairs bool) ([]model.Case, error) {
	if len(space.Out(space.Root)) == 0 {
		return nil, nil
	}
	r := survey(space, pairs)
	r.oweUses(len(space.Transitions))
	surplus := make([]int, r.vertices)
	streets, paired := slices.Concat(r.pairs, r.streets), len(r.pairs)
	r.pairs = nil
	for _, s := range streets {
		surplus[s.to] += s.times
		surplus[s.from] -= s.times
	}
	for i, extra := range balance(space, r.streets, surplus) {
		streets[paired+i].times += extra
	}
	cases, steps := 0, 0
	for _, s := range streets {
		if s.Transition != nil {
			steps += s.times
		} else if s.from == terminus {
			cases += s.times
		}
	}
	if cases > MaxCases || steps > MaxSteps || space.Err != nil {
		return nil, errTooMany
	}
	return split(streets, r.vertices), nil
}

func survey(space *explore.Space, pairs bool) *round {
	firstState, firstTransition := terminus+1, terminus+1+len(space.States)
	r := &round{streets: []street{{from: terminus, to: origin, times: 1}}, vertices: firstTransition}
	at := func(state *model.State) int32 { return int32(firstState + state.Index) }
	after := func(t *model.Transition) int32 { return at(t.To) }
	if pairs {
		r.vertices += len(space.Transitions)
		after = func(t *model.Transition) int32 { return int32(firstTransition + t.Index) }
	}
	var queue []*model.State
	reached, taken := make([]bool, len(space.States)), make([]bool, len(space.Transitions))
	reach := func(state *model.State) {
		if !reached[state.Index] {
			reached[state.Index], queue = true, append(queue, state)
		}
	}
	take := func(from int32, t *model.Transition) {
		r.streets = append(r.streets, street{t, from, after(t), 0})
		if reach(t.To); pairs && !taken[t.Index] {
			taken[t.Index], r.streets = true, append(r.streets, street{from: after(t), to: at(t.To)})
			for _, next := range t.To.Out {
				r.pairs = append(r.pairs, street{next, after(t), after(next), 1})
			}
		}
	}
	if space.First != nil || pairs {
		for _, arc := range space.Out(space.Root) {
			take(origin, arc.Transition)
		}
	} else {
		r.streets = append(r.streets, street{from: origin, to: at(space.Start)})
		reach(space.Start)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, t := range queue[0].Out {
			take(at(queue[0]), t)
		}
		if space.ToEnd(queue[0]) == 0 {
			r.streets = append(r.streets, street{from: at(queue[0]), to: terminus})
		}
	}
	return r
}

// oweUses makes sure that each transition is taken once for each of its values.
func (r *round) oweUses(transitions int) {
	owed := make([]int, transitions)
	for _, s := range r.pairs {
		owed[s.Index]++
	}
	for i, s := range r.streets {
		// Values start further cases only where their transition cannot come later in one.
		if s.Transition != nil && owed[s.Index] < s.Uses() && (s.from != origin || owed[s.Index] == 0) {
			r.streets[i].times, owed[s.Index] = s.Uses()-owed[s.Index], s.Uses()
		}
	}
}

// split walks an Euler circuit, by Hierholzer's method, and cuts it into cases.
func split(streets []street, vertices int) (cases []model.Case) {
	out := make([][]int32, vertices)
	for i, s := range streets {
		out[s.from] = append(out[s.from], int32(i))
	}
	// The circuit comes out from its end.
	var c model.Case
	first := out[terminus][0]
	streets[first].times--
	for trail := []int32{first}; len(trail) > 0; {
		switch s := &streets[trail[len(trail)-1]]; {
		case len(out[s.to]) == 0:
			if trail = trail[:len(trail)-1]; s.Transition != nil {
				c = append(c, s.Transition)
			} else if s.from == terminus && len(c) > 0 {
				slices.Reverse(c)
				cases, c = append(cases, c), nil
			}
		case streets[out[s.to][0]].times == 0:
			out[s.to] = out[s.to][1:]
		default:
			streets[out[s.to][0]].times--
			trail = append(trail, out[s.to][0])
		}
	}
	slices.Reverse(cases)
	return cases
}
