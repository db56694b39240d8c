package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/lootrig/lootrig/internal/status"
)

// interruptible returns a context that the first Ctrl-C, SIGTERM or hang-up ends,
// and a channel that the second closes. A third kills the process.
func interruptible(ctx context.Context) (context.Context, <-chan struct{}) {
	outliveClosedPipes()
	signals, again := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		<-signals
		cancel(status.Interrupted.Errorf("interrupted"))
		<-signals
		signal.Stop(signals)
		close(again)
	}()
	return ctx, again
}

// outliveClosedPipes keeps a reader that leaves from killing the process while it holds a key down.
// Ignoring the signal would also have the lab's commands ignore it.
func outliveClosedPipes() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }
