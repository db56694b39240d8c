package job

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/internal/ipc"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/runner"
)

// argument is the first of a job's process.
const argument = "__job"

var mainCalled bool

// Main must come first in every program that starts a daemon, tests included.
// In a job's process it does not return.
func Main() {
	mainCalled = true
	if len(os.Args) < 2 || os.Args[1] != argument {
		return
	}
	// A service manager may signal all of a daemon's processes, and it is for the daemon to end its jobs.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	s := &server{ipc.New(context.Background(), os.Stdin, os.Stdout)}
	os.Stdout = os.Stderr
	plan.Handle(s.Peer, s.plan)
	list.Handle(s.Peer, s.list)
	review.Handle(s.Peer, s.review)
	run.Handle(s.Peer, s.run)
	converse.Handle(s.Peer, s.converse)
	ping.Handle(s.Peer, func(context.Context, ipc.None) error { return nil })
	s.Listen()
	<-s.Life().Done()
	fmt.Fprintln(os.Stderr, context.Cause(s.Life())) // a daemon that is still there gives this as the cause
	os.Exit(1)
}

// server is the process's end.
type server struct{ *ipc.Peer }

// Write takes a line of the log.
func (s *server) Write(line []byte) (int, error) {
	logged.Send(s.Peer, line)
	return len(line), nil
}

func (s *server) logging(ctx context.Context, redactor *redact.Redactor) context.Context {
	return zerolog.New(redactor.Writer(s)).WithContext(ctx)
}

// worldOf is the daemon's world, as its process reaches it.
func worldOf[T any](s *server, r request[T], params map[string]string) runner.World {
	world := runner.World{Lab: &r.Lab, Params: params, Redactor: new(redact.Redactor)}
	for _, known := range r.Secrets {
		world.Redactor.Add(known)
	}
	world.ReadSecret = func(name string) (string, error) { return secret.Call(s.Life(), s.Peer, name) }
	world.Exec = func(ctx context.Context, name string, args []string) (string, error) {
		return execute.Call(ctx, s.Peer, command{name, args})
	}
	return world
}

func (p Project) load(paths ...string) ([]*runner.Script, error) {
	defer heap.ForText()()
	var inside []string
	for _, path := range paths {
		inside = append(inside, filepath.Join(string(p.Dir), path))
	}
	return runner.Load(string(p.Dir), inside...)
}
