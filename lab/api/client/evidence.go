package client

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/trace"
	"github.com/lootrig/lootrig/trace/report"
)

// Results returns the last try of each test of a run that is done, as a local run would have them.
func (c *Client) Results(ctx context.Context, id int64) ([]trace.Result, error) {
	final, err := Get[[]history.Result](ctx, c, "/api/runs/%d/final", id)
	var results []trace.Result
	for _, result := range final {
		results = append(results, result.Trace())
	}
	return results, err
}

// FetchEvidence fills dir as a local run would: one trace, one report, and the
// pictures. It does what it can, and the error tells of what is missing.
func (c *Client) FetchEvidence(ctx context.Context, id int64, dir string) (reportPath string, missing error) {
	run, err := Get[api.Run](ctx, c, "/api/runs/%d", id)
	if err != nil {
		return "", err
	}
	type key struct{ job, test int }
	failed := map[key]bool{} // version 1 tried a test again in a later attempt, whose trace does not say that it is flaky
	var parts []trace.Part
	for _, attempt := range run.Attempts {
		fetched := filepath.Join(dir, queue.EvidenceFolder(attempt.ID))
		if err := c.fetchZip(ctx, fmt.Sprintf("/api/attempts/%d/evidence.zip", attempt.ID), fetched); err != nil {
			// An attempt that --fail-fast ended before its first test has left nothing.
			ranNothing := len(run.Counts) == 0 || run.Jobs[attempt.Job].Fault == queue.Skipped
			if !HasCode(err, http.StatusGone) || !ranNothing {
				missing = cmp.Or(missing, fmt.Errorf("the report lacks an attempt at %s: %w", run.Jobs[attempt.Job].File, err))
			}
			continue
		}
		defer tidy(fetched)
		if info, err := os.Stat(trace.Locate(fetched)); err != nil || info.Size() == 0 {
			continue
		}
		parts = append(parts, trace.Part{Path: fetched, Started: attempt.Started, Amend: func(result *trace.Result) {
			result.Pictures, result.Attachments = queue.InEvidence(attempt.ID, result.Pictures), queue.InEvidence(attempt.ID, result.Attachments)
			test := key{attempt.Job, result.Index}
			result.Flaky = result.Verdict == trace.Passed && failed[test]
			failed[test] = failed[test] || result.Verdict == trace.Failed
		}})
	}
	if len(parts) == 0 {
		return "", missing
	}
	if err := create(filepath.Join(dir, trace.FileName), func(w io.Writer) error { return trace.Merge(w, parts) }); err != nil {
		return "", err
	}
	log, err := trace.Load(dir)
	if err != nil || len(log.Tests) == 0 {
		return "", cmp.Or(err, missing)
	}
	reportPath = filepath.Join(dir, report.FileName)
	if err := create(reportPath, func(w io.Writer) error { return report.Write(w, log) }); err != nil {
		return "", err
	}
	return reportPath, missing
}

// tidy leaves only the pictures and attachments of an attempt's folder, and no folder if there are none.
func tidy(dir string) {
	entries, _ := os.ReadDir(dir) // what is left does no harm
	for _, entry := range entries {
		if !entry.IsDir() {
			os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	os.Remove(dir)
}

func create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// fetchZip replaces a folder with the contents of an archive.
func (c *Client) fetchZip(ctx context.Context, from, dir string) error {
	packed := dir + ".zip"
	defer os.Remove(packed)
	if err := create(packed, func(w io.Writer) error { return c.Download(ctx, from, w) }); err != nil {
		return err
	}
	archive, err := zip.OpenReader(packed)
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.CopyFS(dir, archive)
}
