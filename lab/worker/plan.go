package worker

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/lootrig/lootrig/lab/leases"
	"github.com/lootrig/lootrig/lab/project"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/runner"
)

func load(f project.Folder, paths ...string) ([]*runner.Script, error) {
	var inside []string
	for _, path := range paths {
		inside = append(inside, filepath.Join(string(f), path))
	}
	return runner.Load(string(f), inside...)
}

func filterOf(spec queue.Spec) runner.Filter {
	return runner.Filter{Names: spec.Names(), Tags: spec.Tags}
}

// Plan checks a run's project, which is unpacked in dir, and gives the run a
// job for each script on each node that it must run on.
func (w *Worker) Plan(ctx context.Context, dir string, run *queue.Run) error {
	scripts, err := load(project.Folder(dir), run.Spec.Paths...)
	if err == nil {
		scripts, err = filterOf(run.Spec).Apply(scripts)
	}
	if all := len(scripts); err == nil && run.Spec.Budget > 0 {
		scripts, err = w.withinBudget(ctx, scripts, project.Folder(dir), run.Spec)
		run.LeftOut = all - len(scripts)
	}
	if err == nil {
		run.Jobs, err = w.jobsOf(scripts, project.Folder(dir), run.Spec)
	}
	return project.Folder(dir).Explain(err)
}

func (w *Worker) jobsOf(scripts []*runner.Script, dir project.Folder, spec queue.Spec) (jobs []*queue.Job, err error) {
	var lab leases.Table
	w.Ledger.Read(func(s *queue.State) { lab = s.Lab.Clone() })
	if among := cmp.Or(spec.Each, spec.On); among != "" {
		if err := lab.Possible([]leases.Need{{On: among}}); err != nil {
			return nil, err
		}
	}
	lanes := []string{""}
	if spec.Each != "" {
		lanes = nil
		for _, node := range lab.Nodes {
			if (leases.Need{On: spec.Each}).Fits(node) {
				lanes = append(lanes, node.Name)
			}
		}
	}
	if len(scripts)*len(lanes) > queue.MaxJobs {
		return nil, fmt.Errorf("a run may have at most %d scripts, each counted once for each node of --each", queue.MaxJobs)
	}
	tests := 0
	for _, script := range scripts {
		if tests += len(script.Cases) * len(lanes); tests > queue.MaxTests {
			return nil, fmt.Errorf("a run may have at most %d tests, rows and rounds", queue.MaxTests)
		}
		if asked := script.Needs(); spec.Each != "" && len(asked) > 0 {
			return nil, fmt.Errorf("%s: this script chooses its own nodes, so --each cannot", asked[0].Pos)
		}
		file := dir.Name(script.Path())
		for _, each := range lanes {
			job := &queue.Job{File: file, Each: each, Tests: len(script.Cases)}
			if script.Program.UsesDevice != nil || len(script.Needs()) > 0 || spec.On+each != "" {
				job.Needs = needsOf(script, spec.On, each)
			}
			if err := lab.Possible(job.Needs); err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			if err := w.verifyEarly(script, spec, job, lab); err != nil {
				return nil, err
			}
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}

func needsOf(script *runner.Script, on, each string) (needs []leases.Need) {
	if len(script.Needs()) == 0 {
		return []leases.Need{{Name: each, On: on}}
	}
	for _, asked := range script.Needs() {
		if asked.Label == "" {
			needs = append(needs, leases.Need{Name: asked.Name})
		} else {
			needs = append(needs, leases.Need{Label: asked.Label, On: on})
		}
	}
	return needs
}

// verifyEarly finds missing pictures, secrets and the like before the run is
// accepted, unless the job may run on another host, whose lab file may differ.
func (w *Worker) verifyEarly(script *runner.Script, spec queue.Spec, job *queue.Job, lab leases.Table) error {
	if len(job.Needs) > 0 && slices.ContainsFunc(lab.Nodes, func(n *leases.Node) bool { return n.Host != w.Host && job.Needs[0].Fits(n) }) {
		return nil
	}
	names, _ := leases.Match(job.Needs, lab.Nodes)
	return w.world(spec).Verify(script, castOf(script, names, &lab))
}

// castOf gives the script's names to nodes that were leased in the order of its needs.
func castOf(script *runner.Script, names []string, lab *leases.Table) runner.Cast {
	cast := runner.Cast{}
	for i, role := range names {
		if asked := script.Needs(); i < len(asked) {
			role = asked[i].Name
		}
		if node, err := lab.Node(names[i]); err == nil {
			cast[role] = node.Config()
		}
	}
	return cast
}
