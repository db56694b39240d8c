package explore

import (
	"slices"

	"github.com/lootrig/lootrig/model"
)

// Guards can make a space endless, so a search gives up after searchLimit nodes more than the model has states.
// A detour gives up after detourLimit visits, since a new case can try again.
const (
	searchLimit = 4_000
	detourLimit = 4_000
)

// Goal reports whether a step is wanted, when it follows before, which may be nil,
// and would make the case that long.
type Goal func(before, step *model.Transition, length int) bool

// search goes breadth first from the end of a walk, and can go on from where it found something.
type search struct {
	queue []visit
	// visit and arc are how far it has come in the queue, and in that node's arcs.
	visit, arc int
	// expandedIn has, for each node, the latest round in which its arcs were queued.
	expandedIn      []int
	round, expanded int
}

type visit struct {
	Arc
	parent, depth int32
}

func (s *search) begin(w *Walk) *search {
	first := visit{Arc: Arc{Next: w.At}}
	if len(w.Case) > 0 {
		first.Transition = w.Case[len(w.Case)-1]
	}
	*s = search{queue: append(s.queue[:0], first), expandedIn: s.expandedIn, round: s.round + 1}
	return s
}

// extend adds to the walk the route to the next wanted step, if one is within so many steps and visits.
func (s *search) extend(w *Walk, steps, visits int, wanted Goal) bool {
	for ; s.visit < min(len(s.queue), visits) && s.expanded < searchLimit+len(w.space.States); s.visit, s.arc = s.visit+1, 0 {
		here := s.queue[s.visit]
		if int(here.depth) >= steps {
			break
		}
		arcs, from := w.space.Out(here.Next), s.arc
		for len(s.expandedIn) <= here.Next.index {
			s.expandedIn = append(s.expandedIn, 0)
		}
		for ; s.arc < len(arcs); s.arc++ {
			if wanted(here.Transition, arcs[s.arc].Transition, len(w.Case)+int(here.depth)+1) {
				w.space.Spend(s.arc - from)
				s.route(w, arcs[s.arc])
				return true
			}
		}
		if w.space.Spend(1 + len(arcs) - from); s.expandedIn[here.Next.index] != s.round {
			s.expandedIn[here.Next.index], s.expanded = s.round, s.expanded+1
			for _, arc := range arcs {
				s.queue = append(s.queue, visit{arc, int32(s.visit), here.depth + 1})
			}
		}
	}
	return false
}

func (s *search) route(w *Walk, last Arc) {
	start := len(w.Case)
	w.Take(last)
	for at := s.visit; at > 0; at = int(s.queue[at].parent) {
		w.Case = append(w.Case, s.queue[at].Transition)
	}
	slices.Reverse(w.Case[start:])
}
