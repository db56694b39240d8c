package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/repair"
	"github.com/lootrig/lootrig/model/source"
)

type modelDiffFlags struct {
	suiteFlags
	guess bool
}

func modelDiffCommand() *cobra.Command {
	var f modelDiffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [CASES]",
		Short: "List what changed between two versions of a model, and the tests to run again",
		Long: "List the states and transitions that were added, removed, moved or changed, and make cases that meet each change.\n" +
			"Given the CASES of OLD, sort them into reusable, repairable and unusable, repair what can be, and add new ones\n" +
			"for what is then left uncovered. --save and --json give the suite.",
		Example: "  loot model diff v1.yaml v2.yaml\n  loot model diff v1.yaml v2.yaml suite.loot --save regression.loot",
		Args:    cobra.RangeArgs(2, 3),
		RunE:    func(_ *cobra.Command, args []string) error { return f.run(args) },
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&f.guess, "guess", false, "take an event that has gone for a new one of another name between the same states")
	return cmd
}

func (f *modelDiffFlags) run(args []string) error {
	var old *model.Model
	var cases []model.Case
	next, err := f.open(args[1], "")
	if err != nil {
		return err
	}
	if len(args) == 2 {
		old, err = source.Load(args[0])
	} else {
		var space *explore.Space
		if space, cases, err = f.openWith(args[0], args[2]); err == nil {
			old = space.Model
		}
	}
	if err != nil {
		return err
	}
	out := io.Writer(os.Stdout)
	if f.json {
		out = os.Stderr
	}
	changes := repair.Compare(old, next.Model)
	for _, line := range changes.Lines {
		fmt.Fprintln(out, progress.Printable(line))
	}
	if cases == nil {
		cases, err = retest(out, changes, next)
	} else {
		cases, err = f.carry(out, changes, old, cases, next)
	}
	switch {
	case err != nil || len(cases) == 0:
		return cmp.Or(err, next.Err)
	case f.json:
		return f.deliver(next, cases)
	}
	return f.write(next, cases)
}

func retest(out io.Writer, changes *repair.Changes, next *explore.Space) ([]model.Case, error) {
	cases, err := changes.Cases(next)
	for _, c := range cases {
		fmt.Fprintln(out, "run      "+progress.Printable(c.String()))
	}
	if err == nil {
		fmt.Fprintf(out, "%d changes, %d cases to run\n", len(changes.Lines), len(cases))
	}
	return cases, err
}

func (f *modelDiffFlags) carry(out io.Writer, changes *repair.Changes, old *model.Model, cases []model.Case, next *explore.Space) ([]model.Case, error) {
	task := progress.Start("carrying the cases over")
	outcomes, err := repair.Suite(old, cases, next, f.guess)
	if task.Done(); err != nil {
		return nil, err
	}
	for i, outcome := range outcomes {
		if outcome.Fate == repair.Reusable && changes.Touch(outcome.Case) {
			fmt.Fprintf(out, "run again   case %d: %s\n", i+1, progress.Printable(outcome.Case.String()))
		}
	}
	fmt.Fprint(out, outcomes)
	return outcomes.Cases(), nil
}
