package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

type runFlags struct {
	nodeFlags
	scriptFlags
	outputFlags
	tests testFlags
	each  string
	limit time.Duration
	// arrange may reorder and cut the plan's cases.
	arrange func(runner.Plan) (runner.Plan, error)
}

func runCommand() *cobra.Command {
	var flags runFlags
	var list bool
	cmd := &cobra.Command{
		Use:   "run FILE|DIR...",
		Short: "Run scripts on machines",
		Long: "Check scripts, then run their tests on the nodes of the lab file or of --node.\n" +
			"Exit status: 0 passed, 1 a test failed or all were skipped, 2 a wrong script, file or flag, 3 the rig failed, 130 interrupted.",
		Example: "  loot run --node pc=sim://agenda login.loot\n" +
			"  loot run --node vm=vnc://127.0.0.1:5901 --junit results.xml tests/\n" +
			"  loot run --each laptop --param build=1234 tests/",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if list {
				return flags.tests.list(args, flags.json)
			}
			return flags.run(cmd.Context(), args)
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&list, "list", false, "list the tests that would run, and run none")
	cmd.Flags().DurationVar(&flags.limit, "limit", 0, "stop the run after this `DURATION`, and fail the test under way")
	flags.arrange = addOrderFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("from", "order")
	cmd.MarkFlagsMutuallyExclusive("from", "budget")
	return cmd
}

func (f *runFlags) add(cmd *cobra.Command) {
	f.nodeFlags.add(cmd)
	f.scriptFlags.add(cmd)
	cmd.Flags().StringVar(&f.each, "each", "", "run on every node with this `LABEL` at once, with separate verdicts")
	f.tests.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("on", "each")
	f.outputFlags.add(cmd)
	f.addSteps(cmd)
}

func (f *runFlags) run(ctx context.Context, paths []string) error {
	plan, options, err := f.prepare(paths)
	if err != nil {
		return err
	}
	return f.execute(ctx, plan, options)
}

// prepare finds every mistake that can be found without touching a machine.
func (f *runFlags) prepare(paths []string) (plan runner.Plan, options runner.Options, err error) {
	defer heap.ForText()()
	if options, err = f.options(&f.nodeFlags); err != nil {
		return nil, options, err
	}
	if f.limit < 0 {
		return nil, options, fmt.Errorf("--limit %v: it must be above zero, as in 8h", f.limit)
	}
	options.Retries, options.FailFast = f.tests.retries, f.tests.failFast
	scripts, err := f.tests.load(paths)
	if err != nil {
		return nil, options, err
	}
	on := ""
	if f.each == "" {
		on = f.choice(options.Lab, scripts...)
	}
	if plan, err = runner.NewPlan(scripts, drivers.Table(), options.World, on, f.each); err == nil && f.arrange != nil {
		plan, err = f.arrange(plan)
	}
	return plan, options, err
}

func (f *runFlags) execute(ctx context.Context, plan runner.Plan, options runner.Options) (err error) {
	if plan.Replays(f.out) {
		return fmt.Errorf("--out: %s holds the trace that this run plays, which would be lost; choose another folder", f.out)
	}
	if options.Dir, err = f.makeFolders(); err != nil {
		return err
	}
	display := f.display(options.Dir, plan.Cases())
	ctx, options.Abort = interruptible(logTo(ctx, display))
	if f.limit > 0 {
		var stop func()
		ctx, stop = context.WithTimeoutCause(ctx, f.limit, status.Failed.Errorf("the run reached its time limit of %v", f.limit))
		defer stop()
	}
	options.Before = func(s runner.Started) error { display.Begin(s.Nodes, s.Case.Name); return nil }
	options.After, options.Print, options.Step = display.Result, display.Print, display.Step

	heap.ForPictures(len(plan))
	run := runner.Start(options)
	err = run.Execute(ctx, plan, drivers.Table())
	stopped := context.Cause(ctx)
	display.Close(run.Results())
	// Before the report, which takes a while after a long run.
	if f.junit != "" {
		err = cmp.Or(err, writeJUnit(f.junit, run.Complete(plan, cmp.Or(err, stopped)), options.Dir))
	}
	task := progress.Start("writing the report")
	results, lost := run.Finish()
	if task.Done(); lost != nil {
		zerolog.Ctx(ctx).Warn().Msg(lost.Error())
	} else if len(results) > 0 {
		fmt.Fprintln(os.Stderr, "report:", filepath.Join(options.Dir, report.FileName))
	}
	if err != nil {
		return err
	}
	code := max(trace.Status(results), status.Of(stopped))
	if code == status.Failed && trace.Status(results) == status.OK {
		return stopped // between two tests, so none has told of it
	}
	ran := func(result trace.Result) bool { return result.Verdict != trace.Skipped || result.Known != "" }
	if code == status.OK && len(results) > 0 && !slices.ContainsFunc(results, ran) {
		return errAllSkipped
	}
	return exitWith(code)
}

// errAllSkipped keeps a run that showed nothing from passing for one that went well.
var errAllSkipped = status.Failed.Errorf("every test was skipped, so nothing was tested")
