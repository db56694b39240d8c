package configs

import (
	"cmp"
	"slices"
	"strings"
)

// Need asks for one node that has all that it names; the zero value is any node.
type Need struct {
	Name  string `json:"name,omitempty"`
	Label string `json:"label,omitempty"`
	// On is a name or a label.
	On string `json:"on,omitempty"`
}

// Candidate is a node, as a lab file or a daemon's queue knows it.
type Candidate interface {
	Identity() (name string, labels []string)
}

// Identity implements Candidate.
func (n Node) Identity() (name string, labels []string) { return n.Name, n.Labels }

// Fits reports whether the node would do.
func (n Need) Fits(node Candidate) bool {
	name, labels := node.Identity()
	return (n.Name == "" || n.Name == name) && (n.Label == "" || slices.Contains(labels, n.Label)) &&
		(n.On == "" || n.On == name || slices.Contains(labels, n.On))
}

// Words are the names and labels that the need asks for.
func (n Need) Words() []string {
	return slices.DeleteFunc([]string{n.Name, n.Label, n.On}, func(word string) bool { return word == "" })
}

func (n Need) String() string { return cmp.Or(strings.Join(n.Words(), "+"), "any node") }

// Match gives each need a node of its own, if that can be done at all, and prefers the earlier nodes.
func Match[N Candidate](needs []Need, nodes []N) (names []string, found bool) {
	if len(needs) > len(nodes) {
		return nil, false
	}
	// Kuhn's augmenting paths: a need may move an earlier one to another node.
	names = make([]string, len(needs))
	taker := map[int]int{}
	var place func(need int, tried map[int]bool) bool
	place = func(need int, tried map[int]bool) bool {
		for _, displace := range []bool{false, true} {
			for at, node := range nodes {
				other, taken := taker[at]
				if taken != displace || tried[at] || !needs[need].Fits(node) {
					continue
				}
				tried[at] = true
				if !taken || place(other, tried) {
					taker[at] = need
					names[need], _ = node.Identity()
					return true
				}
			}
		}
		return false
	}
	for need := range needs {
		if !place(need, map[int]bool{}) {
			return nil, false
		}
	}
	return names, true
}
