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
	"sync"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/evidence"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Worker is what all the jobs of a host share.
type Worker struct {
	// Host is this host's ID.
	Host     string
	Replica  *replica.Replica
	History  *history.Store
	Evidence *evidence.Store
	Projects *project.Cache
	Redactor *redact.Redactor
	// Memory is that of job.Launcher.
	Memory int64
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

// Launcher starts processes under the present lab file.
func (w *Worker) Launcher() job.Launcher {
	return job.Launcher{World: runner.World{Lab: w.Lab(), Redactor: w.Redactor}, Memory: w.Memory}
}

// attempt is one job on its leased nodes.
type attempt struct {
	*Worker
	id int64
	// lease ends with the lease. Nothing that is asked under it is given up sooner.
	lease    context.Context
	run      queue.Run
	job      queue.Job
	dir      project.Folder
	launcher job.Launcher
	printer  *printer

	opening sync.Mutex
	opened  rig.Closers
	// unopened says why each node did not open that did not.
	unopened map[string]string

	// test is the one under way, if any, and judged its result once only its Teardown is left.
	test   *job.Test
	judged *trace.Result
	// begun counts the tests, as the trace does.
	begun int

	// halt, once set, is why no further test starts.
	halt   *queue.End
	failed bool
}

// Run carries out an attempt and gives back its nodes. When ctx ends, the test
// under way is interrupted.
func (w *Worker) Run(ctx context.Context, id int64) {
	_, lease, err := w.Replica.Lease(ctx, id)
	if err != nil {
		return
	}
	a := &attempt{Worker: w, id: id, lease: lease, launcher: w.Launcher(), unopened: map[string]string{}}
	w.Replica.Read(func(s *queue.State) {
		run, own, ended := s.Attempt(id)
		if err = ended; err == nil {
			a.run, a.job = run.Summary(), own.Summary()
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
	end := a.execute(log.WithContext(running))
	if end.Attempt, end.Message = id, a.public(end.Message); end.Fault != "" {
		log.Warn().Str("why", end.Message).Msg("ended early")
	}
	if err := a.ask(queue.Event{End: &end}); err != nil && lease.Err() == nil {
		log.Error().Err(err).Msg("could not give back the nodes")
	}
}

func (a *attempt) ask(event queue.Event) error {
	event.By = fmt.Sprintf("run %d", a.run.ID)
	_, err := a.Replica.Ask(a.lease, event)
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
	_ = a.Replica.Await(running, func(s *queue.State) bool { // it ends with the attempt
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
		switch _, died := errors.AsType[job.Death](err); {
		case ctx.Err() != nil:
			return queue.End{Fault: queue.Interrupted, Message: context.Cause(ctx).Error()}
		case status.Of(err) == status.Wrong:
			return queue.End{Fault: queue.Wrong, Final: !died, Message: err.Error()}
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
	err = a.runTests(ctx)
	_, died := errors.AsType[job.Death](err)
	switch {
	case a.halt != nil:
		if node := a.halt.Suspect; node != "" && a.Reopen(ctx, a.id, node) != nil && ctx.Err() == nil {
			a.halt.Aside = map[string]string{node: a.halt.Message}
		}
		return *a.halt
	case len(a.unopened) > 0 && ctx.Err() == nil && !died:
		names := slices.Sorted(maps.Keys(a.unopened))
		return *cmp.Or(a.hostLost(names...), &queue.End{Fault: queue.Broken, Message: names[0] + ": " + a.unopened[names[0]], Aside: a.unopened})
	case err != nil || ctx.Err() != nil:
		return ended(err)
	}
	return queue.End{}
}

// runTests has a process run the tests that are due, and releases the nodes' keys once it has ended.
func (a *attempt) runTests(ctx context.Context) error {
	asked := job.Attempt{Project: job.Project{Dir: a.dir, Spec: a.run.Spec}, Run: a.run.ID, File: a.job.File, Scratch: a.Projects.Dir, Due: make([]bool, a.job.Tests)}
	a.Replica.Read(func(s *queue.State) {
		run, own, err := s.Attempt(a.id)
		for position := range asked.Due {
			asked.Due[position] = err == nil && run.Due(own, position)
		}
		for _, name := range a.job.Attempt.Nodes {
			if node, err := s.Lab.Node(name); err == nil {
				asked.Nodes = append(asked.Nodes, node.Config())
			}
		}
	})
	kept := a.Evidence.Begin(a.id)
	a.printer = startPrinter(func(lines []string) { _ = a.ask(queue.Event{Print: &queue.Print{Attempt: a.id, Lines: lines}}) }) // the trace has them too
	defer a.printer.close()
	err := a.launcher.Run(ctx, asked, a, kept)
	_ = a.opened.Close() // the end of the lease releases the keys in any case
	if death, died := errors.AsType[job.Death](err); died && a.test != nil {
		a.concludeKilled(kept, death)
	}
	kept.End(!a.failed && err == nil && ctx.Err() == nil)
	return err
}

// Open implements job.Host.
func (a *attempt) Open(ctx context.Context, node string) (rig.Devices, error) {
	devices, err := a.Worker.Open(ctx, a.id, node)
	a.opening.Lock()
	defer a.opening.Unlock()
	if err != nil {
		a.unopened[node] = a.public(err.Error())
	} else {
		a.opened = append(a.opened, devices)
	}
	return devices, err
}

// Exec implements job.Host. No command starts, or goes on, once the lease has ended.
func (a *attempt) Exec(ctx context.Context, name string, args []string) (string, error) {
	if err := context.Cause(a.lease); err != nil {
		return "", err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(a.lease, func() { stop(context.Cause(a.lease)) })()
	return a.launcher.World.Host().Exec(ctx, name, args)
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
