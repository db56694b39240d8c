package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

// runsFolder holds a folder for each run that was given no --out.
const runsFolder = "loot-out"

// outputFlags say how a run is shown and where its results go, whether it is local or a daemon's.
type outputFlags struct {
	out, junit  string
	json, steps bool
}

func (f *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.out, "out", "", "the `DIR` for the trace, report and pictures (default: a new one in "+runsFolder+")")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the results as JUnit XML to `FILE`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print a line of JSON for each result")
}

// addSteps is for local runs, as a daemon does not send its steps.
func (f *outputFlags) addSteps(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.steps, "steps", f.steps, "list each step as it begins")
}

func (f *outputFlags) display(dir string, total int) *progress.Display {
	return progress.New(progress.Options{
		Results: os.Stdout, Colour: progress.Coloured(os.Stdout), Status: os.Stderr, Live: progress.Interactive(os.Stderr),
		JSON: f.json, Steps: f.steps, Dir: dir, Total: total,
	})
}

// makeFolders comes before the run, so that an unwritable folder does not cost a night.
func (f *outputFlags) makeFolders() (string, error) {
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

// writeJUnit writes in place, since the path may be a link or a pipe.
func writeJUnit(path string, results []trace.Result, dir string) error {
	var text bytes.Buffer
	if err := trace.WriteJUnit(&text, results, dir); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

// retireResults keeps an earlier run's JUnit file and report from passing for those of a run that is refused or killed.
// It reads the command line by itself, as that may be what is refused.
func retireResults(root *cobra.Command, args []string) error {
	cmd, args, err := root.Find(args)
	if err != nil || cmd.Flags().Lookup("junit") == nil {
		return nil //nolint:nilerr // the command reports it
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	junit, out, list, help := flags.String("junit", "", ""), flags.String("out", "", ""), flags.Bool("list", false, ""), flags.BoolP("help", "h", false, "")
	_ = flags.Parse(args) // the command reports it
	if *list || *help {
		return nil
	}
	if *out != "" {
		// The trace stays until a run starts, so loot report can make the page again.
		_ = os.Remove(filepath.Join(*out, report.FileName))
	}
	if filepath.Ext(*junit) == ".loot" {
		return fmt.Errorf("--junit %s: that is a script; name the file for the results first", *junit)
	}
	if info, err := os.Stat(*junit); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // nothing is left there
	}
	unfinished := trace.Result{Script: cmd.CommandPath(), Name: "the run", Verdict: trace.Interrupted, Started: time.Now(), Message: "it was refused or killed, or has not ended yet"}
	return writeJUnit(*junit, []trace.Result{unfinished}, "")
}
