package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/loot/check"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// trials runs the scripts that the monkey makes, as if each were the file at path.
type trials struct {
	*nodeFlags
	path    string
	options runner.Options
	// evidence has the folder of each script that failed, under the Dir of the options.
	evidence map[string]string
}

// try is a monkey.Try.
func (t trials) try(ctx context.Context, source string) (trace.Result, int, error) {
	options := t.options
	options.Dir = filepath.Join(options.Dir, strconv.Itoa(len(t.evidence)))
	result, notes, err := t.run(ctx, source, options)
	if result.Verdict != trace.Failed {
		return result, notes, errors.Join(err, os.RemoveAll(options.Dir))
	}
	t.evidence[source] = options.Dir
	return result, notes, err
}

// run opens the node for each run, so a simulator, or a machine with a start command, is new each time.
func (t trials) run(ctx context.Context, source string, options runner.Options) (_ trace.Result, notes int, _ error) {
	loader := check.Loader{Sources: map[string]string{project.Canonical(t.path): source}}
	program, err := loader.Load(t.path)
	if err != nil {
		return trace.Result{}, 0, err
	}
	tests, err := runner.NewScript(program)
	if err != nil {
		return trace.Result{}, 0, err
	}
	plan, err := runner.NewPlan([]*runner.Script{tests}, drivers.Table(), options.World, t.choice(options.Lab, tests), "")
	if err != nil {
		return trace.Result{}, 0, err
	}
	options.Step = func(_ string, _ trace.Place, text string) {
		if strings.HasPrefix(text, "Note(") {
			notes++
		}
	}
	run := runner.Start(options)
	err = run.Execute(ctx, plan, drivers.Table())
	results, _ := run.Finish() // a finding stands without its evidence
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return trace.Result{}, 0, err
	}
	return results[0], notes, nil
}
