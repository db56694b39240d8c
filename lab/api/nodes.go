package api

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// The length of a reservation, unless it says otherwise, and the longest.
const (
	DefaultReservation = time.Hour
	maxReservation     = 30 * 24 * time.Hour
)

// Node is a node as it stands now.
type Node struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
	Host   string   `json:"host,omitempty"`
	// Standing is offline, running, reserved, aside, faulty or free: the first that applies.
	Standing string `json:"standing"`
	// Detail says more about that, in words.
	Detail string `json:"detail,omitempty"`
	Aside  string `json:"aside,omitempty"`
	// Fault is why its devices do not open. Only the node's own host says.
	Fault string        `json:"fault,omitempty"`
	Lease *leases.Lease `json:"lease,omitempty"`
	File  string        `json:"file,omitempty"`
	Test  string        `json:"test,omitempty"`
}

func nodesOf(h *host.Host) []Node {
	nodes := []Node{}
	h.Replica.Read(func(s *queue.State) {
		for _, known := range s.Lab.Nodes {
			owner, _ := s.Lab.Host(known.Host)
			n := Node{Name: known.Name, Labels: append([]string{}, known.Labels...), Host: owner.Name, Aside: known.Aside}
			if lease := s.Lab.Lease(known.Lease); lease != nil {
				n.Lease = new(*lease)
			}
			if _, job, err := s.Attempt(known.Lease); err == nil {
				n.File, n.Test = job.File, cmp.Or(job.Open, &queue.Result{}).Name
			}
			nodes = append(nodes, n)
		}
	})
	for i := range nodes {
		n := &nodes[i]
		if own := h.Node(n.Name); own != nil {
			if fault := own.Fault(); fault != nil {
				n.Fault = h.Redactor.Text(fault.Error())
			}
		}
		n.Standing, n.Detail = n.describe()
	}
	return nodes
}

func (n *Node) describe() (standing, detail string) {
	words := func(parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
	}
	switch {
	case n.Host == "":
		return "offline", "its host is not running"
	case n.Lease != nil && n.Lease.Run != 0:
		return "running", words(fmt.Sprint("run ", n.Lease.Run), n.File, n.Test)
	case n.Lease != nil:
		return "reserved", words("by "+n.Lease.Holder, n.Lease.Note)
	case n.Aside != "":
		return "aside", n.Aside
	case n.Fault != "":
		return "faulty", n.Fault
	}
	return "free", ""
}

func (s *Server) nodes(c *call) error { return c.reply(nodesOf(s.host), nil) }

func (s *Server) node(c *call) error {
	name, nodes, lab := c.r.PathValue("node"), nodesOf(s.host), s.table()
	if at := slices.IndexFunc(nodes, func(n Node) bool { return n.Name == name }); at >= 0 {
		return c.reply(nodes[at], nil)
	}
	_, err := lab.Node(name)
	return refused(http.StatusNotFound, "%v", err)
}

// Aside asks that no test use a node.
type Aside struct {
	Reason string `json:"reason,omitempty"`
}

func (s *Server) setAside(c *call) error {
	var asked Aside
	if err := c.read(&asked); err != nil {
		return err
	}
	_, err := s.ask(c, queue.Event{Aside: &queue.Aside{Node: c.r.PathValue("node"), Reason: clip.To(cmp.Or(asked.Reason, "by "+c.user.Name), 500)}})
	return c.done(err)
}

func (s *Server) putBack(c *call) error {
	_, err := s.ask(c, queue.Event{Aside: &queue.Aside{Node: c.r.PathValue("node")}})
	return c.done(err)
}

func (s *Server) table() (lab leases.Table) {
	s.host.Replica.Read(func(state *queue.State) { lab = state.Lab.Clone() })
	return lab
}

func (s *Server) leases(c *call) error {
	return c.reply(append([]*leases.Lease{}, s.table().Leases...), nil)
}

// Reservation asks for nodes, each by its name or a label. A renewal has only the time.
type Reservation struct {
	Nodes []string      `json:"nodes,omitempty"`
	For   queue.Seconds `json:"seconds,omitempty"`
	Note  string        `json:"note,omitempty"`
}

func (c *call) reservation() (asked Reservation, err error) {
	err = c.read(&asked)
	if asked.For = cmp.Or(asked.For, queue.SecondsOf(DefaultReservation)); asked.For < 1 || asked.For > queue.SecondsOf(maxReservation) {
		err = fmt.Errorf("a reservation lasts from a second to %v", maxReservation)
	}
	return asked, err
}

func (s *Server) reserve(c *call) error {
	asked, err := c.reservation()
	if err != nil {
		return err
	}
	reserve := &queue.Reserve{For: asked.For, Note: clip.To(asked.Note, 500)}
	for _, word := range asked.Nodes {
		reserve.Needs = append(reserve.Needs, leases.Need{On: word})
	}
	if len(reserve.Needs) == 0 {
		return errors.New("name at least one node or label")
	}
	if lab := s.table(); lab.Possible(reserve.Needs) != nil {
		return coded{lab.Possible(reserve.Needs), http.StatusNotFound}
	}
	return s.replyLease(c, queue.Event{Reserve: reserve})
}

func (s *Server) renew(c *call) error {
	id, idErr := c.number("id")
	asked, err := c.reservation()
	if err = cmp.Or(idErr, err); err != nil {
		return err
	}
	return s.replyLease(c, queue.Event{Renew: &queue.Renew{Lease: id, For: asked.For}})
}

func (s *Server) replyLease(c *call, event queue.Event) error {
	id, err := s.ask(c, event)
	if err != nil {
		return err
	}
	lab := s.table()
	if lease := lab.Lease(id); lease != nil {
		return c.reply(lease, nil)
	}
	return leases.ErrEnded
}

func (s *Server) release(c *call) error {
	id, err := c.number("id")
	if err == nil {
		_, err = s.ask(c, queue.Event{Release: &queue.Release{Lease: id}})
	}
	return c.done(err)
}
