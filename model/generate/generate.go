// Package generate makes cases from a model. Every strategy respects guards,
// gives the same cases for the same seed, and ends.
package generate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
)

// The defaults of the random strategies, and the limits of all.
const (
	DefaultCount  = 100
	DefaultLength = 30
	MaxCases      = model.MaxCases
	MaxSteps      = model.MaxSteps
)

// Options tune a strategy. The zero value has the defaults.
type Options struct {
	// MaxLength bounds the transitions of a case.
	MaxLength int
	// Count is how many cases a random strategy makes.
	Count int
	Seed  uint64
	// Stop, if set, is a stop condition in GraphWalker's notation. A random strategy then goes on until it holds, with no default length.
	Stop string
}

// The strategies, by their kind.
var (
	Random = []string{"random", "no-repeat", "unique", "weighted"}
	Tours  = []string{"states", "edges", "pairs"}
	All    = slices.Concat([]string{"all-paths"}, Random, Tours)
)

// Cases runs a strategy.
func Cases(space *explore.Space, strategy string, options Options) (cases []model.Case, err error) {
	if options.MaxLength < 0 || options.Count < 0 || options.Count > MaxCases {
		return nil, fmt.Errorf("a length cannot be negative, and a count is from 1 to %d", MaxCases)
	}
	switch {
	case options.Stop != "" && (!slices.Contains(Random, strategy) || options.Count != 0):
		err = fmt.Errorf("a stop condition takes the place of a count, and is for the strategies %s", strings.Join(Random, ", "))
	case strategy == "all-paths":
		cases, err = allPaths(space, options.MaxLength)
	case slices.Contains(Random, strategy):
		cases, err = wander(space, strategy, options)
	case slices.Contains(Tours, strategy):
		cases, err = tour(space, strategy, options.MaxLength)
	default:
		err = fmt.Errorf("there is no strategy called %s%s; they are %s", strategy, suggest.Hint(strategy, All), strings.Join(All, ", "))
	}
	return cases, cmp.Or(space.Err, err)
}

// Seeded returns the random numbers of a seed.
func Seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

var errTooMany = fmt.Errorf("that is more than the limit of %d cases or %d steps; choose another strategy or --max-length, or split the model", MaxCases, MaxSteps)
