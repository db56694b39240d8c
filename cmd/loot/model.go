package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/model"
	"github.com/lootrig/lootrig/model/coverage"
	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/model/source"
)

func modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Generate tests from a model of an application, and measure, cut, repair and order them",
		Long: "A MODEL is a YAML, GraphWalker JSON or GraphML, XML, GTK or Qt .ui or LOOT file, or a run.\n" +
			"CASES is a generated script, a run of one, or a file with a line of JSON for each case, as --json prints them.",
		Example: "  loot model generate agenda.yaml --strategy edges --save agenda.loot\n  loot run agenda.loot --out run\n  loot model coverage agenda.yaml run",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(generateCommand(), scriptCommand(), coverageCommand(), reduceCommand(), modelDiffCommand(), orderCommand(),
		modelImportCommand(), drawCommand(), curvesCommand())
	return cmd
}

// suiteFlags are those of the commands whose result is cases.
type suiteFlags struct {
	save    string
	imports []string
	json    bool
}

func (f *suiteFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.save, "save", "", "write the cases as a LOOT script to `FILE`, beside the model or below it")
	cmd.Flags().StringArrayVar(&f.imports, "import", nil, "a LOOT `FILE` with procedures named after the events and states that the model has no code for")
	cmd.Flags().BoolVar(&f.json, "json", false, "print a line of JSON for each case")
}

// open reads a model, in which cases end at the state to if that is given.
func (f *suiteFlags) open(path, to string) (*explore.Space, error) {
	m, err := source.Load(path)
	if err == nil && to != "" {
		err = m.EndAt(to)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range f.imports {
		m.Imports = append(m.Imports, project.Canonical(path))
	}
	return explore.New(m)
}

// openWith reads a model, and cases that must be possible in it.
func (f *suiteFlags) openWith(modelPath, casesPath string) (*explore.Space, []model.Case, error) {
	space, err := f.open(modelPath, "")
	if err != nil {
		return nil, nil, err
	}
	cases, err := source.Plan(space.Model, casesPath)
	for i := 0; i < len(cases) && err == nil; i++ {
		if _, err = space.Follow(cases[i]); err != nil {
			err = fmt.Errorf("%s: case %d: %w", casesPath, i+1, err)
		}
	}
	return space, cases, err
}

// deliver prints the cases, unless all that was asked for is their script.
func (f *suiteFlags) deliver(space *explore.Space, cases []model.Case) error {
	var err error
	if f.json {
		err = model.WriteCases(os.Stdout, cases)
	} else if f.save == "" {
		out := bufio.NewWriter(os.Stdout)
		for _, c := range cases {
			fmt.Fprintln(out, progress.Printable(c.String()))
		}
		err = out.Flush()
	}
	return cmp.Or(err, f.write(space, cases))
}

func (f *suiteFlags) write(space *explore.Space, cases []model.Case) error {
	if f.save == "" {
		return nil
	}
	suite, mistakes := script.Write(space, cases, script.Options{Path: f.save})
	if suite.Source == "" {
		return mistakes
	}
	if err := script.Save(f.save, suite.Source); err != nil {
		return err
	}
	slices.Sort(suite.Undefined)
	fmt.Fprint(os.Stderr, coverage.List("no code, so its tests fail", slices.Compact(suite.Undefined)), coverage.List("nothing checks the state", suite.Unchecked))
	return mistakes
}

// summary counts cases, and what they cover.
func summary(cases []model.Case, report coverage.Report) string {
	steps := 0
	for _, c := range cases {
		steps += len(c)
	}
	return fmt.Sprintf("%d cases of %d steps cover states %v, transitions %v, pairs %v",
		len(cases), steps, report.States, report.Transitions, report.Pairs)
}
