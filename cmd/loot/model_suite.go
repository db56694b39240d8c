package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/order"
	"github.com/lootrig/lootrig/model/reduce"
	"github.com/lootrig/lootrig/model/source"
)

func reduceCommand() *cobra.Command {
	var suite suiteFlags
	var options reduce.Options
	var sessions []string
	cmd := &cobra.Command{
		Use:     "reduce MODEL CASES",
		Short:   "Keep a few cases, and say what coverage that gives up",
		Example: "  loot model reduce shop.yaml all.json --by cover --json > few.json\n  loot model reduce shop.yaml all.json --by sessions --sessions beta-run --usage heavy --save smoke.loot",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			space, cases, err := suite.openWith(args[0], args[1])
			if err == nil {
				options.Sessions, err = source.Sessions(space.Model, sessions...)
			}
			if err == nil && options.Method == "slow" {
				options.Times, err = source.Times(space.Model, sessions...)
			}
			if err != nil {
				return err
			}
			task := progress.Start("reducing")
			kept, err := reduce.Cases(cases, options)
			if task.Done(); err != nil {
				return err
			}
			fmt.Fprintf(os.Stderr, "kept %d of %d cases\n%s", len(kept), len(cases), coverage.Loss(coverage.Measure(space.Model, cases), coverage.Measure(space.Model, kept)))
			return suite.deliver(space, kept)
		},
	}
	suite.add(cmd)
	cmd.Flags().StringVar(&options.Method, "by", "cover", "the `METHOD`: "+strings.Join(reduce.Methods, ", "))
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the same `N` picks the same representatives")
	cmd.Flags().StringArrayVar(&sessions, "sessions", nil, "a `RUN|CASES` that shows what people do, or for slow how long it takes")
	cmd.Flags().IntVar(&options.MinWeight, "min-weight", 0, "with heavy, keep the cases whose path weight is at least `N`")
	cmd.Flags().IntVar(&options.Count, "count", 5, "with slow, keep the `N` slowest cases")
	cmd.Flags().StringVar(&options.Usage, "usage", "medium", "cover what sessions do down to this `THIRD`: "+strings.Join(reduce.Usages, ", "))
	return cmd
}

func readFaults(path string, m *model.Model, cases []model.Case) ([][]int, error) {
	if source.IsRun(path) {
		return source.Faults(m, path, cases)
	}
	return order.ReadFaults(path, len(cases))
}

func orderCommand() *cobra.Command {
	var suite suiteFlags
	var options order.Options
	var faultsPath string
	cmd := &cobra.Command{
		Use:     "order MODEL CASES",
		Short:   "Put first the cases that are likeliest to find a fault",
		Example: "  loot model order agenda.yaml cases.json --save ordered.loot\n  loot model order agenda.yaml cases.json --order high-to-low --faults known.json",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			space, cases, err := suite.openWith(args[0], args[1])
			if err != nil {
				return err
			}
			ranked, err := order.Rank(order.Of(cases), options)
			if err != nil {
				return err
			}
			if faultsPath != "" {
				faults, err := readFaults(faultsPath, space.Model, cases)
				if err != nil {
					return err
				}
				fmt.Fprintf(os.Stderr, "APFD %.3f over %d faults\n", order.APFD(ranked, faults), len(faults))
			}
			ordered, out := make([]model.Case, len(ranked)), bufio.NewWriter(os.Stdout)
			for i, test := range ranked {
				if ordered[i] = cases[test.Index]; !suite.json {
					fmt.Fprintf(out, "%4g  case %d: %s\n", test.Score, test.Index+1, progress.Printable(ordered[i].String()))
				}
			}
			if suite.json {
				return suite.deliver(space, ordered)
			}
			return cmp.Or(out.Flush(), suite.write(space, ordered))
		},
	}
	suite.add(cmd)
	addRankingFlags(cmd, &options, order.Rankings[0])
	cmd.Flags().StringVar(&faultsPath, "faults", "", "report the APFD, from a run of these cases, or a JSON `FILE` that gives each fault the numbers of the cases which reveal it")
	return cmd
}
