package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/clip"
	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/lab/worker/proxy"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// run is an attempt within its process.
func (s *server) run(ctx context.Context, r request[Attempt]) error {
	a, world := r.Asked, worldOf(s, r, r.Asked.Spec.Params)
	ctx = s.logging(ctx, world.Redactor)
	if err := s.AdoptClock(ctx); err != nil {
		return err
	}
	scripts, err := a.load(a.File)
	if err != nil {
		return err
	}
	script := a.filter().Keep(scripts[0])
	if len(script.Cases) != len(a.Due) {
		return errors.New("this host counts the script's tests differently; run the same release of loot on every host")
	}
	cast := script.CastOn(a.Nodes)
	if err := world.Verify(script, cast); err != nil {
		return err
	}
	machines, failed := cast.Open(func(node configs.Node) (rig.Devices, error) {
		return s.openNode(ctx, world, node.Name)
	})
	if err := errors.Join(slices.Collect(maps.Values(failed))...); err != nil {
		return err
	}
	heap.ForPictures(len(machines))
	return s.runDue(ctx, r, world, script, machines)
}

func (s *server) openNode(ctx context.Context, world runner.World, name string) (rig.Devices, error) {
	opened, err := open.Call(ctx, s.Peer, name)
	for _, known := range opened.Secrets {
		world.Redactor.Add(known)
	}
	if err != nil {
		return rig.Devices{}, err
	}
	return proxy.Use(s.Peer, name, opened.Has)
}

func (s *server) runDue(ctx context.Context, r request[Attempt], world runner.World, script *runner.Script, machines map[string]runner.Machine) error {
	a, spec := r.Asked, r.Asked.Spec
	var due []runner.Case
	positions := map[int]int{}
	for position, c := range script.Cases {
		if a.Due[position] {
			due, positions[c.Index] = append(due, c), position
		}
	}
	output := &output{peer: s.Peer}
	tests := runner.Start(runner.Options{
		World: world, Timeout: spec.Timeout.Duration(), TimeoutScale: spec.TimeoutScale, Retries: spec.Retries, FailFast: spec.FailFast,
		Root: string(a.Dir), Dir: a.Evidence, Scratch: a.Scratch, Create: s.create, NoReport: true, Print: output.print,
		Memory: r.Memory / 2, Stuck: func(cause error) { stuck.Send(s.Peer, *ipc.Pack(cause)) },
		Before: func(started runner.Started) error {
			c := started.Case
			test := Test{Position: positions[c.Index], Result: world.ResultOf(script, c, started.Nodes), Repeatable: c.Test.Repeatable, Again: started.Again}
			if c.Row != nil && c.Values == nil {
				test.Former = world.Redactor.Text(fmt.Sprintf("%s (%v)", c.Test.Name, c.Row))
			}
			return begin.Call(s.Life(), s.Peer, test)
		},
		Judged: func(result trace.Result) { judged.Send(s.Peer, result) },
		After:  func(result trace.Result) { _ = finish.Call(s.Life(), s.Peer, result) }, // without a daemon, this process ends
	})
	_, err := tests.Script(ctx, script, due, machines)
	for _, machine := range machines {
		_ = machine.Rig.Close() // the same
	}
	if _, lost := tests.Finish(); lost != nil {
		zerolog.Ctx(ctx).Warn().Err(lost).Msg("some evidence was not kept")
		printed.Send(s.Peer, fmt.Sprintf("(%s: some evidence was not kept, for lack of room; the verdicts stand)", a.File))
	}
	s.prepareReport(a.Evidence)
	return err
}

// The queue keeps this much of an attempt's output; the trace has all of it.
const (
	LongestLine = 4000
	mostLines   = 10_000
	mostBytes   = 1 << 20
)

// output keeps a script that prints without end from keeping the daemon busy.
type output struct {
	peer         *ipc.Peer
	mu           sync.Mutex
	lines, bytes int
}

func (o *output) print(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	full := func() bool { return o.lines >= mostLines || o.bytes >= mostBytes }
	if full() {
		return
	}
	line = clip.To(line, LongestLine)
	o.lines, o.bytes = o.lines+1, o.bytes+len(line)
	printed.Send(o.peer, line)
	if full() {
		printed.Send(o.peer, "(the rest of this script's output is only in its report)")
	}
}
