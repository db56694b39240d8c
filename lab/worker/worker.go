// Package worker turns a project into jobs, and runs the jobs that the queue
// has leased to this host.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/evidence"
	"github.com/lootrig/lootrig/lab/history"
	"github.com/lootrig/lootrig/lab/leases"
	"github.com/lootrig/lootrig/lab/ledger"
	"github.com/lootrig/lootrig/lab/project"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Worker is what all the jobs of a host share.
type Worker struct {
	// Host is this host's ID.
	Host     string
	Ledger   *ledger.Ledger
	History  *history.Store
	Evidence *evidence.Store
	Projects *project.Cache
	Redactor *redact.Redactor
	// Lab returns the present lab file.
	Lab func() *configs.Lab
	// Open opens a leased node, on whichever host it is.
	Open func(lease context.Context, id int64, node string) (rig.Devices, error)
	// Reopen finds out whether the devices of a node that broke can be opened again.
	Reopen func(lease context.Context, id int64, node string) error
	// Lost reports whether the host of a node has stopped answering.
	Lost func(lease context.Context, node string) bool
	// Paused says why no further test may start here, if none may.
	Paused func() string
}

func (w *Worker) world(spec queue.Spec) runner.World {
	return runner.World{Lab: w.Lab(), Params: spec.Params, Redactor: w.Redactor}
}

// attempt is one job on its leased nodes.
type attempt struct {
	*Worker
	id int64
	// lease ends with the lease. Nothing that is asked under it is given up sooner.
	lease context.Context
	run   queue.Run
	job   queue.Job
	lab   leases.Table
	dir   project.Folder
	// positions gives a case's place among the job's tests, by its place in the file.
	positions map[int]int
	printer   *printer
	// former is the Former of the test under way.
	former string

	// halt, once set, is why no further test starts.
	halt   *queue.End
	failed bool
}

// Run carries out an attempt and gives back its nodes. When ctx ends, the test
// under way is interrupted.
func (w *Worker) Run(ctx context.Context, id int64) {
	_, lease, err := w.Ledger.Lease(ctx, id)
	if err != nil {
		return
	}
	a := &attempt{Worker: w, id: id, lease: lease}
	w.Ledger.Read(func(s *queue.State) {
		run, job, ended := s.Attempt(id)
		if err = ended; err == nil {
			a.run, a.job, a.lab = run.Summary(), job.Summary(), s.Lab.Clone()
		}
	})
	if err != nil {
		return
	}
	running, stop := context.WithCancelCause(lease)
	defer stop(nil)
	defer context.AfterFunc(ctx, func() { stop(status.Interrupted.Errorf("the daemon was stopped")) })()
	go a.stopWithRun(running, stop)

	log := zerolog.Ctx(ctx).With().Int64("run", a.run.ID).Str("script", a.job.File).Strs("nodes", a.job.Attempt.Nodes).Logger()
	log.Info().Msg("starting")
	end := a.execute(running)
	if end.Attempt, end.Message = id, a.public(end.Message); end.Fault != "" {
		log.Warn().Str("why", end.Message).Msg("ended early")
	}
	if err := a.ask(queue.Event{End: &end}); err != nil && lease.Err() == nil {
		log.Error().Err(err).Msg("could not give back the nodes")
	}
}

func (a *attempt) ask(event queue.Event) error {
	event.By = fmt.Sprintf("run %d", a.run.ID)
	_, err := a.Ledger.Ask(a.lease, event)
	return err
}

// public makes text fit to be stored.
func (a *attempt) public(text string) string {
	return clip.To(a.Redactor.Text(a.dir.Hide(text)), 4000)
}

// stopping returns the verdict and the message of a run that is being stopped.
func (a *attempt) stopping(s *queue.State) (queue.Verdict, string) {
	if run := s.Run(a.run.ID); run != nil {
		return run.Verdict, run.Message
	}
	return "", ""
}

func (a *attempt) stopWithRun(running context.Context, stop context.CancelCauseFunc) {
	_ = a.Ledger.Await(running, func(s *queue.State) bool { // it ends with the attempt
		switch verdict, why := a.stopping(s); verdict {
		case "":
			return false
		case queue.TimedOut:
			stop(status.Failed.Errorf("%s", why)) // as a failure, it keeps a picture of the screen
		default:
			stop(status.Interrupted.Errorf("%s", why))
		}
		return true
	})
}

func (a *attempt) execute(ctx context.Context) queue.End {
	// ended tells a mistake, which another attempt would meet again, from bad luck.
	ended := func(err error) queue.End {
		switch {
		case ctx.Err() != nil:
			return queue.End{Fault: queue.Interrupted, Message: context.Cause(ctx).Error()}
		case status.Of(err) == status.Wrong:
			return queue.End{Fault: queue.Wrong, Final: true, Message: err.Error()}
		}
		return queue.End{Fault: queue.Broken, Message: err.Error()}
	}
	if end := a.failFast(); end != nil {
		return *end
	}
	dir, release, err := a.Projects.Open(ctx, a.run.Project)
	if err != nil {
		return ended(status.Broken.Mark(err))
	}
	defer release()
	a.dir = project.Folder(dir)
	scripts, err := load(a.dir, a.job.File)
	if err != nil {
		return ended(err)
	}
	script, world := filterOf(a.run.Spec).Keep(scripts[0]), a.world(a.run.Spec)
	cast := castOf(script, a.job.Attempt.Nodes, &a.lab)
	if len(script.Cases) != a.job.Tests {
		return ended(errors.New("this host counts the script's tests differently; run the same release of loot on every host"))
	}
	if err := world.Verify(script, cast); err != nil {
		return ended(err)
	}
	machines, broken := a.open(ctx, cast)
	if ctx.Err() == nil && len(broken) == 0 {
		err = a.runCases(ctx, script, world, machines)
	}
	for _, machine := range machines {
		_ = machine.Rig.Close() // the end of the lease releases the keys in any case
	}
	switch {
	case a.halt != nil:
		if node := a.halt.Suspect; node != "" && a.Reopen(ctx, a.id, node) != nil && ctx.Err() == nil {
			a.halt.Aside = map[string]string{node: a.halt.Message}
		}
		return *a.halt
	case err != nil || ctx.Err() != nil:
		return ended(err)
	case len(broken) > 0:
		names := slices.Sorted(maps.Keys(broken))
		return *cmp.Or(a.hostLost(names...), &queue.End{Fault: queue.Broken, Message: names[0] + ": " + broken[names[0]], Aside: broken})
	}
	return queue.End{}
}

// open opens the cast's nodes all at once. It says why each one failed that did.
func (a *attempt) open(ctx context.Context, cast runner.Cast) (machines map[string]runner.Machine, broken map[string]string) {
	machines, broken = map[string]runner.Machine{}, map[string]string{}
	var mu sync.Mutex
	var opening sync.WaitGroup
	for role, node := range cast {
		opening.Go(func() {
			rig, err := a.Open(ctx, a.id, node.Name)
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				broken[node.Name] = a.public(err.Error())
			} else {
				machines[role] = runner.Machine{Node: node, Rig: rig}
			}
		})
	}
	opening.Wait()
	return machines, broken
}

// hostLost is the end of an attempt whose rig failed because the host of one of
// the nodes has died, for which no node is to blame. Otherwise it is nil.
func (a *attempt) hostLost(names ...string) *queue.End {
	for _, name := range names {
		if a.Lost(a.lease, name) {
			return &queue.End{Fault: queue.Interrupted, Message: "the host of " + name + " went away"}
		}
	}
	return nil
}

func (a *attempt) runCases(ctx context.Context, script *runner.Script, world runner.World, machines map[string]runner.Machine) error {
	var due []runner.Case
	a.positions = map[int]int{}
	a.Ledger.Read(func(s *queue.State) {
		run, job, err := s.Attempt(a.id)
		for position, c := range script.Cases {
			if err == nil && run.Due(job, position) {
				due, a.positions[c.Index] = append(due, c), position
			}
		}
	})
	kept := a.Evidence.Begin(a.id)
	a.printer = startPrinter(func(lines []string) { _ = a.ask(queue.Event{Print: &queue.Print{Attempt: a.id, Lines: lines}}) }) // the trace has them too
	defer a.printer.close()
	world.Allow = func() error { return context.Cause(a.lease) }
	run := runner.Start(runner.Options{
		World: world, Timeout: a.run.Spec.Timeout.Duration(), TimeoutScale: a.run.Spec.TimeoutScale,
		Retries: a.run.Spec.Retries, FailFast: a.run.Spec.FailFast,
		Root: string(a.dir), Dir: kept.Dir(), Create: kept.Create, NoReport: true, Before: a.start, After: a.finish, Print: a.printer.print,
	})
	_, err := run.Script(ctx, script, due, machines)
	if _, lost := run.Finish(); lost != nil {
		zerolog.Ctx(ctx).Warn().Err(lost).Int64("run", a.run.ID).Msg("some evidence was not kept")
		a.printer.print(fmt.Sprintf("(%s: some evidence was not kept, for lack of room; the verdicts stand)", a.job.File))
	}
	prepareReport(kept)
	kept.End(!a.failed && err == nil && ctx.Err() == nil)
	return err
}

var errHalted = errors.New("halted")

const longestName = 300

// failFast is the end of an attempt whose run is to start no more tests, as one has failed. Otherwise it is nil.
func (a *attempt) failFast() (end *queue.End) {
	a.Ledger.Read(func(s *queue.State) {
		if run := s.Run(a.run.ID); run != nil && run.Spec.FailFast && run.Failing() {
			end = &queue.End{Fault: queue.Skipped, Final: true, Message: runner.FailedFast}
		}
	})
	return end
}

// start has the queue's leave before a test may do anything.
func (a *attempt) start(started runner.Started) error {
	if why := a.Paused(); a.halt == nil && why != "" {
		a.halt = &queue.End{Fault: queue.Interrupted, Message: why}
	}
	if a.halt == nil && !started.Again {
		a.halt = a.failFast()
	}
	if a.halt != nil {
		return errHalted
	}
	c := started.Case
	a.former = ""
	if c.Row != nil {
		a.former = clip.To(a.public(fmt.Sprintf("%s (%v)", c.Test.Name, c.Row)), longestName)
	}
	start := &queue.Start{Attempt: a.id, Test: a.positions[c.Index], Name: clip.To(a.public(c.Name), longestName), Repeatable: c.Test.Repeatable, Again: started.Again}
	return status.Broken.Mark(a.ask(queue.Event{Start: start}))
}

func (a *attempt) finish(result trace.Result) {
	finish := &queue.Finish{Attempt: a.id, Test: a.positions[result.Index], Outcome: a.outcome(result), Former: a.former, Lines: a.printer.flushBut(longestLine)}
	a.failed = a.failed || !finish.Outcome.Verdict.Good()
	switch {
	case result.Verdict == trace.Broken:
		if a.halt = a.hostLost(result.Nodes...); a.halt != nil {
			finish.Outcome.Verdict, finish.Outcome.Message = queue.Interrupted, a.halt.Message
		} else {
			a.halt = &queue.End{Fault: queue.Broken, Message: finish.Outcome.Message, Suspect: result.Node}
		}
	case result.Teardown != "":
		// The rest of the file would most likely do the same to the next nodes.
		why := fmt.Sprintf("the Teardown of %s failed: %s", a.job.File, finish.Outcome.Teardown)
		a.halt, finish.Aside = &queue.End{Fault: queue.Broken, Final: true, Message: why}, map[string]string{}
		for _, node := range result.Nodes {
			finish.Aside[node] = why
		}
	}
	if err := a.ask(queue.Event{Finish: finish}); err != nil && a.halt == nil {
		a.halt = &queue.End{Fault: queue.Interrupted, Message: err.Error()}
	}
}

func (a *attempt) outcome(result trace.Result) queue.Outcome {
	o := queue.OutcomeOf(result)
	o.Message, o.Teardown = a.public(o.Message), a.public(o.Teardown)
	for i := range o.Stack {
		o.Stack[i].File = a.public(o.Stack[i].File)
	}
	if o.Miss != nil {
		o.Miss = &trace.Miss{Pattern: a.public(o.Miss.Pattern), Nearest: o.Miss.Nearest, Cause: a.public(o.Miss.Cause)}
	}
	a.Ledger.Read(func(s *queue.State) {
		if verdict, why := a.stopping(s); verdict != "" && !o.Verdict.Good() && strings.Contains(o.Message, why) {
			o.Verdict = verdict
		}
	})
	return o
}
