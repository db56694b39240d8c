package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/runner"
)

// testFlags say which tests run and what follows a failure, in a local run or a daemon's.
type testFlags struct {
	filter   runner.Filter
	retries  int
	failFast bool
}

func (f *testFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.filter.Names, "test", nil, "run only the tests whose names contain `TEXT`; may be repeated")
	cmd.Flags().StringArrayVar(&f.filter.Tags, "tag", nil, "run only the tests that have the tag `NAME`; may be repeated")
	cmd.Flags().StringVar(&f.filter.From, "from", "", "load the snapshot of this `MILESTONE`, and run only the tests that follow it")
	cmd.Flags().IntVar(&f.retries, "retries", 0, "try a failed test again at once, up to `N` times; a pass then counts as flaky")
	cmd.Flags().BoolVar(&f.failFast, "fail-fast", false, "start no more tests once one has not passed")
}

func (f *testFlags) load(paths []string) ([]*runner.Script, error) {
	if f.retries < 0 || f.retries > queue.MaxRetries {
		return nil, fmt.Errorf("--retries %d: it must be between 0 and %d", f.retries, queue.MaxRetries)
	}
	scripts, err := runner.Load("", paths...)
	if err != nil {
		return nil, err
	}
	return f.filter.Apply(scripts)
}

// list prints the tests that would run. It needs no lab.
func (f *testFlags) list(paths []string, asJSON bool) error {
	type line struct {
		Script string   `json:"script"`
		Name   string   `json:"name"`
		Tags   []string `json:"tags,omitempty"`
		Known  string   `json:"known,omitempty"`
	}
	scripts, err := f.load(paths)
	if err != nil {
		return err
	}
	var lines []line
	for _, script := range scripts {
		for _, c := range script.Cases {
			lines = append(lines, line{script.Path(), c.Name, c.Test.Tags, c.Test.Known})
		}
	}
	return printList(lines, asJSON, []string{"SCRIPT", "TEST", "TAGS", "KNOWN"}, func(l line) []string {
		return []string{l.Script, l.Name, strings.Join(l.Tags, " "), l.Known}
	})
}
