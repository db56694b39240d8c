package host

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/loot/check"
)

// Submit checks a packed project and queues it. Once it returns a run's ID, the run is stored.
func (h *Host) Submit(ctx context.Context, by string, spec queue.Spec, packed []byte) (int64, error) {
	return h.submit(ctx, by, queue.Run{Spec: spec}, packed)
}

func (h *Host) submit(ctx context.Context, by string, run queue.Run, packed []byte) (int64, error) {
	submit := &queue.Submit{Run: run}
	if err := h.prepare(ctx, &submit.Run, packed); err != nil {
		return 0, err
	}
	return h.Ask(ctx, by, queue.Event{Submit: submit})
}

// prepare gives a run its jobs, and stores its project.
func (h *Host) prepare(ctx context.Context, run *queue.Run, packed []byte) error {
	run.Host = h.ID
	if err := run.Spec.Complete(); err != nil {
		return err
	}
	if err := h.Health(); err != nil {
		return fmt.Errorf("this host takes no runs now: %w", err)
	}
	dir, err := project.UnpackTemp(packed, h.Scratch())
	if err != nil {
		return err
	}
	err = h.worker.Plan(ctx, dir, run)
	if err == nil {
		run.Project, err = h.StoreProject(ctx, packed)
	}
	if err != nil {
		os.RemoveAll(dir)
		return err
	}
	h.Projects.Adopt(run.Project, dir)
	return nil
}

// StoreProject keeps a packed project for all hosts, and returns its name.
func (h *Host) StoreProject(ctx context.Context, packed []byte) (string, error) {
	if !h.reserve.Fits(int64(len(packed))) {
		return "", replica.Refuse(fmt.Errorf("the disk of %s has no room for the project", h.Name))
	}
	return h.EventLog.PutProject(ctx, packed)
}

// FinalResults has a result for each test of a run that is over, also for those that did not run.
func (h *Host) FinalResults(ctx context.Context, run queue.Run) ([]history.Result, error) {
	return h.worker.FinalResults(ctx, run)
}

// Review lists what a stored project's script would have wrong if it had a text.
func (h *Host) Review(ctx context.Context, stored, file, text string) ([]check.Finding, error) {
	return h.worker.Review(ctx, stored, file, text)
}

// Rerun queues a run's project again with the same settings: all of it, or only
// the scripts that had a test which did not pass or did not run, on the nodes where they had.
func (h *Host) Rerun(ctx context.Context, by string, id int64, failedOnly bool) (int64, error) {
	old, err := h.History.Run(ctx, id)
	if err != nil {
		return 0, err
	}
	if old.Project == "" {
		return 0, replica.Refuse(fmt.Errorf("run %d never had a project: %s", id, old.Message))
	}
	packed, err := h.EventLog.Project(ctx, old.Project)
	if err != nil {
		return 0, fmt.Errorf("run %d: %w", id, err)
	}
	run := queue.Run{Spec: old.Spec, Commit: old.Commit, RerunOf: id}
	if !failedOnly {
		return h.submit(ctx, by, run, packed)
	}
	failed, err := h.failedJobs(ctx, old)
	if err != nil {
		return 0, err
	}
	// Planned from all the paths, as each --test and --tag must pick a test somewhere.
	run.Spec.Budget = 0
	if err := h.prepare(ctx, &run, packed); err != nil {
		return 0, err
	}
	run.Jobs = slices.DeleteFunc(run.Jobs, func(job *queue.Job) bool { return !failed[[2]string{job.File, job.Each}] })
	if len(run.Jobs) < len(failed) {
		return 0, replica.Refuse(fmt.Errorf("a node that failed in run %d no longer has the name or label %s", id, old.Spec.Each))
	}
	return h.Ask(ctx, by, queue.Event{Submit: &queue.Submit{Run: run}})
}

// failedJobs has the file and the node of each job in which a test did not pass or did not run.
func (h *Host) failedJobs(ctx context.Context, run queue.Run) (map[[2]string]bool, error) {
	if run.Stage != queue.Done {
		return nil, replica.Refuse(fmt.Errorf("run %d is not over yet", run.ID))
	}
	results, err := h.History.FinalResults(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	failed := map[[2]string]bool{}
	for _, result := range results {
		if !result.Verdict.Good() || result.Try == 0 {
			failed[[2]string{result.File, result.Each}] = true
		}
	}
	if len(failed) == 0 {
		return nil, replica.Refuse(fmt.Errorf("nothing failed in run %d", run.ID))
	}
	return failed, nil
}
