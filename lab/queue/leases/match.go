package leases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/suggest"
)

// Need asks for one node.
type Need = configs.Need

// Identity implements configs.Candidate.
func (n *Node) Identity() (name string, labels []string) { return n.Name, n.Labels }

// known refuses a word that is neither a node's name nor a label.
func (t *Table) known(word string) error {
	var known []string
	for _, node := range t.Nodes {
		known = append(append(known, node.Name), node.Labels...)
	}
	if !slices.Contains(known, word) {
		return fmt.Errorf("the lab has no node or label %q%s", word, suggest.Hint(word, known))
	}
	return nil
}

// Possible returns an error unless the lab has the nodes, whether free or not.
func (t *Table) Possible(needs []Need) error {
	if _, found := configs.Match(needs, t.Nodes); found {
		return nil
	}
	var wanted []string
	for _, need := range needs {
		for _, word := range need.Words() {
			if err := t.known(word); err != nil {
				return err
			}
		}
		wanted = append(wanted, need.String())
	}
	return fmt.Errorf("the lab has too few nodes for: %s", strings.Join(wanted, ", "))
}

// Obstacles says what keeps the needs from being met now.
func (t *Table) Obstacles(needs []Need, person bool) string {
	const most = 3
	var found []string
	for _, node := range t.Nodes {
		if obstacle := t.Obstacle(node, person); obstacle != "" && slices.ContainsFunc(needs, func(n Need) bool { return n.Fits(node) }) {
			found = append(found, obstacle)
		}
	}
	if len(found) > most {
		found = append(found[:most], fmt.Sprintf("and %d more", len(found)-most))
	}
	return strings.Join(found, "; ")
}
