// Package reduce picks a few cases to stand for many.
package reduce

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/generate"
)

// Methods lists the ways to reduce, and Usages the thirds into which sessions sort transitions.
var (
	Methods = []string{"weight", "level", "sessions", "cover", "heavy", "slow"}
	Usages  = []string{"heavy", "medium", "low"}
)

// Options say how to reduce.
type Options struct {
	Method string
	// Seed picks among equals, for weight and level.
	Seed uint64
	// Sessions are what people did. Usage is the least used third that is still covered.
	Sessions []model.Case
	Usage    string
	// MinWeight is the least path weight that heavy keeps.
	MinWeight int
	// Times are how long transitions take, and Count is how many of the slowest cases slow keeps.
	Times map[*model.Transition]time.Duration
	Count int
}

// Cases returns the cases that are kept, in their order.
func Cases(cases []model.Case, options Options) ([]model.Case, error) {
	var kept []int
	var err error
	switch options.Method {
	case "weight":
		kept = representatives(cases, options.Seed, pathWeight)
	case "level":
		kept = representatives(cases, options.Seed, upperHalf(cases))
	case "cover":
		kept = cover(cases, func(*model.Transition) bool { return true })
	case "heavy":
		kept, err = heavy(cases, options.MinWeight)
	case "slow":
		kept, err = slowest(cases, options.Times, options.Count)
	case "sessions":
		var used map[*model.Transition]bool
		used, err = mostUsed(options.Sessions, options.Usage)
		kept = cover(cases, func(t *model.Transition) bool { return used[t] })
	default:
		return nil, fmt.Errorf("there is no way to reduce by %q; the ways are %s", options.Method, strings.Join(Methods, ", "))
	}
	if err != nil {
		return nil, err
	}
	slices.Sort(kept)
	chosen := make([]model.Case, len(kept))
	for i, index := range kept {
		chosen[i] = cases[index]
	}
	return chosen, nil
}

// representatives keeps one case, at random, of each kind.
func representatives[K comparable](cases []model.Case, seed uint64, kind func(model.Case) K) []int {
	chosen := map[K]int{}
	for _, i := range generate.Seeded(seed).Perm(len(cases)) {
		chosen[kind(cases[i])] = i
	}
	return slices.Collect(maps.Values(chosen))
}

// upperHalf makes cases alike that differ only in the lower half of the levels.
func upperHalf(cases []model.Case) func(model.Case) string {
	depth := 0
	for _, c := range cases {
		depth = max(depth, len(c))
	}
	return func(c model.Case) string {
		var key []byte
		for _, t := range c[:min(len(c), (depth+1)/2)] {
			key = binary.AppendUvarint(key, uint64(t.Index))
		}
		return string(key)
	}
}

// Counts returns how often sessions took each transition. One taken again at once counts once.
func Counts(sessions []model.Case) map[*model.Transition]int {
	counts := map[*model.Transition]int{}
	for _, session := range sessions {
		for _, t := range slices.Compact(slices.Clone(session)) {
			counts[t]++
		}
	}
	return counts
}

func mostUsed(sessions []model.Case, usage string) (map[*model.Transition]bool, error) {
	counts, thirds := Counts(sessions), slices.Index(Usages, usage)+1
	if thirds == 0 {
		return nil, fmt.Errorf("there is no usage called %q; they are %s", usage, strings.Join(Usages, ", "))
	}
	if len(counts) == 0 {
		return nil, errors.New("this needs sessions that take some of the model's transitions; give them with --sessions")
	}
	ranked := slices.Sorted(maps.Values(counts))
	least := ranked[len(ranked)*(len(Usages)-thirds)/len(Usages)]
	used := map[*model.Transition]bool{}
	for t, count := range counts {
		used[t] = count >= least
	}
	return used, nil
}

// cover keeps the case that adds the most wanted transitions, the shortest of
// equals, until none adds any. It then drops those that later ones made needless.
func cover(cases []model.Case, wanted func(*model.Transition) bool) (kept []int) {
	sets, gains := make([][]*model.Transition, len(cases)), make([]int, len(cases))
	holders := map[*model.Transition][]int{}
	for i, c := range cases {
		for _, t := range c {
			if others := holders[t]; wanted(t) && !t.Free && (others == nil || others[len(others)-1] != i) {
				sets[i], holders[t] = append(sets[i], t), append(others, i)
				gains[i]++
			}
		}
	}
	covered := map[*model.Transition]int{}
	// Gains only fall, so a case waits at the level of its last known gain.
	levels := make([][]int, len(holders)+1)
	for i, gain := range gains {
		levels[gain] = append(levels[gain], i)
	}
	for level := len(holders); level > 0; level-- {
		slices.SortFunc(levels[level], func(a, b int) int { return cmp.Or(len(cases[a])-len(cases[b]), a-b) })
		for _, best := range levels[level] {
			if gains[best] < level {
				levels[gains[best]] = append(levels[gains[best]], best)
				continue
			}
			kept = append(kept, best)
			for _, t := range sets[best] {
				if covered[t]++; covered[t] == 1 {
					for _, i := range holders[t] {
						gains[i]--
					}
				}
			}
		}
	}
	return slices.DeleteFunc(kept, func(i int) bool {
		needless := !slices.ContainsFunc(sets[i], func(t *model.Transition) bool { return covered[t] == 1 })
		for _, t := range sets[i] {
			if needless {
				covered[t]--
			}
		}
		return needless
	})
}
