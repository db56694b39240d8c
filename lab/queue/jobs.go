package queue

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// ErrStopping refuses to start a test of a run that is being stopped.
var ErrStopping = errors.New("the run is being stopped")

// maxSetbacks keeps one job from taking a whole rack out of service.
const maxSetbacks = 3

func (s *step) claim(claim *Claim) error {
	run := s.Run(claim.Run)
	if run == nil || claim.Job < 0 || claim.Job >= len(run.Jobs) || run.Jobs[claim.Job].Stage != Queued {
		return errors.New("the job is no longer queued")
	}
	if !s.Lab.Current(claim.Host) {
		return errors.New("the host's session is over")
	}
	job := run.Jobs[claim.Job]
	if !slices.EqualFunc(claim.Nodes, job.Needs, func(name string, need leases.Need) bool {
		node, err := s.Lab.Node(name)
		return err == nil && need.Fits(node)
	}) {
		return errors.New("the nodes have changed")
	}
	if err := s.Lab.Grant(leases.Lease{ID: s.Seq, Holder: run.By, Nodes: claim.Nodes, Run: run.ID}); err != nil {
		return err
	}
	job.Stage, job.Attempt = Running, &Attempt{s.Seq, run.ID, job.Index, claim.Host.ID, claim.Nodes, s.at}
	if run.Stage == Queued {
		run.Stage, run.Started = Running, s.at
		s.recordRun(run)
	}
	s.record(Change{Attempt: job.Attempt})
	s.recordJob(run, job)
	s.note(run.By, "ran", claim.Nodes, describe(run)+": "+job.File)
	return nil
}

func (s *step) start(start *Start) error {
	run, job, err := s.Attempt(start.Attempt)
	switch {
	case err != nil:
		return err
	case run.Verdict != "":
		return ErrStopping
	case job.Open != nil || !run.Due(job, start.Test) && (!start.Again || job.Marks[start.Test] == nil):
		return errors.New("the test is not due")
	}
	if job.Marks == nil {
		job.Marks = map[int]*Mark{}
	}
	mark := cmp.Or(job.Marks[start.Test], &Mark{Repeatable: start.Repeatable})
	mark.Starts++
	job.Marks[start.Test] = mark
	job.Open = &Result{
		Run: run.ID, Job: job.Index, Attempt: start.Attempt, File: job.File, Each: job.Each,
		Test: start.Test, Name: start.Name, Try: mark.Starts, Nodes: job.Attempt.Nodes, Started: s.at,
	}
	return nil
}

func (s *step) print(printed *Print) error {
	run, _, err := s.Attempt(printed.Attempt)
	if err == nil {
		s.recordLines(run, printed.Lines)
	}
	return err
}

func (s *step) recordLines(run *Run, lines []string) {
	for _, text := range lines {
		s.record(Change{Line: &Line{run.ID, text}})
	}
}

func (s *step) finish(finish *Finish) error {
	run, job, err := s.Attempt(finish.Attempt)
	if err != nil {
		return err
	}
	if job.Open == nil || job.Open.Test != finish.Test {
		return errors.New("the test is not running")
	}
	s.recordLines(run, finish.Lines)
	job.Open.Former = finish.Former
	s.closeTest(run, job, finish.Outcome)
	s.setAside(finish.Aside)
	s.recordRun(run)
	return nil
}

func (s *step) closeTest(run *Run, job *Job, outcome Outcome) {
	result, mark := *job.Open, job.Marks[job.Open.Test]
	switch {
	case outcome.Verdict == Failed:
		mark.Failures++
	case outcome.Verdict == Passed && mark.Failures > 0:
		outcome.Verdict = Flaky
	case outcome.Verdict == Skipped && mark.Failures > 0:
		// A retry that skips itself does not undo the failure.
		outcome.Verdict, outcome.Message = Failed, "failed, then skipped its retry: "+outcome.Message
		mark.Failures++
	}
	if run.Counts[mark.Verdict]--; run.Counts[mark.Verdict] <= 0 {
		delete(run.Counts, mark.Verdict)
	}
	run.Counts[outcome.Verdict]++
	s.ResultTotals[outcome.Verdict]++
	job.Open, mark.Verdict, result.Outcome = nil, outcome.Verdict, outcome
	s.record(Change{Result: &result})
}

func (s *step) end(end *End) error {
	run, job, err := s.Attempt(end.Attempt)
	if err == nil {
		s.endAttempt(run, job, end)
	}
	return err
}

func (s *step) endAttempt(run *Run, job *Job, end *End) {
	if job.Open != nil {
		s.closeTest(run, job, Outcome{Verdict: Interrupted, Message: end.Message, Duration: SecondsOf(s.at.Sub(job.Open.Started))})
	}
	if s.version > 1 { // version 1 tried a test again in a later attempt
		for _, mark := range job.Marks {
			mark.Closed = mark.Failures > 0
		}
	}
	s.suspect(job.Attempt.Nodes, end)
	s.setAside(end.Aside)
	s.Lab.End(job.Attempt.ID)
	job.Attempt = nil
	if end.Fault != "" && end.Fault != Interrupted {
		job.Setbacks++
	}
	switch {
	case run.Verdict != "":
		s.closeJob(run, job, run.Verdict, run.Message)
	case !run.hasDue(job) || end.Final || job.Setbacks >= maxSetbacks || end.Fault == Broken && !s.serviceable(job):
		s.closeJob(run, job, end.Fault, end.Message)
	default:
		job.Stage = Queued
		s.recordJob(run, job)
	}
	if end.Fault == Broken {
		s.abandon(run, end.Message)
	}
	s.settle(run)
}

// suspect forgives one breakdown, or a single stall of a host would cost the lab all its nodes.
func (s *step) suspect(names []string, end *End) {
	for _, node := range s.nodes(func(node *leases.Node) bool { return slices.Contains(names, node.Name) }) {
		switch {
		case node.Name == end.Suspect && node.Suspect:
			s.setAside(map[string]string{node.Name: "its rig broke twice in a row: " + end.Message})
		case node.Name == end.Suspect || end.Fault == "":
			node.Suspect = node.Name == end.Suspect
		}
	}
}

// abandon closes the queued jobs of a run whose last suitable nodes have just
// broken, so that it ends now and not at its time limit.
func (s *step) abandon(run *Run, why string) {
	for _, job := range run.Jobs {
		if job.Stage == Queued && !s.serviceable(job) {
			s.closeJob(run, job, Broken, why)
		}
	}
}

// serviceable reports whether the nodes that are not set aside would do for a job.
func (s *State) serviceable(job *Job) bool {
	_, found := configs.Match(job.Needs, s.nodes(func(node *leases.Node) bool { return node.Aside == "" }))
	return found
}

func (s *State) nodes(keep func(*leases.Node) bool) []*leases.Node {
	return slices.DeleteFunc(slices.Clone(s.Lab.Nodes), func(node *leases.Node) bool { return !keep(node) })
}

func (s *step) setAside(reasons map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(reasons)) {
		_ = s.aside(name, reasons[name]) // a node that has left the lab is out of service already
	}
}
