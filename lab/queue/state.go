// Package queue is the state of a lab: its live runs and its leases.
//
// Every host applies the same events in the same order and so holds the same
// state. Apply is the only judge: a host asks by storing an event, and acts
// only once it has seen that event accepted. Apply reads no clock, and a
// refused event changes nothing.
package queue

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/lootrig/lootrig/lab/queue/leases"
)

// State is all that the lab must remember in order to go on.
type State struct {
	// Seq is the number of the last event applied.
	Seq int64        `json:"seq"`
	Lab leases.Table `json:"lab"`
	// Runs are those not yet done, oldest first.
	Runs    []*Run `json:"runs"`
	LastRun int64  `json:"last_run"`
	// Fired is the latest time for which each schedule has fired.
	Fired map[string]time.Time `json:"fired"`
	// Watched has each host's schedules.
	Watched map[string]map[string]Watched `json:"watched"`
	// Unreported gives the host of each run whose webhook is still to be called.
	Unreported map[int64]string `json:"unreported"`
	Drafts     map[string]Draft `json:"drafts"`
	// The totals count verdicts since the lab began.
	RunTotals    map[Verdict]int64 `json:"run_totals"`
	ResultTotals map[Verdict]int64 `json:"result_totals"`
}

// NewState returns the state of a lab in which nothing has happened.
func NewState() *State {
	return &State{
		Fired: map[string]time.Time{}, Unreported: map[int64]string{}, Drafts: map[string]Draft{},
		Watched: map[string]map[string]Watched{}, RunTotals: map[Verdict]int64{}, ResultTotals: map[Verdict]int64{},
	}
}

// Change is one thing for the history to record; exactly one field is set.
// Nothing that it points to changes afterwards.
type Change struct {
	// Run is without its jobs.
	Run     *Run
	Job     *JobChange
	Attempt *Attempt
	Result  *Result
	Line    *Line
	Note    *Note
	Forget  *Forget
}

// JobChange is a job's new standing, without its marks.
type JobChange struct {
	Run int64
	Job
}

// Line is a line that a script printed.
type Line struct {
	Run  int64
	Text string
}

// Note is a line of the log of who did what.
type Note struct {
	At time.Time `json:"at"`
	By string    `json:"by"`
	Act
}

// step is the application of one event.
type step struct {
	*State
	at      time.Time
	by      string
	version int
	changes []Change
}

// Apply takes the next event. It returns the ID of the run or lease that the
// event made, if any, and what the history should record.
func (s *State) Apply(seq int64, at time.Time, event Event) (id int64, changes []Change, refusal error) {
	s.Seq = seq
	step := step{State: s, at: at, by: event.By, version: event.Version}
	id, refusal = step.apply(event)
	return id, step.changes, refusal
}

func (s *step) apply(e Event) (int64, error) {
	switch {
	case e.Join != nil:
		return 0, s.join(e.Join)
	case e.Leave != nil:
		return 0, s.leave(*e.Leave)
	case e.Submit != nil:
		return s.submit(e.Submit)
	case e.Stop != nil:
		return 0, s.stop(e.Stop)
	case e.Reported != nil:
		delete(s.Unreported, *e.Reported)
	case e.Forget != nil:
		return 0, s.forget(e.Forget)
	case e.Watch != nil:
		s.Watched[e.Watch.Host] = e.Watch.Schedules
	case e.Claim != nil:
		return s.Seq, s.claim(e.Claim)
	case e.Start != nil:
		return 0, s.start(e.Start)
	case e.Print != nil:
		return 0, s.print(e.Print)
	case e.Finish != nil:
		return 0, s.finish(e.Finish)
	case e.End != nil:
		return 0, s.end(e.End)
	case e.Reserve != nil:
		return s.Seq, s.reserve(e.Reserve)
	case e.Renew != nil:
		return e.Renew.Lease, s.renew(e.Renew)
	case e.Release != nil:
		return 0, s.release(e.Release)
	case e.Aside != nil:
		return 0, s.aside(e.Aside.Node, e.Aside.Reason)
	case e.Revise != nil:
		return 0, s.revise(e.Revise)
	case e.Act != nil:
		s.note(s.by, e.Act.Action, e.Act.Nodes, e.Act.Detail)
	default:
		return 0, errors.New("an empty event")
	}
	return 0, nil
}

// Run returns a live run, or nil.
func (s *State) Run(id int64) *Run {
	at, found := slices.BinarySearchFunc(s.Runs, id, func(r *Run, id int64) int { return int(r.ID - id) })
	if !found {
		return nil
	}
	return s.Runs[at]
}

// Attempt returns the run and the job of an attempt that still holds its lease.
func (s *State) Attempt(id int64) (*Run, *Job, error) {
	if lease := s.Lab.Lease(id); lease != nil && lease.Run != 0 {
		run := s.Run(lease.Run)
		for _, job := range run.Jobs {
			if job.Attempt != nil && job.Attempt.ID == id {
				return run, job, nil
			}
		}
	}
	return nil, nil, leases.ErrEnded
}

// Summary returns a copy of the run without its jobs.
func (r *Run) Summary() Run {
	summary := *r
	summary.Jobs, summary.Counts = nil, maps.Clone(r.Counts)
	return summary
}

// Summary returns a copy of the job without its marks.
func (j *Job) Summary() Job {
	summary := *j
	summary.Marks = nil
	return summary
}

func (s *step) record(change Change) { s.changes = append(s.changes, change) }

func (s *step) recordRun(run *Run) { s.record(Change{Run: new(run.Summary())}) }

func (s *step) recordJob(run *Run, job *Job) {
	s.record(Change{Job: &JobChange{run.ID, job.Summary()}})
}

func (s *step) note(by, action string, nodes []string, detail string) {
	s.record(Change{Note: &Note{s.at, by, Act{action, nodes, detail}}})
}

func describe(run *Run) string { return fmt.Sprintf("run %d (%s)", run.ID, run.Spec.Suite) }
