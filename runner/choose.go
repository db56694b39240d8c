package runner

import (
	"maps"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/loot/check"
)

// Cast gives a lab's node for each name that a script uses.
type Cast map[string]configs.Node

func (c Cast) names() []string {
	var names []string
	for _, node := range c {
		names = append(names, node.Name)
	}
	slices.Sort(names)
	return names
}

func (c Cast) labels() []string {
	var labels []string
	for _, role := range slices.Sorted(maps.Keys(c)) {
		labels = append(labels, c[role].Labels...)
	}
	return labels
}

// Needs lists the nodes that the script asks for, by name or label. A script that
// asks for none runs on any one node.
func (s *Script) Needs() []check.Node {
	if len(s.Program.Declared) > 0 {
		return s.Program.Declared
	}
	return s.Program.OnNodes
}

// Select returns the nodes that have a name or a label; "" is all of them.
func Select(nodes []configs.Node, nameOrLabel string) ([]configs.Node, error) {
	if nameOrLabel == "" {
		return nodes, nil
	}
	var chosen []configs.Node
	for _, node := range nodes {
		if node.Name == nameOrLabel || slices.Contains(node.Labels, nameOrLabel) {
			chosen = append(chosen, node)
		}
	}
	if len(chosen) == 0 {
		return nil, status.Wrong.Errorf("no node has the name or label %q%s", nameOrLabel, hint(nameOrLabel, nodes))
	}
	return chosen, nil
}

// Choose casts a script from nodes. on, a name or a label, picks the node of a
// script that asks for none, and narrows the choice for labels. Without it such
// a script gets none if it uses no device, and else needs the lab to have only one.
func Choose(script *Script, nodes []configs.Node, on string) (Cast, error) {
	candidates, err := Select(nodes, on)
	if err != nil {
		return nil, err
	}
	cast := Cast{}
	if len(script.Needs()) == 0 {
		switch uses := script.Program.UsesDevice; {
		case on != "" || uses != nil && len(nodes) == 1:
			cast[candidates[0].Name] = candidates[0]
		case uses != nil && len(nodes) == 0:
			return nil, status.Wrong.Errorf("%s: this needs a node; give one with --node NAME=URL or in a lab file", uses)
		case uses != nil:
			return nil, status.Wrong.Errorf("%s: this needs a node, and there are %d; choose one with --on%s", uses, len(nodes), hint("", nodes))
		}
		return cast, nil
	}
	var labelled []check.Node
	for _, need := range script.Needs() {
		if need.Label != "" {
			labelled = append(labelled, need)
			continue
		}
		named := func(node configs.Node) bool { return node.Name == need.Name }
		at := slices.IndexFunc(nodes, named)
		if at < 0 {
			return nil, status.Wrong.Errorf("%s: there is no node %s%s", need.Pos, need.Name, hint(need.Name, nodes))
		}
		cast[need.Name], candidates = nodes[at], slices.DeleteFunc(slices.Clone(candidates), named)
	}
	holders := make([]*check.Node, len(candidates))
	for i, need := range labelled {
		if !seat(&labelled[i], candidates, holders, make([]bool, len(candidates))) {
			return nil, status.Wrong.Errorf("%s: no node with the label %q is left for %s%s", need.Pos, need.Label, need.Name, hint(need.Label, nodes))
		}
	}
	for i, need := range holders {
		if need != nil {
			cast[need.Name] = candidates[i]
		}
	}
	return cast, nil
}

// seat finds need a node with its label: a free one, or else one whose holder can move.
func seat(need *check.Node, nodes []configs.Node, holders []*check.Node, tried []bool) bool {
	for _, displace := range []bool{false, true} {
		for i, node := range nodes {
			if tried[i] || !slices.Contains(node.Labels, need.Label) || holders[i] != nil && !displace {
				continue
			}
			if tried[i] = true; holders[i] == nil || seat(holders[i], nodes, holders, tried) {
				holders[i] = need
				return true
			}
		}
	}
	return false
}

func hint(name string, nodes []configs.Node) string {
	if len(nodes) == 0 {
		return "; give nodes with --node NAME=URL or in a lab file"
	}
	var names, labels []string
	for _, node := range nodes {
		names, labels = append(names, node.Name), append(labels, node.Labels...)
	}
	if known := slices.Concat(names, labels); !slices.Contains(known, name) {
		if nearest := suggest.Hint(name, known); nearest != "" {
			return nearest
		}
	}
	return "; the lab has " + strings.Join(names, ", ")
}
