package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/trace"
)

// followFlags say whether and how a daemon's run is followed.
type followFlags struct {
	outputFlags
	detach bool
}

func (f *followFlags) addDetach(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.detach, "detach", false, "print the run's number and return; loot runs follow takes it up")
	cmd.MarkFlagsMutuallyExclusive("detach", "junit")
	cmd.MarkFlagsMutuallyExclusive("detach", "out")
}

// start follows the run that submit makes, and cancels it at Ctrl-C.
func (f *followFlags) start(ctx context.Context, daemon *client.Client, submit func() (queue.Run, error)) error {
	if f.detach {
		run, err := submit()
		if err == nil {
			fmt.Println(run.ID)
		}
		return err
	}
	dir, err := f.makeFolders()
	if err != nil {
		return err
	}
	interrupted, again := interruptible(ctx)
	run, err := submit()
	if err != nil {
		if f.out == "" {
			os.Remove(dir)
		}
		return err
	}
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	defer context.AfterFunc(interrupted, func() {
		zerolog.Ctx(ctx).Info().Msgf("cancelling run %d; interrupt again to leave without waiting for its Teardown", run.ID)
		if err := daemon.Call(ctx, http.MethodPost, fmt.Sprintf("/api/runs/%d/cancel", run.ID), nil, nil); status.Of(err) == status.Broken {
			leave(fmt.Errorf("run %d was not cancelled: %w", run.ID, err))
		}
		<-again
		leave(status.Interrupted.Errorf("left run %d", run.ID))
	})()
	return f.follow(ctx, daemon, run, dir)
}

// follow shows a run to its end, fetches what it left, and returns its exit status.
func (f *followFlags) follow(ctx context.Context, daemon *client.Client, run queue.Run, dir string) error {
	fmt.Fprintf(os.Stderr, "run %d: %s/#/runs/%d\n", run.ID, daemon.URL, run.ID)
	_ = os.Remove(filepath.Join(dir, trace.FileName)) // an earlier run's, if there is one
	display := f.display(dir, run.Tests)
	ctx = logTo(ctx, display)
	type place struct{ job, test int }
	shown, waiting := map[place]int{}, ""
	run, err := daemon.Follow(ctx, run.ID, func(feed api.Feed) {
		for _, item := range feed.Items {
			if result := item.Result; result != nil {
				shown[place{result.Job, result.Test}] = result.Try
				display.Result(result.Trace())
			} else {
				display.Print(*item.Line)
			}
		}
		for _, test := range feed.Running {
			if at := (place{test.Job, test.Test}); shown[at] < test.Try {
				shown[at] = test.Try
				display.Begin(test.Nodes, test.Name)
			}
		}
		if feed.Run.Stage == queue.Queued && feed.Waiting != "" && feed.Waiting != waiting {
			waiting = feed.Waiting
			zerolog.Ctx(ctx).Info().Msg("waiting: " + waiting)
		}
	})
	display.Close(nil)
	if err != nil {
		return err
	}
	if !f.json {
		fmt.Println(run.Tally())
	}
	if run.Message != "" {
		fmt.Fprintln(os.Stderr, run.Message)
	}
	if f.junit != "" {
		results, err := daemon.Results(ctx, run.ID)
		if err != nil {
			return err
		}
		if err := writeJUnit(f.junit, results, dir); err != nil {
			return err
		}
	}
	task := progress.Start("fetching the evidence")
	report, lost := daemon.FetchEvidence(ctx, run.ID, dir)
	if task.Done(); lost != nil {
		zerolog.Ctx(ctx).Warn().Msg(lost.Error())
	}
	if report != "" {
		fmt.Fprintln(os.Stderr, "report:", report)
	}
	if run.Status() == status.OK && run.Counts[queue.Skipped] > 0 && run.Counts[queue.Passed]+run.Counts[queue.Flaky]+run.Counts[queue.Known] == 0 {
		return errAllSkipped
	}
	return exitWith(run.Status())
}
