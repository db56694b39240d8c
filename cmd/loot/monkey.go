package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/monkey"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/trace/report"
)

type monkeyFlags struct {
	nodeFlags
	scriptFlags
	hunt   monkey.Options
	window monkey.Window
	save   string
}

func monkeyCommand() *cobra.Command {
	var f monkeyFlags
	cmd := &cobra.Command{
		Use:   "monkey [MODEL]",
		Short: "Use a model or a window at random, and shrink what goes wrong to a short script",
		Long: "Take seeded random steps until a check fails, an error dialog appears, the window goes, or the machine hangs or restarts.\n" +
			"It clicks and types anything in the window, so give it a machine with nothing to lose.\n" +
			"Exit status: 0 nothing went wrong, 1 something did, 2 a wrong model or flag, 3 the rig failed.",
		Example: "  loot monkey agenda.yaml --node pc=sim://agenda --seed 7\n" +
			"  loot monkey --on vm --window 'Text(\"File\")' --error 'Text(\"Error\")' --setup 'Power.Reset()'",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) },
	}
	f.nodeFlags.add(cmd)
	f.scriptFlags.add(cmd)
	f.shortenTimeout(cmd)
	flags := cmd.Flags()
	flags.Uint64Var(&f.hunt.Seed, "seed", 1, "the same `N` gives the same steps")
	flags.IntVar(&f.hunt.Rounds, "rounds", 10, "start afresh `N` times")
	flags.IntVar(&f.hunt.Steps, "max-length", 50, "take up to `N` steps in a round")
	flags.IntVar(&f.hunt.Tries, "tries", 60, "spend up to `N` runs on shrinking a failure")
	flags.StringVar(&f.window.Pattern, "window", "", "in place of a model, use the window that has this `PATTERN` in it")
	flags.StringVar(&f.window.Setup, "setup", "", "the `LOOT` that brings that window up afresh")
	flags.StringArrayVar(&f.window.Errors, "error", nil, "the `PATTERN` of a dialog that must not appear in it")
	flags.BoolVar(&f.window.MayClose, "may-close", false, "end a round with no finding when that window has gone, though a crash looks the same")
	flags.StringVar(&f.save, "save", "", "the `FILE` for the script that fails (default: monkey.loot, beside the model)")
	return cmd
}

func (f *monkeyFlags) subject(args []string) (monkey.Subject, error) {
	switch {
	case (len(args) == 1) == (f.window.Pattern != ""), len(args) == 1 && (f.window.Setup != "" || f.window.Errors != nil || f.window.MayClose):
		return nil, errors.New("give either a MODEL, or --window with any --setup, --error and --may-close")
	case f.hunt.Rounds < 1 || f.hunt.Steps < 1 || f.hunt.Steps > generate.MaxSteps/f.hunt.Rounds:
		return nil, fmt.Errorf("--rounds and --max-length are at least 1, and make at most %d steps in all", generate.MaxSteps)
	case len(args) == 0:
		f.save = cmp.Or(f.save, "monkey"+project.Ext)
		return f.window, nil
	}
	f.save = cmp.Or(f.save, filepath.Join(filepath.Dir(args[0]), "monkey"+project.Ext))
	space, err := new(suiteFlags).open(args[0], "")
	return monkey.Model{Space: space, Path: f.save}, err
}

func (f *monkeyFlags) run(ctx context.Context, args []string) error {
	subject, err := f.subject(args)
	if err = cmp.Or(err, script.Replaceable(f.save)); err != nil {
		return err
	}
	options, err := f.options(&f.nodeFlags)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "loot-monkey")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ctx, options.Abort = interruptible(ctx)
	options.Dir = scratch
	trials := trials{nodeFlags: &f.nodeFlags, path: f.save, options: options, evidence: map[string]string{}}
	f.hunt.Tell = func(purpose string, number, steps int) {
		fmt.Fprintf(os.Stderr, "%s %d: %d steps\n", purpose, number, steps)
	}
	found, err := monkey.Hunt(ctx, subject, trials.try, f.hunt)
	if found == nil {
		if err == nil {
			fmt.Printf("nothing went wrong in %d rounds\n", f.hunt.Rounds)
		}
		return err
	}
	if err := script.Save(f.save, found.Source); err != nil {
		return err
	}
	fmt.Printf("%s\n%s shows it in %d steps, down from %d\n", progress.Printable(found.Message), f.save, found.Steps, found.Before)
	if err := f.keep(trials.evidence[found.Source]); err != nil {
		return err
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "shrinking stopped:", redactor.Text(err.Error()))
	}
	return status.Failed.Mark(errReported)
}

// keep copies a run's evidence to a new folder beside the script.
func (f *monkeyFlags) keep(evidence string) error {
	dir, err := os.MkdirTemp(filepath.Dir(f.save), strings.TrimSuffix(filepath.Base(f.save), project.Ext)+"-run-")
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(evidence))
	}
	if err == nil {
		fmt.Println("report:", filepath.Join(dir, report.FileName))
	}
	return err
}
