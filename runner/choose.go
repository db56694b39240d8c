package runner

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/rig"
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

// Open opens the cast's nodes all at once. It gives the machines by their names in the script, and the errors by node.
func (c Cast) Open(open func(configs.Node) (rig.Devices, error)) (machines map[string]Machine, failed map[string]error) {
	machines, failed = map[string]Machine{}, map[string]error{}
	var mu sync.Mutex
	var opening sync.WaitGroup
	for role, node := range c {
		opening.Go(func() {
			devices, err := open(node)
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				failed[node.Name] = err
			} else {
				machines[role] = Machine{node, devices}
			}
		})
	}
	opening.Wait()
	return machines, failed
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
		if (configs.Need{On: nameOrLabel}).Fits(node) {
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
	job, err := Placement{On: on}.job(script, nodes, "")
	return job.Cast, err
}

// Placement says on which nodes scripts run.
type Placement struct {
	// On is as for Choose. With Each, a label, every such node runs all the scripts.
	On, Each string
	// Anywhere lets a script that asks for no node have any of several.
	Anywhere bool
}

// job casts a script. each is its node, if the placement has Each.
func (p Placement) job(script *Script, nodes []configs.Node, each string) (Job, error) {
	if _, err := Select(nodes, p.On); err != nil {
		return Job{}, err
	}
	needs, err := p.needs(script, nodes, each)
	if err != nil {
		return Job{}, err
	}
	names, found := configs.Match(needs, nodes)
	if !found {
		return Job{}, shortage(script.Needs(), needs, nodes)
	}
	var chosen []configs.Node
	for _, name := range names {
		chosen = append(chosen, nodes[slices.IndexFunc(nodes, func(node configs.Node) bool { return node.Name == name })])
	}
	return Job{script, script.Cases, script.CastOn(chosen), needs}, nil
}

func (p Placement) needs(script *Script, nodes []configs.Node, each string) (needs []configs.Need, err error) {
	switch asked, uses := script.Needs(), script.Program.UsesDevice; {
	case len(asked) > 0 && each != "":
		return nil, status.Wrong.Errorf("%s: this script chooses its own nodes, so --each cannot", asked[0].Pos)
	case len(asked) > 0:
		for _, node := range asked {
			if node.Label == "" {
				needs = append(needs, configs.Need{Name: node.Name})
			} else {
				needs = append(needs, configs.Need{Label: node.Label, On: p.On})
			}
		}
		return needs, nil
	case each != "" || p.On != "":
		return []configs.Need{{Name: each, On: p.On}}, nil
	case uses == nil:
		return nil, nil
	case len(nodes) == 0:
		return nil, status.Wrong.Errorf("%s: this needs a node; give one with --node NAME=URL or in a lab file", uses)
	case len(nodes) > 1 && !p.Anywhere:
		return nil, status.Wrong.Errorf("%s: this needs a node, and there are %d; choose one with --on%s", uses, len(nodes), hint("", nodes))
	}
	return []configs.Need{{}}, nil
}

// shortage blames a name that no node has, or else the first label for which no node is left.
func shortage(asked []check.Node, needs []configs.Need, nodes []configs.Node) error {
	var met []configs.Need
	for _, labelled := range []bool{false, true} {
		for i, node := range asked {
			if labelled != (node.Label != "") {
				continue
			}
			met = append(met, needs[i])
			switch _, found := configs.Match(met, nodes); {
			case !found && labelled:
				return status.Wrong.Errorf("%s: no node with the label %q is left for %s%s", node.Pos, node.Label, node.Name, hint(node.Label, nodes))
			case !found:
				return status.Wrong.Errorf("%s: there is no node %s%s", node.Pos, node.Name, hint(node.Name, nodes))
			}
		}
	}
	return status.Wrong.Errorf("the lab has too few nodes")
}

// CastOn gives the script's names to nodes, which are in the order of its needs.
func (s *Script) CastOn(nodes []configs.Node) Cast {
	cast, asked := Cast{}, s.Needs()
	for i, node := range nodes {
		if i < len(asked) {
			cast[asked[i].Name] = node
		} else {
			cast[node.Name] = node
		}
	}
	return cast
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
