package job

import (
	"context"
	"path/filepath"

	"github.com/lootrig/lootrig/internal/heap"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/loot/check"
	sources "github.com/lootrig/lootrig/loot/project"
)

// mostFindings is as many as a person can use at once.
const mostFindings = 100

// Edit is a text that a script of a project may be given.
type Edit struct {
	Dir        project.Folder
	File, Text string
}

// Review lists what the script would have wrong. A mistake in a file that it imports is put on its first line.
func (l Launcher) Review(ctx context.Context, edit Edit) ([]check.Finding, error) {
	return read(ctx, l, review, "checks "+edit.File, edit)
}

func (*server) review(_ context.Context, r request[Edit]) ([]check.Finding, error) {
	defer heap.ForText()()
	edit := r.Asked
	path := filepath.Join(string(edit.Dir), edit.File)
	loader := check.Loader{Files: sources.Files{Root: string(edit.Dir)}, Sources: map[string]string{sources.Canonical(path): edit.Text}}
	program, err := loader.Load(path)
	var findings []check.Finding
	for _, found := range check.Findings(path, program, err) {
		if found.File != path || found.Line == 0 {
			found = check.Finding{Line: 1, Column: 1, Message: found.String()}
		}
		if len(findings) < mostFindings {
			findings = append(findings, check.Finding{File: edit.File, Line: found.Line, Column: found.Column, Message: edit.Dir.Hide(found.Message)})
		}
	}
	return findings, nil
}
