package queue

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/lab/queue/leases"
)

func (s *step) join(join *Join) error {
	previous, wasOnline := s.Lab.Host(join.Host.ID)
	// Joining may end leases, and with them the way to find their jobs.
	attempts := s.attempts()
	if err := s.Lab.Join(join.Host, join.Machines); err != nil {
		return err
	}
	if wasOnline && previous.Session != join.Host.Session {
		s.interruptHost(attempts, previous, "restarted")
	}
	for _, running := range attempts {
		if attempt := running.job.Attempt; attempt != nil && s.Lab.Lease(attempt.ID) == nil {
			s.interrupt(running, "a node was taken out of the lab file")
		}
	}
	return nil
}

func (s *step) leave(host leases.Host) error {
	if !s.Lab.Current(host) {
		return errors.New("that session is already over")
	}
	s.Lab.Leave(host.ID)
	s.interruptHost(s.attempts(), host, "went away")
	return nil
}

type runningJob struct {
	run *Run
	job *Job
}

func (s *State) attempts() []runningJob {
	var found []runningJob
	for _, lease := range s.Lab.Leases {
		if run, job, err := s.Attempt(lease.ID); err == nil {
			found = append(found, runningJob{run, job})
		}
	}
	return found
}

// interruptHost ends the attempts that a host runs or lends a node to.
func (s *step) interruptHost(attempts []runningJob, host leases.Host, how string) {
	lent := func(name string) bool {
		node, err := s.Lab.Node(name)
		return err == nil && node.Host == host.ID
	}
	for _, running := range attempts {
		if attempt := running.job.Attempt; attempt.Host == host.ID || slices.ContainsFunc(attempt.Nodes, lent) {
			s.interrupt(running, fmt.Sprintf("host %s %s", host.Name, how))
		}
	}
}

func (s *step) interrupt(running runningJob, why string) {
	s.endAttempt(running.run, running.job, &End{Fault: Interrupted, Message: why})
}
