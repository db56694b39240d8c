package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
	"github.com/lootrig/lootrig/trace/video"
)

func reportCommand() *cobra.Command {
	var save, on string
	var test []string
	var seen bool
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Make the HTML report or a video of a run",
		Long: "Make a self-contained HTML page from a run's folder or trace. A run writes one itself;\n" +
			"use this after a run was killed, for the whole film of some tests of a long run, or for a video.",
		Example: "  loot report loot-out/2027-01-02_03-00-00\n" +
			"  loot report --test 'round 17' --save round17.html nightly/\n" +
			"  loot report --save boot.mp4 --on bench1 nightly/",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			log, err := loadRun(args[0], test)
			if err != nil {
				return err
			}
			save = cmp.Or(save, filepath.Join(filepath.Dir(log.Path), report.FileName))
			task := progress.Start("writing " + save)
			if strings.HasPrefix(strings.ToLower(filepath.Ext(save)), ".htm") {
				err = savePage(cmd.Context(), log, seen, save)
			} else {
				err = saveVideo(cmd.Context(), log, on, save)
			}
			if task.Done(); err == nil {
				fmt.Println(save)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&save, "save", "", "the `FILE` to write: an .html page, or a video such as .mp4, through ffmpeg (default: "+report.FileName+" beside the trace)")
	cmd.Flags().StringArrayVar(&test, "test", nil, "only the tests whose names contain `TEXT`")
	cmd.Flags().BoolVar(&seen, "seen", false, "add to the page the lines and gadgets on each step's screen")
	cmd.Flags().StringVar(&on, "on", "", "make the video of the node with this `NAME`")
	return cmd
}

// loadRun reads a run's tests, or those whose names contain one of test.
func loadRun(path string, test []string) (*trace.Log, error) {
	defer progress.Start("reading " + path).Done()
	log, err := trace.Load(path)
	if err != nil {
		return nil, err
	}
	return log.Only(test...)
}

func savePage(ctx context.Context, log *trace.Log, seen bool, path string) (err error) {
	var page bytes.Buffer
	if seen {
		err = report.WriteSeen(ctx, &page, log)
	} else {
		err = report.Write(&page, log)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o644)
}

func saveVideo(ctx context.Context, log *trace.Log, on, path string) error {
	node, err := log.Node(on)
	if err != nil {
		return fmt.Errorf("--on: %w", err)
	}
	return video.Export(ctx, log, node, path)
}
