package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
)

func submitCommand() *cobra.Command {
	var spec queue.Spec
	var scripts scriptFlags
	var tests testFlags
	var follow followFlags
	var limit, budget time.Duration
	cmd := withDaemon(&cobra.Command{
		Use:   "submit FILE|DIR...",
		Short: "Run scripts on a daemon's machines",
		Long: "Send scripts, with their imports, tables and patterns, to loot serve, and follow the run.\n" +
			"The scripts spread over the nodes that suit them. Ctrl-C cancels the run. The exit status is that of loot run.",
		Example: "  export LOOT_SERVER=https://lab.example:7420 LOOT_TOKEN=...\n" +
			"  loot submit --on laptop --junit results.xml tests/\n" +
			"  loot submit --each uefi --retries 1 --limit 8h --detach tests/firmware",
		Args: cobra.MinimumNArgs(1),
	}, func(cmd *cobra.Command, daemon *client.Client, paths []string) error {
		options, err := scripts.settings()
		if err != nil {
			return err
		}
		if limit <= 0 {
			return fmt.Errorf("--limit %v: it must be above zero, as in 8h", limit)
		}
		restore := heap.ForText()
		local, err := project.Gather(paths)
		if restore(); err != nil {
			return err
		}
		spec.Suite, spec.Paths, spec.Limit = cmp.Or(spec.Suite, filepath.Base(local.Root)), local.Paths, queue.SecondsOf(limit)
		spec.Budget, spec.From = queue.SecondsOf(budget), tests.filter.From
		spec.Tests, spec.Tags, spec.Retries, spec.FailFast = tests.filter.Names, tests.filter.Tags, tests.retries, tests.failFast
		spec.Params, spec.Timeout, spec.TimeoutScale = options.Params, queue.SecondsOf(options.Timeout), options.TimeoutScale
		return follow.start(cmd.Context(), daemon, func() (queue.Run, error) {
			defer progress.Start("sending the project").Done()
			return daemon.Submit(cmd.Context(), spec, local.Packed)
		})
	})
	scripts.add(cmd)
	tests.add(cmd)
	follow.add(cmd)
	follow.addDetach(cmd)
	flags := cmd.Flags()
	flags.StringVar(&spec.On, "on", "", "use nodes with this `NAME|LABEL`")
	flags.StringVar(&spec.Each, "each", "", "run on every node with this `LABEL` at once, with separate verdicts")
	flags.StringVar(&spec.Suite, "suite", "", "the `NAME` under which the history compares runs (default: the project's folder)")
	flags.DurationVar(&limit, "limit", queue.DefaultLimit, "stop the run after this `DURATION`, and also if it has waited this long to start")
	flags.DurationVar(&budget, "budget", 0, "run first the scripts likeliest to fail, and only as many as usually fit in this `DURATION` together")
	cmd.MarkFlagsMutuallyExclusive("on", "each")
	return cmd
}
