package worker

import (
	"cmp"
	"context"
	"slices"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/trace"
)

// Plan checks a run's project, which is unpacked in dir, and gives the run a
// job for each script on each node that it must run on.
func (w *Worker) Plan(ctx context.Context, dir string, run *queue.Run) (err error) {
	asked := job.Submission{Project: job.Project{Dir: project.Folder(dir), Spec: run.Spec}}
	w.Replica.Read(func(s *queue.State) {
		for _, node := range s.Lab.Nodes {
			asked.Nodes = append(asked.Nodes, node.Config())
			if node.Host != w.Host {
				asked.Others = append(asked.Others, node.Config())
			}
		}
	})
	if run.Spec.Budget > 0 {
		if asked.Past, err = w.History.SuiteTests(ctx, run.Spec.Suite); err != nil {
			return err
		}
	}
	planned, err := w.Launcher().Plan(ctx, asked)
	run.Jobs, run.LeftOut = planned.Jobs, planned.LeftOut
	return err
}

// FinalResults lists the last try of each of a run's tests, and names those that never started.
// The queue only counts these, so once the project is gone, one result stands for all of a script's.
func (w *Worker) FinalResults(ctx context.Context, run queue.Run) ([]history.Result, error) {
	results, err := w.History.FinalResults(ctx, run.ID)
	var files []string
	started := map[[2]int]bool{}
	for _, result := range results {
		if result.Try == 0 {
			files = append(files, result.File)
		} else {
			started[[2]int{result.Job, result.Test}] = true
		}
	}
	if err != nil || files == nil {
		return results, err
	}
	slices.Sort(files)
	tests, err := w.list(ctx, run, slices.Compact(files))
	if err != nil {
		zerolog.Ctx(ctx).Debug().Err(err).Int64("run", run.ID).Msg("naming the tests that did not run")
	}
	var whole []history.Result
	for _, result := range results {
		if result.Try > 0 || len(tests[result.File]) != result.Test {
			whole = append(whole, result)
			continue
		}
		for position, test := range tests[result.File] {
			if !started[[2]int{result.Job, position}] {
				whole = append(whole, history.Result{Result: result.Unrun(position, test)})
			}
		}
	}
	slices.SortStableFunc(whole, func(a, b history.Result) int { return cmp.Or(a.Job-b.Job, a.Test-b.Test) })
	return whole, nil
}

func (w *Worker) list(ctx context.Context, run queue.Run, files []string) (map[string][]trace.Result, error) {
	dir, release, err := w.Projects.Open(ctx, run.Project)
	if err != nil {
		return nil, err
	}
	defer release()
	return w.Launcher().List(ctx, job.Listing{Project: job.Project{Dir: project.Folder(dir), Spec: run.Spec}, Files: files})
}

// Review lists what a stored project's script would have wrong if it had a text.
func (w *Worker) Review(ctx context.Context, stored, file, text string) ([]check.Finding, error) {
	dir, release, err := w.Projects.Open(ctx, stored)
	if err != nil {
		return nil, err
	}
	defer release()
	return w.Launcher().Review(ctx, job.Edit{Dir: project.Folder(dir), File: file, Text: text})
}
