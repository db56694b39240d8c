package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/draw"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/source"
)

// measure reads a model, and the coverage of the cases or runs that follow it.
func measure(args []string) (*model.Model, coverage.Report, error) {
	defer progress.Start("measuring").Done()
	m, err := source.Load(args[0])
	if err != nil {
		return nil, coverage.Report{}, err
	}
	cases, err := source.Cases(m, args[1:]...)
	return m, coverage.Measure(m, cases), err
}

func coverageCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "coverage MODEL CASES|RUN...",
		Short:   "Measure what planned cases cover, or what a run really did",
		Example: "  loot model coverage agenda.yaml cases.json\n  loot model coverage agenda.yaml loot-out/* --json",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			_, report, err := measure(args)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(report)
			}
			return report.Write(os.Stdout)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each measure as [hit, all]")
	return cmd
}

func drawCommand() *cobra.Command {
	var save string
	cmd := &cobra.Command{
		Use:     "draw MODEL [CASES|RUN]...",
		Short:   "Draw a model, with what was missed in red",
		Long:    "Print the graph in the language of Graphviz or, with --save, have its program dot draw it.",
		Example: "  loot model draw agenda.yaml nightly/ --save agenda.svg",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, report, err := measure(args)
			if err != nil {
				return err
			}
			graph := draw.Graph(m, nil)
			if len(args) > 1 {
				graph = draw.Graph(m, &report)
			}
			if save == "" {
				_, err = fmt.Print(graph)
				return err
			}
			task := progress.Start("drawing")
			picture, err := draw.Render(cmd.Context(), graph, filepath.Ext(save))
			if task.Done(); err != nil {
				return err
			}
			return os.WriteFile(save, picture, 0o644)
		},
	}
	cmd.Flags().StringVar(&save, "save", "", "the `FILE` to draw: .svg, .png, .pdf or .dot")
	return cmd
}

func curvesCommand() *cobra.Command {
	var options generate.Options
	var save string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "curves MODEL",
		Short:   "Compare how fast edges and the four random strategies cover a model",
		Example: "  loot model curves notepad.xml --save curves.svg",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			space, err := new(suiteFlags).open(args[0], "")
			if err != nil {
				return err
			}
			task := progress.Start("generating by each strategy")
			curves, err := draw.Curves(space, options)
			if task.Done(); err != nil {
				return err
			}
			total := coverage.Measure(space.Model, nil).Transitions[1]
			if save != "" {
				if err := os.WriteFile(save, []byte(draw.Plot(space.Name, curves, total)), 0o644); err != nil {
					return err
				}
			}
			return printList(curves, asJSON, []string{"STRATEGY", "TRANSITIONS", "AFTER CASES"}, func(c draw.Curve) []string {
				covered, cases := c.Peak()
				return []string{c.Strategy, coverage.Ratio{covered, total}.String(), fmt.Sprint(cases)}
			})
		},
	}
	cmd.Flags().IntVar(&options.MaxLength, "max-length", 0, "at most `N` transitions in a case")
	cmd.Flags().IntVar(&options.Count, "count", 0, "make `N` random cases (default: twice as many as edges needs)")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 1, "the same `N` gives the same cases")
	cmd.Flags().StringVar(&save, "save", "", "plot the curves in this SVG `FILE`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each curve")
	return cmd
}
