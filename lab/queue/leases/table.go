// Package leases says which machines a lab has and who holds each of them.
// It is plain data with no clock and no lock: the queue applies events to it.
package leases

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/suggest"
)

// ErrEnded refuses whatever is done under a lease that is over.
var ErrEnded = errors.New("the lease has ended")

// Host is a running daemon.
type Host struct {
	// ID stays the same for the life of the daemon's data folder.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Session changes each time the daemon joins the lab.
	Session string `json:"session"`
	// Paused says why the host takes no new work; empty when it does.
	Paused string `json:"paused,omitempty"`
}

// Machine is what every host may know of a node: no address and no secret.
type Machine struct {
	Name   string            `json:"name"`
	Labels []string          `json:"labels,omitempty"`
	Vars   map[string]string `json:"vars,omitempty"`
	Layout string            `json:"layout,omitempty"`
	Pace   string            `json:"pace,omitempty"`
}

// MachineOf takes the public part of a lab file's node.
func MachineOf(node configs.Node) Machine {
	return Machine{node.Name, node.Labels, node.Vars, node.Layout, node.Pace}
}

// Config is the inverse of MachineOf: all that a script needs of a node that is already open.
func (m Machine) Config() configs.Node {
	return configs.Node{Name: m.Name, Labels: m.Labels, Vars: m.Vars, Layout: m.Layout, Pace: m.Pace}
}

// Node is a machine and its standing in the lab.
type Node struct {
	Machine
	Host string `json:"host"`
	// Aside says why no test may use the node; empty when it is in service.
	Aside string `json:"aside,omitempty"`
	// Suspect is set if its rig broke in its last attempt, but opened again.
	Suspect bool  `json:"suspect,omitempty"`
	Lease   int64 `json:"lease,omitempty"`
}

// Lease is the sole right to drive some nodes. No ID is ever used twice.
type Lease struct {
	ID     int64    `json:"id"`
	Holder string   `json:"holder"`
	Nodes  []string `json:"nodes"`
	// Run is zero for a person's reservation.
	Run int64 `json:"run,omitempty"`
	// Until ends a reservation. A run's lease ends with its job or its host.
	Until time.Time `json:"until,omitzero"`
	Note  string    `json:"note,omitempty"`
}

// Table is the hosts that are online, all their nodes, and the current leases.
// The nodes of a host that has gone stay listed, and runs wait for them.
type Table struct {
	Hosts  []Host   `json:"hosts"`
	Nodes  []*Node  `json:"nodes"`
	Leases []*Lease `json:"leases"`
}

// Host returns the online host with that ID.
func (t *Table) Host(id string) (Host, bool) {
	at := slices.IndexFunc(t.Hosts, func(h Host) bool { return h.ID == id })
	if at < 0 {
		return Host{}, false
	}
	return t.Hosts[at], true
}

// Current reports whether a host is online in the same session.
func (t *Table) Current(host Host) bool {
	online, _ := t.Host(host.ID)
	return online.Session == host.Session
}

// Node returns the node of that name, or an error that suggests another.
func (t *Table) Node(name string) (*Node, error) {
	var names []string
	for _, node := range t.Nodes {
		if node.Name == name {
			return node, nil
		}
		names = append(names, node.Name)
	}
	return nil, fmt.Errorf("the lab has no node %q%s", name, suggest.Hint(name, names))
}

// Lease returns a current lease, or nil.
func (t *Table) Lease(id int64) *Lease {
	at := slices.IndexFunc(t.Leases, func(l *Lease) bool { return l.ID == id })
	if at < 0 {
		return nil
	}
	return t.Leases[at]
}

// Online reports whether the node's host is running.
func (t *Table) Online(node *Node) bool {
	_, online := t.Host(node.Host)
	return online
}

// Join puts a host online with exactly these machines. One that is already
// listed keeps its lease and stays aside. A lease ends if one of its nodes goes.
func (t *Table) Join(host Host, machines []Machine) error {
	for _, machine := range machines {
		if node, err := t.Node(machine.Name); err == nil && node.Host != host.ID {
			if owner, online := t.Host(node.Host); online {
				return fmt.Errorf("host %s already has a node named %s; names are shared by the whole lab", owner.Name, node.Name)
			}
		}
	}
	t.Leave(host.ID)
	t.Hosts = append(t.Hosts, host)
	kept := map[string]bool{}
	for _, machine := range machines {
		node, err := t.Node(machine.Name)
		if err != nil {
			node = &Node{}
			t.Nodes = append(t.Nodes, node)
		}
		node.Machine, node.Host, kept[machine.Name] = machine, host.ID, true
	}
	gone := func(node *Node) bool { return node.Host == host.ID && !kept[node.Name] }
	for _, node := range t.Nodes {
		if gone(node) {
			t.End(node.Lease)
		}
	}
	t.Nodes = slices.DeleteFunc(t.Nodes, gone)
	return nil
}

// Leave takes a host offline.
func (t *Table) Leave(id string) {
	t.Hosts = slices.DeleteFunc(t.Hosts, func(h Host) bool { return h.ID == id })
}

// Grant gives a lease all of its nodes or none. Only a person may have a node
// that is set aside, so that it can be mended.
func (t *Table) Grant(lease Lease) error {
	var nodes []*Node
	for _, name := range lease.Nodes {
		node, err := t.Node(name)
		switch {
		case err != nil:
			return err
		case slices.Contains(nodes, node):
			return fmt.Errorf("%s is named twice", name)
		}
		if obstacle := t.Obstacle(node, lease.Run == 0); obstacle != "" {
			return errors.New(obstacle)
		}
		nodes = append(nodes, node)
	}
	for _, node := range nodes {
		node.Lease = lease.ID
	}
	t.Leases = append(t.Leases, &lease)
	return nil
}

// Obstacle says why a node cannot be leased now; it is empty if it can.
func (t *Table) Obstacle(node *Node, person bool) string {
	host, online := t.Host(node.Host)
	switch lease := t.Lease(node.Lease); {
	case !online:
		return node.Name + " is offline"
	case lease != nil && lease.Run != 0:
		return fmt.Sprintf("%s is busy with run %d", node.Name, lease.Run)
	case lease != nil:
		return fmt.Sprintf("%s is reserved by %s", node.Name, lease.Holder)
	case host.Paused != "":
		return fmt.Sprintf("the host of %s takes no work (%s)", node.Name, host.Paused)
	case node.Aside != "" && !person:
		return fmt.Sprintf("%s is set aside (%s)", node.Name, node.Aside)
	}
	return ""
}

// End frees the nodes of a lease, if it is current.
func (t *Table) End(id int64) {
	t.Leases = slices.DeleteFunc(t.Leases, func(l *Lease) bool { return l.ID == id })
	for _, node := range t.Nodes {
		if node.Lease == id {
			node.Lease = 0
		}
	}
}

// Clone returns a copy that later events leave alone.
func (t *Table) Clone() Table {
	clone := Table{Hosts: slices.Clone(t.Hosts)}
	for _, node := range t.Nodes {
		clone.Nodes = append(clone.Nodes, new(*node))
	}
	for _, lease := range t.Leases {
		clone.Leases = append(clone.Leases, new(*lease))
	}
	return clone
}
