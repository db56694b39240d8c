// Package coverage measures how much of a model some cases reach.
package coverage

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/model"
)

// Ratio is how many were hit, and how many there are.
type Ratio [2]int

func (r *Ratio) count(hit bool) {
	if r[1]++; hit {
		r[0]++
	}
}

// String rounds down, so that only all is 100%.
func (r Ratio) String() string {
	if r[1] == 0 {
		return "none"
	}
	return fmt.Sprintf("%d of %d (%d%%)", r[0], r[1], 100*r[0]/r[1])
}

// Report is the coverage of some cases. Pairs counts all that the graph has, whatever its guards allow.
type Report struct {
	States       Ratio `json:"states"`
	Transitions  Ratio `json:"transitions"`
	Pairs        Ratio `json:"pairs"`
	Requirements Ratio `json:"requirements,omitzero"`
	// Within and Between split the transitions, and the pairs, of a model that has several windows.
	Within       Ratio `json:"transitions_within_windows,omitzero"`
	Between      Ratio `json:"transitions_between_windows,omitzero"`
	PairsWithin  Ratio `json:"pairs_within_windows,omitzero"`
	PairsBetween Ratio `json:"pairs_between_windows,omitzero"`

	// Visits and Takes count the uses of each state and transition, by index.
	Visits, Takes []int               `json:"-"`
	Missed        []*model.Transition `json:"-"`
	Unmet         []string            `json:"-"`
}

// Measure counts what the cases reach. A case may have gaps, as a recorded session does.
func Measure(m *model.Model, cases []model.Case) Report {
	r := Report{Visits: make([]int, len(m.States)), Takes: make([]int, len(m.Transitions))}
	var pairs []uint64 // the indexes of both
	for _, c := range cases {
		for i, t := range c {
			if i > 0 && c[i-1].To == t.From {
				pairs = append(pairs, uint64(c[i-1].Index)<<32|uint64(t.Index))
			} else {
				r.Visits[t.From.Index]++
			}
			r.Takes[t.Index]++
			r.Visits[t.To.Index]++
		}
	}
	met := map[string]bool{}
	require := func(requirements []string, hit bool) {
		for _, name := range requirements {
			met[name] = met[name] || hit
		}
	}
	for _, state := range m.States {
		if !state.Pseudo {
			r.States.count(r.Visits[state.Index] > 0)
			require(state.Requirements, r.Visits[state.Index] > 0)
		}
	}
	for _, t := range m.Transitions {
		if !t.Free {
			r.transition(t)
			require(t.Requirements, r.Takes[t.Index] > 0)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(met)) {
		if r.Requirements.count(met[name]); !met[name] {
			r.Unmet = append(r.Unmet, name)
		}
	}
	r.countPairs(m, pairs)
	if r.Between[1] == 0 {
		r.Within, r.PairsWithin = Ratio{}, Ratio{}
	}
	return r
}

func (r *Report) transition(t *model.Transition) {
	hit := r.Takes[t.Index] > 0
	if r.Transitions.count(hit); t.Between() {
		r.Between.count(hit)
	} else {
		r.Within.count(hit)
	}
	if !hit {
		r.Missed = append(r.Missed, t)
	}
}

// countPairs multiplies what enters each state by what leaves it, as there can be far more pairs than transitions.
func (r *Report) countPairs(m *model.Model, taken []uint64) {
	leave, leaveWithin := make([]int, len(m.States)), make([]int, len(m.States))
	counted := slices.DeleteFunc(slices.Clone(m.Transitions), func(t *model.Transition) bool { return t.Free })
	for _, t := range counted {
		if leave[t.From.Index]++; !t.Between() {
			leaveWithin[t.From.Index]++
		}
	}
	for _, t := range counted {
		if r.Pairs[1] += leave[t.To.Index]; !t.Between() {
			r.PairsWithin[1] += leaveWithin[t.To.Index]
		}
	}
	slices.Sort(taken)
	for _, pair := range slices.Compact(taken) {
		if t, next := m.Transitions[pair>>32], m.Transitions[uint32(pair)]; !t.Free && !next.Free {
			if r.Pairs[0]++; !t.Between() && !next.Between() {
				r.PairsWithin[0]++
			}
		}
	}
	r.PairsBetween = Ratio{r.Pairs[0] - r.PairsWithin[0], r.Pairs[1] - r.PairsWithin[1]}
}

// Line is a measure with its name.
type Line struct {
	Name string
	Ratio
}

// Lines lists the measures that the model has.
func (r Report) Lines() []Line {
	return slices.DeleteFunc([]Line{
		{"states", r.States}, {"transitions", r.Transitions}, {"  within windows", r.Within}, {"  between windows", r.Between},
		{"pairs", r.Pairs}, {"  within windows", r.PairsWithin}, {"  between windows", r.PairsBetween}, {"requirements", r.Requirements},
	}, func(l Line) bool { return l.Ratio[1] == 0 })
}

// Write writes the measures, and names what was missed.
func (r Report) Write(out io.Writer) error {
	var text strings.Builder
	for _, line := range r.Lines() {
		fmt.Fprintf(&text, "%-18s %v\n", line.Name, line.Ratio)
	}
	text.WriteString(List("not covered", r.Missed) + List("not met", r.Unmet))
	_, err := io.WriteString(out, text.String())
	return err
}

// Loss says what coverage is given up by going from some cases to a part of them.
func Loss(before, after Report) string {
	var text strings.Builder
	kept := after.Lines()
	for i, line := range before.Lines() {
		fmt.Fprintf(&text, "%-18s %v, down by %d\n", line.Name, kept[i].Ratio, line.Ratio[0]-kept[i].Ratio[0])
	}
	lost := slices.DeleteFunc(slices.Clone(after.Missed), func(t *model.Transition) bool { return before.Takes[t.Index] == 0 })
	return text.String() + List("given up", lost)
}

// List gives a line to each of the first few items, after a label.
func List[T any](label string, items []T) string {
	const shown = 20
	var text strings.Builder
	for _, item := range items[:min(shown, len(items))] {
		fmt.Fprintf(&text, "%s: %v\n", label, item)
	}
	if len(items) > shown {
		fmt.Fprintf(&text, "%s: %d more\n", label, len(items)-shown)
	}
	return text.String()
}

// Curve returns how many transitions are covered after each case.
func Curve(cases []model.Case) []int {
	seen := map[*model.Transition]bool{}
	curve := make([]int, len(cases))
	for i, c := range cases {
		for _, t := range c {
			if !t.Free {
				seen[t] = true
			}
		}
		curve[i] = len(seen)
	}
	return curve
}
