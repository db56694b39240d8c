package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/trace"
)

// Execute carries out a plan on this host's own devices. A node stays open from
// its first job to its last. The error is a mistake in a URL, which only opening
// reveals; a rig that will not open gives its job a Broken result.
func (r *Run) Execute(ctx context.Context, plan Plan, drivers rig.Drivers) error {
	errs := make([]error, len(plan))
	var lanes sync.WaitGroup
	for i, jobs := range plan {
		lanes.Go(func() { errs[i] = r.lane(ctx, jobs, drivers) })
	}
	lanes.Wait()
	return cmp.Or(errs...)
}

func (r *Run) lane(ctx context.Context, jobs []Job, drivers rig.Drivers) error {
	rigs := map[string]rig.Devices{}
	lastJob := map[string]int{}
	for i, job := range jobs {
		for _, node := range job.Cast {
			lastJob[node.Name] = i
		}
	}
	// closeAfter closes the rigs that no later job needs.
	closeAfter := func(job int) {
		maps.DeleteFunc(rigs, func(name string, devices rig.Devices) bool {
			if lastJob[name] > job {
				return false
			}
			if err := devices.Close(); err != nil {
				zerolog.Ctx(ctx).Warn().Err(err).Str("node", name).Msg("closing")
			}
			return true
		})
	}
	defer closeAfter(len(jobs))
	for i, job := range jobs {
		if r.stopped() {
			return nil
		}
		result := r.options.ResultOf(job.Script, job.Cases[0], job.Cast.names())
		machines, failed, err := r.open(ctx, job.Cast, rigs, drivers)
		if ctx.Err() != nil {
			return nil
		}
		if status.Of(err) == status.Broken {
			result.Verdict, result.Node, result.Message, result.Duration = trace.Broken, failed, r.options.Redactor.Text(err.Error()), time.Since(result.Started)
			r.finish(r.begin(result), result, newPlace)
			r.failing.Store(true)
			closeAfter(i)
			continue
		}
		if err != nil {
			return err
		}
		results, err := r.Script(ctx, job.Script, job.Cases, machines)
		if err != nil {
			return err
		}
		if trace.Status(results) == status.Broken {
			closeAfter(len(jobs)) // the next script may find the rig mended
		}
		closeAfter(i)
	}
	return nil
}

// FailedFast is why Options.FailFast left a case out.
const FailedFast = "an earlier test did not pass, and the run was to fail fast"

// Complete returns the run's results with one for each case of the plan that did not run, so
// that no list looks whole without them. stop is what ended the run early, if anything did.
func (r *Run) Complete(plan Plan, stop error) []trace.Result {
	type key struct {
		script, nodes string
		index         int
	}
	results, ended := r.Results(), map[key]int{}
	for i, result := range results {
		ended[key{result.Script, strings.Join(result.Nodes, "\n"), result.Index}] = i
	}
	for _, job := range slices.Concat(plan...) {
		verdict, why := trace.Skipped, FailedFast
		if stop != nil {
			verdict, why = VerdictOf(stop), r.options.Redactor.Text(stop.Error())
		}
		nodes, unrun := job.Cast.names(), []Case(nil)
		for _, c := range job.Cases {
			if i, ran := ended[key{job.Script.Path(), strings.Join(nodes, "\n"), c.Index}]; !ran {
				unrun = append(unrun, c)
			} else if results[i].Verdict == trace.Broken {
				verdict, why = trace.Broken, results[i].Message
			}
		}
		for _, c := range unrun {
			result := r.options.ResultOf(job.Script, c, nodes)
			result.Verdict, result.Message = verdict, "not run: "+why
			results = append(results, result)
		}
	}
	return results
}

// open adds to rigs those of the cast's nodes that it lacks, all at once. It names the node that failed.
func (r *Run) open(ctx context.Context, cast Cast, rigs map[string]rig.Devices, drivers rig.Drivers) (map[string]Machine, string, error) {
	machines, failed := cast.Open(func(node configs.Node) (rig.Devices, error) {
		if devices, open := rigs[node.Name]; open {
			return devices, nil
		}
		return drivers.Open(ctx, node, r.options.Redactor)
	})
	for _, machine := range machines {
		rigs[machine.Node.Name] = machine.Rig
	}
	if len(failed) == 0 {
		return machines, "", nil
	}
	first := slices.Min(slices.Collect(maps.Keys(failed)))
	return machines, first, failed[first]
}
