package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/google/renameio/v2/maybe"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

// runsFolder holds a folder for each run that was given no --out.
const runsFolder = "loot-out"

type runFlags struct {
	nodeFlags
	scriptFlags
	each, out, junit, test string
	json, steps            bool
	// arrange may reorder and cut the plan's cases.
	arrange func(runner.Plan) (runner.Plan, error)
}

func runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run FILE|DIR...",
		Short: "Run scripts on machines",
		Long: "Check scripts, then run their tests on the nodes of the lab file or of --node.\n" +
			"Exit status: 0 passed, 1 a test failed, 2 a wrong script, file or flag, 3 the rig failed, 130 interrupted.",
		Example: "  loot run --node pc=sim://agenda login.loot\n" +
			"  loot run --node vm=vnc://127.0.0.1:5901 --junit results.xml tests/\n" +
			"  loot run --each laptop --param build=1234 tests/",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd.Context(), args) },
	}
	flags.add(cmd)
	flags.arrange = addOrderFlags(cmd)
	return cmd
}

func (f *runFlags) add(cmd *cobra.Command) {
	f.nodeFlags.add(cmd)
	f.scriptFlags.add(cmd)
	cmd.Flags().StringVar(&f.each, "each", "", "run on every node with this `LABEL` at once, with separate verdicts")
	cmd.Flags().StringVar(&f.test, "test", "", "run only the tests whose names contain `TEXT`")
	cmd.MarkFlagsMutuallyExclusive("on", "each")
	f.addOutput(cmd)
}

func (f *runFlags) addOutput(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "the `DIR` for the trace, report and pictures (default: a new one in "+runsFolder+")")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the results as JUnit XML to `FILE`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print a line of JSON for each result")
	cmd.Flags().BoolVar(&f.steps, "steps", f.steps, "list each step as it begins")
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
	if options, err = f.options(&f.nodeFlags); err != nil {
		return nil, options, err
	}
	scripts, err := runner.Load("", paths...)
	if err != nil {
		return nil, options, err
	}
	if scripts, err = runner.Filter(scripts, f.test); err != nil {
		return nil, options, err
	}
	if plan, err = runner.NewPlan(scripts, drivers.Table(), options.World, f.on, f.each); err == nil && f.arrange != nil {
		plan, err = f.arrange(plan)
	}
	return plan, options, err
}

func (f *runFlags) execute(ctx context.Context, plan runner.Plan, options runner.Options) (err error) {
	if options.Dir, err = f.makeFolders(); err != nil {
		return err
	}
	display := progress.New(progress.Options{
		Results: os.Stdout, Colour: coloured(os.Stdout), Status: os.Stderr, Live: interactive(os.Stderr),
		JSON: f.json, Steps: f.steps, Dir: options.Dir, Total: plan.Cases(),
	})
	ctx, options.Abort = interruptible(logTo(ctx, display))
	options.Before = func(s runner.Started) error { display.Begin(s.Nodes, s.Case.Name); return nil }
	options.After, options.Print, options.Step = display.Result, display.Print, display.Step

	// From here the heap is mostly pictures, which cost the collector nothing to scan, so it need not double.
	debug.SetGCPercent(30)
	run := runner.Start(options)
	err = run.Execute(ctx, plan, drivers.Table())
	results, lost := run.Finish()
	display.Close(results)
	if lost != nil {
		zerolog.Ctx(ctx).Warn().Msg(lost.Error())
	} else if len(results) > 0 {
		fmt.Fprintln(os.Stderr, "report:", filepath.Join(options.Dir, report.FileName))
	}
	if err = cmp.Or(err, f.writeJUnit(results, options.Dir)); err != nil {
		return err
	}
	if code := max(trace.Status(results), status.Of(context.Cause(ctx))); code != status.OK {
		return code.Mark(errReported)
	}
	return nil
}

// makeFolders comes before the run, so that an unwritable folder does not cost a night.
func (f *runFlags) makeFolders() (string, error) {
	if f.junit != "" {
		if err := os.MkdirAll(filepath.Dir(f.junit), 0o755); err != nil {
			return "", fmt.Errorf("--junit: %w", err)
		}
	}
	if err := os.MkdirAll(cmp.Or(f.out, runsFolder), 0o755); err != nil {
		return "", fmt.Errorf("--out: %w", err)
	}
	if f.out != "" {
		return f.out, nil
	}
	name := filepath.Join(runsFolder, time.Now().Format("2006-01-02_15-04-05"))
	dir := name
	for n := 2; ; n++ {
		if err := os.Mkdir(dir, 0o755); !os.IsExist(err) {
			return dir, err
		}
		dir = fmt.Sprintf("%s_%d", name, n)
	}
}

func (f *runFlags) writeJUnit(results []trace.Result, dir string) error {
	if f.junit == "" {
		return nil
	}
	var text bytes.Buffer
	if err := trace.WriteJUnit(&text, results, dir); err != nil {
		return err
	}
	return maybe.WriteFile(f.junit, text.Bytes(), 0o644)
}
