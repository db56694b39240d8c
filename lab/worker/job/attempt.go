package job

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/store/evidence"
	"github.com/lootrig/lootrig/lab/worker/proxy"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// Attempt is one script on the nodes that were leased for it.
type Attempt struct {
	Project
	Run  int64
	File string
	// Nodes are in the order of the script's needs.
	Nodes []configs.Node
	// Due has an entry for each of the script's chosen tests, which says whether it is to run.
	Due []bool
	// Evidence is the folder for the trace and the pictures.
	Evidence string
	// Scratch is the folder for temporary files. The process gets one of its own within it, which goes when it does.
	Scratch string
}

// Test is one that is about to start.
type Test struct {
	// Position is its place in Attempt.Due.
	Position int
	// Result has no verdict yet.
	Result trace.Result
	// Former is the name that a table's row had in the first release.
	Former            string
	Repeatable, Again bool
}

// Host is what an attempt needs of its daemon.
type Host interface {
	// Open is called for all the nodes at once. Their devices are the host's to close, once Run has returned.
	Open(ctx context.Context, node string) (rig.Devices, error)
	// Exec runs a command of the lab file.
	Exec(ctx context.Context, name string, args []string) (string, error)
	// Begin, Judged and Finish are runner.Options' Before, Judged and After.
	Begin(Test) error
	Judged(trace.Result)
	Finish(trace.Result)
	// Print must not block.
	Print(line string)
}

// Run carries out an attempt. When ctx ends, the test under way is stopped with its cause. The error may be a Death.
func (l Launcher) Run(ctx context.Context, a Attempt, host Host, kept *evidence.Attempt) error {
	files := &fileServer{kept: kept}
	defer files.closeAll()
	a.Evidence, a.Scratch = kept.Dir(), filepath.Join(a.Scratch, "job-"+filepath.Base(kept.Dir()))
	_ = os.Mkdir(a.Scratch, 0o700) // on a full disk, only a script that needs it fails
	defer os.RemoveAll(a.Scratch)
	return ask(ctx, l, fmt.Sprintf("run %d: %s", a.Run, a.File), a, func(p *process, r request[Attempt]) error {
		files.serve(p.Peer)
		l.serveNodes(p, host.Open)
		execute.Handle(p.Peer, func(ctx context.Context, c command) (string, error) { return host.Exec(ctx, c.Name, c.Args) })
		begin.Handle(p.Peer, func(_ context.Context, test Test) error { return host.Begin(test) })
		judged.Handle(p.Peer, host.Judged)
		finish.Handle(p.Peer, func(_ context.Context, result trace.Result) error { host.Finish(result); return nil })
		printed.Handle(p.Peer, host.Print)
		defer context.AfterFunc(ctx, func() { p.killIfLate(context.Cause(ctx), a.Spec.TimeoutScale) })()
		return run.Call(ctx, p.Peer, r)
	})
}

// killIfLate gives a process that was told to stop the time for a Teardown, and for saving pictures over a slow line.
func (p *process) killIfLate(cause error, timeoutScale float64) {
	const saving = 3 * time.Minute
	grace := time.Duration(float64(runner.DefaultTeardownLimit)*cmp.Or(timeoutScale, 1)) + saving
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.kill(status.Of(cause).Errorf("%w; the script's process had not stopped %v later, and was killed", cause, grace))
	}
}

func (l Launcher) serveNodes(p *process, openNode func(context.Context, string) (rig.Devices, error)) {
	open.Handle(p.Peer, func(ctx context.Context, node string) (opened openedNode, err error) {
		devices, err := openNode(ctx, node)
		if err == nil {
			opened.Has, err = proxy.Serve(p.Peer, node, devices)
		}
		opened.Secrets = l.World.Redactor.Secrets() // opening reads the passwords in its URLs
		return opened, err
	})
}
