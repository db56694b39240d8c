package trace

import (
	"fmt"
	"slices"
	"unique"
)

// Verification holds the actions that a test executed against those that its script planned.
// An action under a condition, in a loop or in a handler is allowed, but not planned.
type Verification struct {
	Test string `json:"test"`
	// Each is how many were executed, and how many planned: the distinct actions,
	// all of them, and those that came in their turn.
	Set   [2]int `json:"set"`
	Count [2]int `json:"count"`
	Order [2]int `json:"order"`
	// Missing are the planned actions that never came, or came too few times.
	Missing []Place `json:"missing,omitempty"`
}

// Complete reports whether every planned action was executed in its turn.
func (v Verification) Complete() bool { return v.Order[0] == v.Order[1] }

func (v Verification) String() string {
	return fmt.Sprintf("planned actions executed: %d of %d as a set, %d of %d by count, %d of %d in order",
		v.Set[0], v.Set[1], v.Count[0], v.Count[1], v.Order[0], v.Order[1])
}

// Verify gives the Verification of each of the log's tests.
func (l *Log) Verify() ([]Verification, error) {
	verifiers := map[*Test]Verifier{}
	for _, test := range l.Tests {
		verifiers[test] = Verifier{}
	}
	err := l.Each(func(test *Test, entry Entry) { verifiers[test].Add(entry) }, KindPlan, KindStep, KindDropped, KindUndone)
	all := make([]Verification, len(l.Tests))
	for i, test := range l.Tests {
		all[i] = verifiers[test].Verify(test)
	}
	return all, err
}

// Verifier gathers, for each node of one test, its plan and its steps that neither failed nor were dropped.
type Verifier map[string]*actions

// actions are interned, as a night's steps come from few places.
type actions struct{ planned, executed []unique.Handle[Place] }

// Verify compares the steps with the plan, node by node.
func (r Verifier) Verify(t *Test) Verification {
	v := Verification{Test: t.Name}
	for _, node := range t.Nodes {
		if r[node] == nil {
			continue
		}
		planned, executed := r[node].planned, r[node].executed
		left, seen := map[unique.Handle[Place]]int{}, map[unique.Handle[Place]]bool{}
		for _, place := range executed {
			left[place]++
		}
		for _, place := range planned {
			if !seen[place] {
				seen[place] = true
				tally(&v.Set, left[place] > 0)
			}
			if tally(&v.Count, left[place] > 0); left[place] <= 0 {
				v.Missing = append(v.Missing, place.Value())
			}
			at := -1
			if left[place]--; left[place] >= 0 {
				at = slices.Index(executed, place)
			}
			tally(&v.Order, at >= 0)
			executed = executed[at+1:]
		}
	}
	return v
}

func tally(counts *[2]int, done bool) {
	if counts[1]++; done {
		counts[0]++
	}
}

// Add takes the test's next entry.
func (r Verifier) Add(entry Entry) {
	a := r[entry.Node]
	if a == nil && entry.Kind != KindPlan {
		return // the plan comes first, and without one there is nothing to verify
	} else if a == nil {
		a = &actions{}
		r[entry.Node] = a
	}
	switch entry.Kind {
	case KindPlan:
		a.planned = append(a.planned, unique.Make(entry.Place))
	case KindStep:
		a.executed = append(a.executed, unique.Make(entry.Place))
	case KindDropped:
		a.executed = a.executed[:max(len(a.executed)-1, 0)]
	case KindUndone:
		// A call of the class library is many steps at one place, and one failure undoes them all.
		place, end := unique.Make(entry.Place), len(a.executed)
		for end > 0 && a.executed[end-1] != place {
			end--
		}
		start := end
		for start > 0 && a.executed[start-1] == place {
			start--
		}
		a.executed = slices.Delete(a.executed, start, end)
	}
}
