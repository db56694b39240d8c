package leases

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lootrig/lootrig/configs"
)

func canMeet(needs []Need, nodes []*Node) bool {
	for i, node := range nodes {
		if len(needs) > 0 && needs[0].Fits(node) && canMeet(needs[1:], slices.Delete(slices.Clone(nodes), i, i+1)) {
			return true
		}
	}
	return len(needs) == 0
}

func TestMatchAgreesWithTryingEveryAssignment(t *testing.T) {
	label := rapid.SampledFrom([]string{"a", "b", "c"})
	rapid.Check(t, func(t *rapid.T) {
		var table Table
		for i := range rapid.IntRange(0, 6).Draw(t, "nodes") {
			table.Nodes = append(table.Nodes, &Node{Machine: Machine{Name: fmt.Sprint(i), Labels: rapid.SliceOfN(label, 0, 2).Draw(t, "labels")}})
		}
		needs := rapid.SliceOfN(rapid.SampledFrom([]Need{{}, {Name: "0"}, {Name: "1"}, {Label: "a"}, {Label: "b"}, {On: "c"}}), 0, 5).Draw(t, "needs")
		names, found := configs.Match(needs, table.Nodes)
		if found != canMeet(needs, table.Nodes) {
			t.Fatalf("found = %v", found)
		}
		for i, name := range names {
			if node, _ := table.Node(name); !needs[i].Fits(node) || slices.Index(names, name) != i {
				t.Fatalf("%v does not meet %v", names, needs)
			}
		}
	})
}

func TestImpossibleNeedsAreExplained(t *testing.T) {
	table := Table{Nodes: []*Node{{Machine: Machine{Name: "bench1", Labels: []string{"laptop"}}}}}
	for want, needs := range map[string][]Need{
		"did you mean bench1?":                {{Name: "bench2"}},
		"did you mean laptop?":                {{Label: "laptops"}},
		"too few nodes for: laptop, any node": {{Label: "laptop"}, {}},
	} {
		if err := table.Possible(needs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
