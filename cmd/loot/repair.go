package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/capture/repair"
	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/trace"
)

type repairFlags struct {
	runFlags
	live, variants bool
	root           string
	approve        []string
}

// liveTimeout is short, as every broken pattern costs one.
const liveTimeout = 2 * time.Second

func repairCommand() *cobra.Command {
	var flags repairFlags
	cmd := &cobra.Command{
		Use:   "repair RUN... | --live FILE|DIR...",
		Short: "Propose new pictures for patterns that a change of look has broken",
		Long: "Gather the misses of failed runs, and propose a new picture for each. With --live, run scripts instead,\n" +
			"going on past each miss, so that a new theme costs one pass. Nothing changes until it is approved, at the\n" +
			"terminal or by --approve. The exit status is 1 while a miss is left unmended.",
		Example: "  loot repair loot-out/2027-01-02_02-00-00\n" +
			"  loot repair --live --node 'pc=sim://agenda?theme=dark' tests\n" +
			"  loot repair loot-out/2027-01-02_02-00-00 --approve cosmetic,setup/logo --variant",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("timeout") {
				flags.timeout = liveTimeout
			}
			return flags.run(cmd.Context(), args)
		},
	}
	flags.nodeFlags.add(cmd)
	flags.scriptFlags.add(cmd)
	cmd.Flags().Lookup("timeout").DefValue = liveTimeout.String()
	cmd.Flags().BoolVar(&flags.live, "live", false, "run scripts, and mend each miss in memory")
	cmd.Flags().StringSliceVar(&flags.approve, "approve", nil, "approve the proposals for these `PATTERNS`; \"cosmetic\" and \"alike\" are all of that finding")
	cmd.Flags().BoolVar(&flags.variants, "variant", false, "keep the old pictures, and add the new ones as variants")
	cmd.Flags().StringVar(&flags.root, "root", ".", "the `DIR` in which the runs were made")
	cmd.Flags().StringVar(&flags.out, "out", "", "with --live, the `DIR` for the misses (default: a new one in "+runsFolder+")")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print a line of JSON for each proposal")
	return cmd
}

func (f *repairFlags) run(ctx context.Context, args []string) (err error) {
	var review repair.Review
	dir, code := filepath.Dir(trace.Locate(args[0])), status.OK
	if f.live {
		dir, review.Proposals, code, err = f.rehearse(ctx, args)
	} else {
		task := progress.Start("reading the misses")
		review, err = repair.Gather(ctx, f.root, args...)
		task.Done()
	}
	if err != nil {
		return err
	}
	repair.Sort(review.Proposals)
	if err := f.show(dir, review); err != nil {
		return err
	}
	approved, err := repair.Named(review.Proposals, f.approve)
	if f.approve == nil && code != status.Interrupted && progress.Interactive(os.Stdin) {
		approved = repair.Ask(review.Proposals, os.Stdin, os.Stderr)
	}
	if err == nil {
		err = repair.Approve(f.variants, approved...)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%d of %d proposals approved\n", len(approved), len(review.Proposals))
	if repair.Unmended(review.Proposals, approved) > 0 {
		fmt.Fprintf(os.Stderr, "To approve more: loot repair %s --approve cosmetic,NAME...\n", dir)
		code = max(code, status.Failed)
	}
	return exitWith(code)
}

func (f *repairFlags) rehearse(ctx context.Context, paths []string) (dir string, _ []repair.Proposal, _ status.Code, err error) {
	plan, options, err := f.prepare(paths)
	if err == nil {
		dir, err = f.makeFolders()
	}
	if err != nil {
		return "", nil, status.OK, err
	}
	live := repair.Live{Missed: func(p repair.Proposal) { fmt.Fprintf(os.Stderr, "missed %s: %s\n", p.Name, p.Finding) }}
	options.Pattern, options.Retry = live.Pattern, live.Retry
	ctx, options.Abort = interruptible(ctx)
	run := startRehearsal(options)
	err = run.Execute(ctx, plan, drivers.Table())
	code := endRehearsal(run)
	if err == nil {
		err = repair.Keep(dir, live.Proposals())
	}
	return dir, live.Proposals(), code, err
}

func (f *repairFlags) show(dir string, review repair.Review) error {
	for _, p := range review.Proposals {
		if !f.json {
			fmt.Printf("%-9s %s: %s\n", p.Finding, p.Key(), progress.Printable(p.Reason))
		} else if err := printJSON(p); err != nil {
			return err
		}
	}
	for _, path := range review.Unused {
		fmt.Fprintln(os.Stderr, "unused in these runs:", path)
	}
	if len(review.Proposals) == 0 {
		return nil
	}
	var page bytes.Buffer
	if err := repair.WriteSheet(&page, review.Proposals); err != nil {
		return err
	}
	path := filepath.Join(dir, "repair.html")
	fmt.Fprintln(os.Stderr, "side by side:", path)
	return maybe.WriteFile(path, page.Bytes(), 0o644)
}
