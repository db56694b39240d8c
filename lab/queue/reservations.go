package queue

import (
	"errors"
	"fmt"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

func (s *step) reserve(reserve *Reserve) error {
	if err := s.Lab.Possible(reserve.Needs); err != nil {
		return err
	}
	// Nodes in service come first, so that a label picks one that works.
	free := func(aside bool) []*leases.Node {
		return s.nodes(func(node *leases.Node) bool { return s.Lab.Obstacle(node, true) == "" && (node.Aside != "") == aside })
	}
	names, found := configs.Match(reserve.Needs, append(free(false), free(true)...))
	if !found {
		return errors.New(s.Lab.Obstacles(reserve.Needs, true))
	}
	lease := leases.Lease{ID: s.Seq, Holder: s.by, Nodes: names, Until: s.at.Add(reserve.For.Duration()), Note: reserve.Note}
	if err := s.Lab.Grant(lease); err != nil {
		return err
	}
	s.note(s.by, "reserved", names, reserve.Note)
	return nil
}

// Reservation returns a person's current lease.
func (s *State) Reservation(id int64) (*leases.Lease, error) {
	lease := s.Lab.Lease(id)
	switch {
	case lease == nil:
		return nil, leases.ErrEnded
	case lease.Run != 0:
		return nil, fmt.Errorf("lease %d belongs to run %d; cancel the run to end it", id, lease.Run)
	}
	return lease, nil
}

func (s *step) renew(renew *Renew) error {
	lease, err := s.Reservation(renew.Lease)
	switch {
	case err != nil:
		return err
	case lease.Holder != s.by:
		return fmt.Errorf("lease %d belongs to %s", lease.ID, lease.Holder)
	}
	if until := s.at.Add(renew.For.Duration()); until.After(lease.Until) {
		lease.Until = until
	}
	return nil
}

func (s *step) release(release *Release) error {
	lease, err := s.Reservation(release.Lease)
	switch {
	case err != nil:
		return err
	case release.Expired && s.at.Before(lease.Until):
		return errors.New("the lease still has time")
	case release.Expired:
		s.note(lease.Holder, "lease expired", lease.Nodes, "")
	case lease.Holder != s.by:
		s.note(s.by, "released", lease.Nodes, "taken from "+lease.Holder)
	default:
		s.note(s.by, "released", lease.Nodes, "")
	}
	s.Lab.End(lease.ID)
	return nil
}

func (s *step) aside(name, reason string) error {
	node, err := s.Lab.Node(name)
	if err != nil || node.Aside == reason {
		return err
	}
	node.Aside, node.Suspect = reason, false
	if reason == "" {
		s.note(s.by, "put back in service", []string{name}, "")
	} else {
		s.note(s.by, "set aside", []string{name}, reason)
	}
	return nil
}
