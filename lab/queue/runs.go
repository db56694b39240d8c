package queue

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// ErrFired refuses a schedule's second run for the same time.
var ErrFired = errors.New("the schedule has already fired for that time")

// maxLiveRuns keeps a runaway client from making the state grow without end.
const maxLiveRuns = 1000

func (s *step) submit(submit *Submit) (int64, error) {
	run := &submit.Run
	if len(s.Runs) >= maxLiveRuns {
		return 0, fmt.Errorf("the queue is full: it holds %d runs", maxLiveRuns)
	}
	if slices.ContainsFunc(run.Jobs, func(job *Job) bool { return job == nil || job.Attempt != nil || job.Open != nil || job.Marks != nil }) {
		return 0, errors.New("a job is not new")
	}
	if !submit.Due.IsZero() {
		if !submit.Due.After(s.Fired[run.Schedule]) {
			return 0, ErrFired
		}
		s.Fired[run.Schedule] = submit.Due
	}
	s.LastRun++
	run.ID, run.By, run.Stage, run.Submitted, run.Counts = s.LastRun, s.by, Queued, s.at, map[Verdict]int{}
	for index, job := range run.Jobs {
		job.Index, job.Stage = index, Queued
		run.Tests += job.Tests
		s.recordJob(run, job)
	}
	if submit.Report {
		s.Unreported[run.ID] = run.Host
	}
	s.Runs = append(s.Runs, run)
	s.note(s.by, "submitted", nil, describe(run))
	s.settle(run)
	return run.ID, nil
}

func (s *step) stop(stop *Stop) error {
	run := s.Run(stop.Run)
	switch {
	case run == nil:
		return fmt.Errorf("run %d is over", stop.Run)
	case run.Verdict != "":
		return nil
	case stop.Overdue && s.at.Before(run.Deadline()):
		return errors.New("the run still has time")
	case !stop.Overdue:
		run.Verdict, run.Message = Cancelled, "cancelled by "+s.by
		s.note(s.by, "cancelled", nil, describe(run))
	default:
		run.Verdict, run.Message = TimedOut, fmt.Sprintf("stopped at its time limit of %v", run.Spec.Limit.Duration())
		if waiting := s.Waiting(run); waiting != "" {
			run.Message += ": " + waiting
		}
	}
	for _, job := range run.Jobs {
		if job.Stage == Queued {
			s.closeJob(run, job, run.Verdict, run.Message)
		}
	}
	s.settle(run)
	return nil
}

func (s *step) forget(old *Forget) error {
	if len(s.Runs) > 0 && s.Runs[0].ID <= old.Run {
		return fmt.Errorf("run %d is not over", s.Runs[0].ID)
	}
	maps.DeleteFunc(s.Unreported, func(run int64, _ string) bool { return run <= old.Run })
	s.note(s.by, "made room in the history", nil, fmt.Sprintf("runs up to %d, and the log before %s", old.Run, old.Before.Format(time.DateOnly)))
	s.record(Change{Forget: old})
	return nil
}

// Waiting says what holds up a run's first queued job; it is empty if nothing does.
func (s *State) Waiting(run *Run) string {
	for _, job := range run.Jobs {
		if job.Stage == Queued {
			if err := s.Lab.Possible(job.Needs); err != nil {
				return err.Error()
			}
			return s.Lab.Obstacles(job.Needs, false)
		}
	}
	return ""
}

// didNotRun stands before the reason in a job's Message.
const didNotRun = " tests did not run: "

// closeJob marks a job done. The fault counts only if some test never started.
func (s *step) closeJob(run *Run, job *Job, fault Verdict, message string) {
	job.Stage = Done
	if missed := job.Tests - len(job.Marks); missed > 0 {
		job.Fault, job.Message = cmp.Or(fault, Broken), fmt.Sprintf("%d of %d", missed, job.Tests)+didNotRun+message
	}
	job.Marks = nil
	s.recordJob(run, job)
}

// settle records the run, and gives it a verdict if all its jobs are done.
func (s *step) settle(run *Run) {
	if !slices.ContainsFunc(run.Jobs, func(job *Job) bool { return job.Stage != Done }) {
		run.Stage, run.Ended = Done, s.at
		if run.Verdict == "" {
			run.Verdict, run.Message = worst(run)
		}
		s.RunTotals[run.Verdict]++
		s.Runs = slices.DeleteFunc(s.Runs, func(other *Run) bool { return other == run })
	}
	s.recordRun(run)
}

func worst(run *Run) (verdict Verdict, message string) {
	verdict = Passed
	worsen := func(to Verdict) {
		if to != Skipped && to != Known && slices.Index(Verdicts, to) > slices.Index(Verdicts, verdict) {
			verdict = to
		}
	}
	for counted := range run.Counts {
		worsen(counted)
	}
	for _, job := range run.Jobs {
		worsen(job.Fault)
		if message == "" && job.Message != "" {
			message = job.File + ": " + job.Message
		}
	}
	return verdict, message
}
