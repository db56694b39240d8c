package job

import (
	"context"
	"fmt"
	"slices"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Submission is a project that is to become a run.
type Submission struct {
	Project
	// Nodes are the whole lab's, and Others those of them that other hosts have.
	Nodes, Others []configs.Node
	// Past has the tests of the suite, if the run has a budget.
	Past []history.Test
}

// Planned has a job for each script on each node that it must run on, and counts the scripts that did not fit in the budget.
type Planned struct {
	Jobs    []*queue.Job
	LeftOut int
}

// Plan checks a submission as a local run would, and makes its jobs.
func (l Launcher) Plan(ctx context.Context, s Submission) (Planned, error) {
	planned, err := read(ctx, l, plan, "checks "+s.Spec.Suite, s)
	return planned, s.Dir.Explain(err)
}

// read asks something that has no effect, so its process can be killed as soon as ctx ends.
func read[T, R any](ctx context.Context, l Launcher, method ipc.Method[request[T], R], title string, asked T) (answer R, err error) {
	err = ask(ctx, l, title, asked, func(p *process, r request[T]) (err error) {
		defer context.AfterFunc(ctx, func() { p.kill(context.Cause(ctx)) })()
		answer, err = method.Call(ctx, p.Peer, r)
		return err
	})
	return answer, err
}

func (s *server) plan(_ context.Context, r request[Submission]) (planned Planned, err error) {
	asked, spec := r.Asked, r.Asked.Spec
	scripts, err := asked.load(spec.Paths...)
	if err == nil {
		scripts, err = asked.filter().Apply(scripts)
	}
	if all := len(scripts); err == nil && spec.Budget > 0 {
		scripts, err = asked.withinBudget(scripts)
		planned.LeftOut = all - len(scripts)
	}
	if err != nil {
		return planned, err
	}
	lanes, err := runner.Placement{On: spec.On, Each: spec.Each, Anywhere: true}.Plan(scripts, asked.Nodes)
	switch {
	case err != nil:
		return planned, err
	case len(scripts)*len(lanes) > queue.MaxJobs:
		return planned, fmt.Errorf("a run may have at most %d scripts, each counted once for each node of --each", queue.MaxJobs)
	case lanes.Cases() > queue.MaxTests:
		return planned, fmt.Errorf("a run may have at most %d tests, rows and rounds", queue.MaxTests)
	}
	// A job that may run on another host, whose lab file may differ, is verified there.
	var here []runner.Job
	for i, script := range scripts {
		for _, lane := range lanes {
			job := &queue.Job{File: asked.Dir.Name(script.Path()), Needs: lane[i].Needs, Tests: len(script.Cases)}
			if spec.Each != "" {
				job.Each = job.Needs[0].Name
			}
			planned.Jobs = append(planned.Jobs, job)
			if len(job.Needs) == 0 || !slices.ContainsFunc(asked.Others, func(node configs.Node) bool { return job.Needs[0].Fits(node) }) {
				here = append(here, lane[i])
			}
		}
	}
	return planned, runner.Plan{here}.Verify(worldOf(s, r, spec.Params), func(configs.Node) error { return nil })
}

// Listing asks for the tests of some of a project's scripts.
type Listing struct {
	Project
	Files []string
}

type listed map[string][]trace.Result

// List gives the chosen tests of each file, in order, as results that have no verdict.
func (l Launcher) List(ctx context.Context, asked Listing) (map[string][]trace.Result, error) {
	return read(ctx, l, list, "lists "+asked.Spec.Suite, asked)
}

func (s *server) list(_ context.Context, r request[Listing]) (listed, error) {
	scripts, err := r.Asked.load(r.Asked.Files...)
	tests, world := listed{}, worldOf(s, r, nil)
	for _, script := range scripts {
		file := r.Asked.Dir.Name(script.Path())
		for _, c := range r.Asked.filter().Keep(script).Cases {
			tests[file] = append(tests[file], world.ResultOf(script, c, nil))
		}
	}
	return tests, err
}
