package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/explorer"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/model/monkey"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/session"
	"github.com/lootrig/lootrig/trace/report"
)

type exploreFlags struct {
	nodeFlags
	scriptFlags
	setup, out, from string
	allow, values    []string
	budget           time.Duration
}

func exploreCommand() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore",
		Short: "Work through an unknown application, and write a model and a suite of it",
		Long: "Use the menus, buttons, tabs, forms and firmware pages of the application that --setup brings up, and replay each step before keeping it.\n" +
			"Controls that read as destructive are left out and listed, unless --permit names them.\n" +
			"Exit status: 0 nothing went wrong, 1 a crash, a hang or an error dialog was found, 2 a wrong set-up or flag, 3 the rig failed.",
		Example: "  loot explore --node pc=sim://agenda --setup 'Power.Reset()' --budget 5m --out agenda\n" +
			"  loot run agenda --node pc=sim://agenda\n" +
			"  loot explore --node pc=sim://agenda --extend agenda --permit 'Delete contact' --out agenda",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context()) },
	}
	f.nodeFlags.add(cmd)
	f.scriptFlags.add(cmd)
	f.shortenTimeout(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.setup, "setup", "", "the `LOOT` that brings the application to its start, from any state")
	flags.DurationVar(&f.budget, "budget", 10*time.Minute, "end within this `DURATION`")
	flags.StringVar(&f.out, "out", "explored", "the `DIR` for the model, the classes, the drawing and the suite")
	flags.StringVar(&f.from, "extend", "", "go on from the exploration in this `DIR`")
	flags.StringArrayVar(&f.allow, "permit", nil, "use the control with this `CAPTION` although it reads as destructive; all allows every one")
	flags.StringArrayVar(&f.values, "value", nil, "also submit forms with this in the field of that caption, as `CAPTION=TEXT` or CAPTION=Secret(\"NAME\")")
	return cmd
}

// prepare checks the flags, and reads any earlier exploration.
func (f *exploreFlags) prepare() (earlier *explorer.Graph, err error) {
	if f.from != "" {
		if earlier, err = explorer.Load(f.from); err != nil {
			return nil, fmt.Errorf("--extend: %w", err)
		}
		f.setup = cmp.Or(f.setup, earlier.Setup)
	}
	if there, err := explorer.Load(f.out); err == nil && (earlier == nil || !maps.Equal(there.Sums, earlier.Sums)) {
		return nil, fmt.Errorf("%s holds an exploration; go on with --extend %[1]s, or choose another --out", f.out)
	}
	switch {
	case strings.TrimSpace(f.setup) == "":
		return nil, errors.New("exploring needs a way back to the start; give it with --setup, as in --setup 'Power.Reset()'")
	case f.budget <= 0:
		return nil, fmt.Errorf("--budget %v: it must be above zero, as in 5m", f.budget)
	}
	return earlier, nil
}

func (f *exploreFlags) run(ctx context.Context) error {
	began := time.Now()
	earlier, err := f.prepare()
	if err != nil {
		return err
	}
	values := map[string]string{}
	for _, value := range f.values {
		caption, text, _ := strings.Cut(value, "=")
		if caption == "" || text == "" {
			return errors.New("write each --value as CAPTION=TEXT")
		}
		values[caption] = text
	}
	scratch, err := os.MkdirTemp("", "loot-explore")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// Only the user's own set-up uses the power or commands. Its patterns are found as the suite will find them.
	options, err := (&sessionFlags{nodeFlags: f.nodeFlags, scriptFlags: f.scriptFlags, allow: session.Abilities, out: scratch}).local()
	if err != nil {
		return err
	}
	options.Folder = f.out
	ctx, options.Abort = interruptible(ctx)
	node := explorer.NewNode(ctx, options)
	if err := node.Check(f.setup); err != nil {
		return fmt.Errorf("--setup: %w", err)
	}
	if err := explorer.Writable(f.out); err != nil {
		return err
	}
	tell := func(line string) {
		fmt.Fprintf(os.Stderr, "%6v  %s\n", time.Since(began).Round(time.Second), progress.Printable(redactor.Text(line)))
	}
	// The rest of the budget is for closing the node and writing the files.
	deadline := began.Add(f.budget - min(f.budget/20, 5*time.Second))
	result, stopped := explorer.Explore(ctx, node, earlier, explorer.Options{Setup: f.setup, Allow: f.allow, Values: values, Deadline: deadline, Tell: tell})
	node.Close()
	if len(result.States) == 0 {
		return cmp.Or(stopped, errors.New("the budget ran out before the application showed"))
	}
	noDrawing, err := result.Save(context.WithoutCancel(ctx), f.out)
	f.summarise(result, noDrawing)
	inTime, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for _, finding := range result.Findings {
		err = errors.Join(err, f.keepFinding(inTime, result, finding, options.Options, tell))
	}
	switch {
	case err != nil:
		return err
	case result.Findings != nil && stopped != nil:
		fmt.Fprintln(os.Stderr, "exploring stopped:", redactor.Text(stopped.Error()))
		fallthrough
	case result.Findings != nil:
		return status.Failed.Mark(errReported)
	case stopped == nil && len(result.Cases) == 0:
		return errors.New("no step was replayed, so there is no model; raise --budget, or see with loot see whether the controls are read")
	}
	return stopped
}

func (f *exploreFlags) summarise(result *explorer.Result, noDrawing error) {
	list := func(label string, notes []explorer.Note) {
		for _, note := range notes {
			fmt.Println(progress.Printable(redactor.Text(fmt.Sprintf("%-9s %s: %s (%s)", label, note.State, note.Event, note.Why))))
		}
	}
	list("left out", result.LeftOut)
	list("failed", result.Failed)
	list("dropped", result.Dropped())
	if len(result.Cases) > 0 {
		fmt.Printf("%s has %d transitions, and %s has %d tests\n", filepath.Join(f.out, explorer.ModelFile), result.Kept(), filepath.Join(f.out, explorer.SuiteFile), len(result.Cases))
	}
	if waiting := len(result.Steps) - result.Kept() - len(result.Dropped()); waiting+result.Untried > 0 {
		fmt.Printf("%d actions are untried, and %d await their replay; go on with --extend %s\n", result.Untried, waiting, f.out)
	}
	if noDrawing != nil {
		fmt.Fprintf(os.Stderr, "there is no %s: %v\n", explorer.DrawingFile, noDrawing)
	}
}

// keepFinding saves a finding's script, shrunk as far as the time allows, with the trace of its run or else that of the exploration.
func (f *exploreFlags) keepFinding(ctx context.Context, result *explorer.Result, finding *explorer.Finding, options runner.Options, tell func(string)) error {
	findings := filepath.Join(f.out, explorer.FindingsFolder)
	if err := os.MkdirAll(findings, 0o755); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(findings, finding.Kind+"-")
	if err != nil {
		return err
	}
	path := filepath.Join(dir, finding.Kind+project.Ext)
	subject, steps, err := result.Subject(finding, path)
	if err != nil {
		return err
	}
	trials := trials{nodeFlags: &f.nodeFlags, path: path, options: options, evidence: map[string]string{}}
	trials.options.Dir = filepath.Join(options.Dir, filepath.Base(dir))
	const tries = 12
	shrunk, _ := monkey.Shrink(ctx, subject, trials.try, steps, monkey.Options{Tries: tries, Tell: func(purpose string, number, steps int) {
		tell(fmt.Sprintf("%s %d: %d steps", purpose, number, steps))
	}}) // a finding stands even if it cannot be shown again
	outcome, evidence := fmt.Sprintf("has the %d steps before it, which did not show it again within the budget", len(steps)), finding.Evidence
	if shrunk != nil {
		outcome, evidence = fmt.Sprintf("shows it in %d steps, down from %d", shrunk.Steps, shrunk.Before), trials.evidence[shrunk.Source]
	} else {
		shrunk = new(monkey.Finding)
		if shrunk.Source, err = subject.Script(steps); err != nil {
			return err
		}
	}
	fmt.Println(progress.Printable(redactor.Text(fmt.Sprintf("%-9s after %s: %s", finding.Kind, finding.After(), finding.Message))))
	fmt.Printf("  %s %s\n  report: %s\n", path, outcome, filepath.Join(dir, "run", report.FileName))
	return errors.Join(script.Save(path, shrunk.Source), os.CopyFS(filepath.Join(dir, "run"), os.DirFS(evidence)))
}
