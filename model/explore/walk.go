package explore

import (
	"iter"
	"slices"

	"github.com/lootrig/lootrig/model"
)

// Walk is a case that is being built.
type Walk struct {
	space *Space
	Case  model.Case
	At    *Node
}

// Walk starts a case.
func (s *Space) Walk() *Walk { return &Walk{space: s, At: s.Root} }

// Take adds a step.
func (w *Walk) Take(arc Arc) { w.Case, w.At = append(w.Case, arc.Transition), arc.Next }

// Seek extends the walk by the shortest route, of at most that many steps, which
// ends in a wanted one. It reports whether there is any.
func (w *Walk) Seek(steps int, wanted Goal) bool {
	return w.space.scratch.begin(w).extend(w, steps, model.Far, wanted)
}

// Detour is Seek, but only in the neighbourhood.
func (w *Walk) Detour(steps int, wanted Goal) bool {
	return w.space.scratch.begin(w).extend(w, steps, detourLimit, wanted)
}

// Starts yields walks, of at most that many steps, to the nearest wanted step until there is none.
// What is once not wanted must stay so, as all of them come from one search.
func (s *Space) Starts(steps int, wanted Goal) iter.Seq[*Walk] {
	return func(yield func(*Walk) bool) {
		walk := s.Walk()
		for search := new(search).begin(walk); search.extend(walk, steps, model.Far, wanted) && yield(walk); {
			walk = s.Walk()
		}
	}
}

// Finish goes on to a final state, if the model has any and one can be reached within that length.
func (w *Walk) Finish(length int) {
	// Unless a guard is in the way, each step nearer is on a shortest route.
	direct := *w
	for left := w.space.ToEnd(w.At.State); left > 0; left-- {
		arcs := w.space.Out(direct.At)
		nearer := slices.IndexFunc(arcs, func(arc Arc) bool { return w.space.toEnd[arc.To.Index] < left })
		if w.space.Spend(1 + nearer); nearer < 0 || len(direct.Case)+left > length {
			w.Seek(length-len(w.Case), func(_, step *model.Transition, _ int) bool { return step.To.Final })
			return
		}
		direct.Take(arcs[nearer])
	}
	*w = direct
}

// Unreachable returns those of some transitions that no case can take, as far as a search can tell.
func (s *Space) Unreachable(among []*model.Transition) []*model.Transition {
	unseen := map[*model.Transition]bool{}
	for _, t := range among {
		unseen[t] = true
	}
	s.Walk().Seek(model.Far, func(_, step *model.Transition, _ int) bool {
		delete(unseen, step)
		return len(unseen) == 0
	})
	return slices.DeleteFunc(slices.Clone(among), func(t *model.Transition) bool { return !unseen[t] })
}
