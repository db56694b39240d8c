package explorer

import (
	"slices"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/scene/view"
)

// Graph is all that has been found out. A later exploration can go on from it.
type Graph struct {
	Version int    `json:"version"`
	Setup   string `json:"setup"`
	// Values are what the user has given for fields, by their captions.
	Values map[string]string `json:"values,omitempty"`
	// States start with the one that the set-up leads to.
	States view.States `json:"states"`
	// Evidence has an item for each state.
	Evidence []*Evidence `json:"evidence"`
	Steps    []*Step     `json:"steps"`
	Classes  classes     `json:"classes"`
	// Cases are the walks that were replayed, as numbers of steps.
	Cases [][]int `json:"cases"`
	// Tried has the keys of the actions that need no further try.
	Tried map[string]bool `json:"tried"`
	// Sums has a checksum of each file that was written, to tell whether somebody has edited it.
	Sums map[string]string `json:"sums"`
}

// State is a window, a menu or a page. The Menu of a menu is its object in LOOT.
type State = view.State

// Evidence is how a test knows a state, and what that looks like.
type Evidence struct {
	// Shows is a pattern.
	Shows  string  `json:"shows,omitempty"`
	Checks []Check `json:"checks,omitempty"`
	// Picture is a PNG.
	Picture []byte `json:"picture,omitempty"`
}

func (g *Graph) of(s *State) *Evidence { return g.Evidence[s.Number] }

// Check is a statement that waits for something which was seen.
type Check struct {
	Code string `json:"code"`
	// Held is set once it has passed in a replay.
	Held bool `json:"held,omitempty"`
}

// Step is an action that was taken, and where it led.
type Step struct {
	From  int         `json:"from"`
	To    int         `json:"to"`
	Event string      `json:"event"`
	Do    string      `json:"do"`
	Class model.Class `json:"class"`
	// Caption is that of the control which it uses first, if any.
	Caption string  `json:"caption,omitempty"`
	Expect  []Check `json:"expect,omitempty"`
	// Replayed is set once it has been taken again, with all its checks. Only then is it part of the model.
	Replayed bool `json:"replayed,omitempty"`
	// Misses counts the times that it failed or led elsewhere, and Why tells of the last.
	Misses int    `json:"misses,omitempty"`
	Why    string `json:"why,omitempty"`
}

// mostMisses is how often a step may go wrong before it is no longer used.
// One that is banned has no further chance in the replay.
const (
	mostMisses = 2
	banned     = mostMisses + 1
)

func (s *Step) usable() bool { return s.Misses < mostMisses }

// routes gives the shortest way from a state to each one that usable steps lead to.
func (g *Graph) routes(from *State) map[int][]*Step {
	out := map[int][]*Step{}
	for _, step := range g.Steps {
		if step.usable() {
			out[step.From] = append(out[step.From], step)
		}
	}
	routes := map[int][]*Step{from.Number: nil}
	for queue := []int{from.Number}; len(queue) > 0; queue = queue[1:] {
		for _, step := range out[queue[0]] {
			if _, reached := routes[step.To]; !reached {
				routes[step.To] = append(slices.Clip(routes[step.From]), step)
				queue = append(queue, step.To)
			}
		}
	}
	return routes
}

// closes reports whether a step returns to an earlier window.
func (g *Graph) closes(step *Step) bool {
	return len(g.States.Lineage(g.States[step.To])) < len(g.States.Lineage(g.States[step.From])) && g.States[step.To].View.Kind != view.Nothing
}
