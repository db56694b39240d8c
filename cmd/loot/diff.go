package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/progress"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/compare"
)

func diffCommand() *cobra.Command {
	var out string
	var test []string
	var asJSON bool
	var tolerance time.Duration
	cmd := &cobra.Command{
		Use:   "diff RUN RUN",
		Short: "Show the first step at which two runs part",
		Long: "Compare two runs, each a folder or a trace, test by test: their steps, screens and timings.\n" +
			"Exit status: 0 if they agree, 1 if they part.",
		Example: "  loot diff monday/ tuesday/\n  loot diff --out pictures --tolerance 2s monday/ tuesday/",
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			var logs [2]*trace.Log
			for i, path := range args {
				var err error
				if logs[i], err = loadRun(path, test); err != nil {
					return err
				}
			}
			count, task := 0, progress.Start("comparing")
			err := compare.Runs(logs[0], logs[1], tolerance, func(p compare.Parting) error {
				task.Done()
				defer func() { task = progress.Start("comparing") }()
				count++
				picture, err := savePartingPicture(p, out, count)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(p)
				}
				for _, line := range p.Lines() {
					fmt.Println(progress.Printable(line))
				}
				if picture != "" {
					fmt.Println("  picture:", picture)
				}
				return nil
			})
			if task.Done(); err == nil && count > 0 {
				return status.Failed.Mark(errReported)
			}
			if err == nil && !asJSON {
				fmt.Println("the runs agree")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "save the screens that differ, side by side, in `DIR`")
	cmd.Flags().StringArrayVar(&test, "test", nil, "compare only the tests whose names contain `TEXT`")
	cmd.Flags().DurationVar(&tolerance, "tolerance", 500*time.Millisecond, "the `DURATION` by which a step may take longer in one run")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each test that parts")
	return cmd
}

func savePartingPicture(p compare.Parting, dir string, number int) (path string, err error) {
	if dir == "" {
		return "", nil
	}
	picture := p.Picture()
	if picture == nil {
		return "", nil
	}
	var data bytes.Buffer
	if err := trace.EncodePNG(&data, picture); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path = filepath.Join(dir, fmt.Sprintf("parting-%d.png", number))
	return path, maybe.WriteFile(path, data.Bytes(), 0o644)
}
