package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
)

func runsCommand() *cobra.Command {
	var asJSON bool
	var suite string
	var last int
	cmd := withDaemon(&cobra.Command{
		Use:     "runs",
		Short:   "List, follow, cancel and repeat a daemon's runs",
		Example: "  loot runs --suite nightly\n  loot runs follow 42 --junit results.xml\n  loot runs cancel 42\n  loot runs rerun 42 --failed",
		Args:    cobra.NoArgs,
	}, func(cmd *cobra.Command, daemon *client.Client, _ []string) error {
		runs, err := client.Get[[]queue.Run](cmd.Context(), daemon, "/api/runs?limit=%d&suite=%s", last, url.QueryEscape(suite))
		if err != nil {
			return err
		}
		return printList(runs, asJSON, []string{"RUN", "SUITE", "BY", "SUBMITTED", "STATE", "TESTS"}, func(run queue.Run) []string {
			return []string{
				strconv.FormatInt(run.ID, 10), run.Spec.Suite, run.By, run.Submitted.Local().Format(time.DateTime),
				cmp.Or(string(run.Verdict), string(run.Stage)), run.Tally(),
			}
		})
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each run")
	cmd.Flags().StringVar(&suite, "suite", "", "list only the runs of the suite with this `NAME`")
	cmd.Flags().IntVar(&last, "last", 20, "list the latest `N` runs")
	cmd.AddCommand(followCommand(), cancelCommand(), rerunCommand(), fireCommand())
	return cmd
}

// runSubcommand is a command whose one argument is a run's number.
func runSubcommand(use, short, example string, run func(*cobra.Command, *client.Client, int64) error) *cobra.Command {
	cmd := &cobra.Command{Use: use + " NUMBER", Short: short, Example: "  " + example, Args: cobra.ExactArgs(1)}
	return withDaemon(cmd, func(cmd *cobra.Command, daemon *client.Client, args []string) error {
		id, err := parseNumber("run", args[0])
		if err != nil {
			return err
		}
		return run(cmd, daemon, id)
	})
}

func followCommand() *cobra.Command {
	var flags followFlags
	cmd := runSubcommand("follow", "Show a run from its start, fetch its report and return its exit status", "loot runs follow 42 --out last-night",
		func(cmd *cobra.Command, daemon *client.Client, id int64) error {
			run, err := client.Get[queue.Run](cmd.Context(), daemon, "/api/runs/%d", id)
			if err != nil {
				return err
			}
			dir, err := flags.makeFolders()
			if err != nil {
				return err
			}
			return flags.follow(cmd.Context(), daemon, run, dir)
		})
	flags.add(cmd)
	return cmd
}

func cancelCommand() *cobra.Command {
	return runSubcommand("cancel", "Stop a run; the Teardown of its tests still runs", "loot runs cancel 42",
		func(cmd *cobra.Command, daemon *client.Client, id int64) error {
			return daemon.Call(cmd.Context(), http.MethodPost, fmt.Sprintf("/api/runs/%d/cancel", id), nil, nil)
		})
}

func rerunCommand() *cobra.Command {
	var flags followFlags
	var asked api.Rerun
	cmd := runSubcommand("rerun", "Run the same files again, with the same settings", "loot runs rerun 42 --failed",
		func(cmd *cobra.Command, daemon *client.Client, id int64) error {
			return flags.start(cmd.Context(), daemon, func() (run queue.Run, err error) {
				err = daemon.Call(cmd.Context(), http.MethodPost, fmt.Sprintf("/api/runs/%d/rerun", id), asked, &run)
				return run, err
			})
		})
	cmd.Flags().BoolVar(&asked.Failed, "failed", false, "leave out the scripts whose tests all passed")
	flags.add(cmd)
	flags.addDetach(cmd)
	return cmd
}

func fireCommand() *cobra.Command {
	var flags followFlags
	cmd := withDaemon(&cobra.Command{
		Use: "start SCHEDULE", Short: "Start a schedule's run now", Example: "  loot runs start nightly", Args: cobra.ExactArgs(1),
	}, func(cmd *cobra.Command, daemon *client.Client, args []string) error {
		return flags.start(cmd.Context(), daemon, func() (run queue.Run, err error) {
			err = daemon.Call(cmd.Context(), http.MethodPost, "/api/schedules/"+url.PathEscape(args[0])+"/run", nil, &run)
			return run, err
		})
	})
	flags.add(cmd)
	flags.addDetach(cmd)
	return cmd
}
