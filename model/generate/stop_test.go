package generate_test

import (
	"strings"
	"testing"

	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
)

// A ring leaves a walk no choice.
const ring = `
transitions:
  - {from: a, event: one, to: b, requirements: first}
  - {from: b, event: two, to: c}
  - {from: c, event: three, to: d, requirements: second}
  - {from: d, event: four, to: a}
  - {from: island, event: five, to: a}`

func TestAWalkStopsOnceItsConditionHolds(t *testing.T) {
	space := modeltest.YAML(t, ring)
	for stop, steps := range map[string]int{
		"edge_coverage(80)":         4,
		"EdgeCoverage(41)":          3,
		"vertex_coverage(60)":       2,
		"requirement_coverage(100)": 3,
		"reached_vertex(c)":         2,
		"reached_edge(four)":        4,
		"length(100)":               50,
		"reached_edge(one) AND length(9) or reached_vertex(d)":    3,
		"reached_edge(one) and (length(9) || reached_edge(five))": 4,
	} {
		if cases := modeltest.Generate(t, space, "random", generate.Options{Stop: stop}); len(cases) != 1 || len(cases[0]) != steps {
			t.Errorf("%s: got %v, and not %d steps", stop, cases, steps)
		}
	}
}

func TestAWrongStopConditionIsRefused(t *testing.T) {
	space := modeltest.YAML(t, ring)
	for stop, want := range map[string]string{
		"never":               "no condition called never",
		"edge_coverage(101)":  "at most 100",
		"reached_vertex(e)":   `no vertex called "e"`,
		"(length(3)":          "not closed",
		"length(3) or":        "missing",
		"length(3) length(4)": "unexpected",
		"edge_coverage(100)":  "did not hold",
	} {
		if _, err := generate.Cases(space, "unique", generate.Options{Stop: stop, MaxLength: 8}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", stop, err)
		}
	}
}

func FuzzStopCondition(f *testing.F) {
	space := modeltest.YAML(f, ring)
	f.Add("(length(3) && reached_edge(two)) or vertexcoverage(5)")
	f.Fuzz(func(t *testing.T, stop string) {
		if cases, err := generate.Cases(space, "unique", generate.Options{Stop: stop, MaxLength: 8}); err == nil && len(cases) == 0 {
			t.Error("no case, and no error")
		}
	})
}
