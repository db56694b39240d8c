package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/reduce"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/model/source"
)

func generateCommand() *cobra.Command {
	var suite suiteFlags
	var options generate.Options
	var strategy, to string
	var sessions []string
	cmd := &cobra.Command{
		Use:   "generate MODEL",
		Short: "Make cases from a model",
		Long:  "Make cases by a strategy, say what they cover, and name what cannot be reached.\nExit status: 0, or 1 if there is no such case.",
		Example: "  loot model generate agenda.yaml --strategy edges --max-length 12 --save agenda.loot\n" +
			"  loot model generate shop.json --strategy all-paths --max-length 8 --to finish --json",
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			space, err := suite.open(args[0], to)
			if err != nil {
				return err
			}
			used, err := source.Sessions(space.Model, sessions...)
			if err != nil {
				return err
			}
			for t, count := range reduce.Counts(used) {
				t.Weight *= float64(1 + count)
			}
			task := progress.Start("generating")
			cases, err := generate.Cases(space, strategy, options)
			if task.Done(); err != nil {
				return err
			}
			report := coverage.Measure(space.Model, cases)
			unreachable := space.Unreachable(report.Missed)
			if space.Err != nil {
				return space.Err
			}
			excused := map[*model.Transition]bool{}
			for _, t := range unreachable {
				excused[t] = true
			}
			missed := slices.DeleteFunc(report.Missed, func(t *model.Transition) bool { return strategy == "states" || excused[t] })
			fmt.Fprint(os.Stderr, summary(cases, report), "\n", coverage.List("cannot be reached", unreachable), coverage.List("not covered", missed))
			if len(cases) == 0 {
				return status.Failed.Errorf("no case can be made within these limits")
			}
			return suite.deliver(space, cases)
		},
	}
	suite.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&strategy, "strategy", "edges", "the `NAME` of one of: "+strings.Join(generate.All, ", "))
	flags.IntVar(&options.MaxLength, "max-length", 0, fmt.Sprintf("at most `N` transitions in a case (default: %d for the random strategies)", generate.DefaultLength))
	flags.StringVar(&to, "to", "", "end each case in this `STATE`, in place of the model's own finish")
	flags.IntVar(&options.Count, "count", 0, fmt.Sprintf("make `N` cases, with a random strategy (default: %d)", generate.DefaultCount))
	flags.StringVar(&options.Stop, "stop", "", "in place of a count, go on until GraphWalker's stop `CONDITION` holds, such as 'edge_coverage(90) or length(500)'")
	flags.Uint64Var(&options.Seed, "seed", 1, "the same `N` gives the same cases")
	flags.StringArrayVar(&sessions, "sessions", nil, "favour, in the weighted strategy, what this `RUN|CASES` does most")
	return cmd
}

func scriptCommand() *cobra.Command {
	var suite suiteFlags
	cmd := &cobra.Command{
		Use:     "script MODEL CASES",
		Short:   "Turn hand-picked cases into LOOT",
		Long:    "Write cases as a LOOT script, on standard output or to --save. A case may list only its states, or only its events.",
		Example: "  echo '{\"events\": [\"View\", \"Find contact\", \"Cancel\"]}' > picked.json\n  loot model script agenda.yaml picked.json --save picked.loot",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			space, cases, err := suite.openWith(args[0], args[1])
			if err != nil {
				return err
			}
			if suite.save != "" || suite.json {
				return suite.deliver(space, cases)
			}
			written, err := script.Write(space, cases, script.Options{})
			fmt.Print(written.Source)
			return err
		},
	}
	suite.add(cmd)
	return cmd
}
