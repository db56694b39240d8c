package studio

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/capture/repair"
	"github.com/lootrig/lootrig/lab/cluster/replica"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
	scripts "github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/trace"
)

// Proposal is a new picture for a pattern that a run missed.
type Proposal struct {
	// ID stands for this very picture, so that nothing else can be approved in its place.
	ID      string         `json:"id"`
	Name    string         `json:"name"`
	Finding repair.Finding `json:"finding"`
	Reason  string         `json:"reason"`
	// Old, New and Screen are PNG. There is no New if nothing like the pattern was found.
	Old    []byte `json:"old"`
	New    []byte `json:"new,omitempty"`
	Screen []byte `json:"screen"`
}

// Traces gives the path of an attempt's trace, which it may have to copy into scratch.
type Traces func(ctx context.Context, attempt int64, scratch string) (string, error)

// repairDraft is the draft that a run's repairs go into. Those of a draft's own run go into that draft.
func (s *Studio) repairDraft(run queue.Run) queue.Draft {
	name, ofDraft := strings.CutPrefix(run.Spec.Suite, suitePrefix)
	if _, err := s.Draft(name); !ofDraft || err != nil {
		name = fmt.Sprint("repair-", run.ID)
	}
	if draft, err := s.Draft(name); err == nil {
		return draft
	}
	return queue.Draft{Name: name, Project: run.Project, Run: run.ID}
}

// Propose looks at the misses of a run that its draft has not repaired yet.
func (s *Studio) Propose(ctx context.Context, run queue.Run, traces Traces) ([]Proposal, error) {
	dir, release, err := s.host.Projects.Open(ctx, s.repairDraft(run).Project)
	if err != nil {
		return nil, err
	}
	defer release()
	found, err := s.gather(ctx, run, dir, traces)
	proposals := []Proposal{}
	for _, p := range found {
		proposals = append(proposals, shown(p, dir))
	}
	return proposals, project.Folder(dir).Explain(err)
}

// Approve writes some of the proposals into the run's draft, as the patterns' pictures or as variants.
func (s *Studio) Approve(ctx context.Context, by string, run queue.Run, traces Traces, ids []string, variants bool) (queue.Draft, error) {
	return s.edit(ctx, by, s.repairDraft(run), fmt.Sprintf("approved repairs of run %d", run.ID), func(dir string) error {
		found, err := s.gather(ctx, run, dir, traces)
		if err != nil {
			return err
		}
		found = slices.DeleteFunc(found, func(p repair.Proposal) bool { return p.New.Pattern == nil || !slices.Contains(ids, shown(p, dir).ID) })
		if len(found) != len(ids) || len(ids) == 0 {
			return errors.New("choose at least one of the proposals as they are now")
		}
		return repair.Approve(variants, found...)
	})
}

func (s *Studio) gather(ctx context.Context, run queue.Run, dir string, traces Traces) ([]repair.Proposal, error) {
	results, err := s.host.History.FinalResults(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(s.host.Scratch(), "traces")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	var paths []string
	taken := map[int64]bool{}
	for _, result := range results {
		if result.Miss == nil || taken[result.Attempt] {
			continue
		}
		path, err := traces(ctx, result.Attempt, scratch)
		if err != nil {
			return nil, replica.Refuse(fmt.Errorf("the evidence of %s is out of reach: %w", result.File, err))
		}
		paths, taken[result.Attempt] = append(paths, path), true
	}
	review, err := s.proposer.Gather(ctx, dir, paths...)
	for _, p := range review.Proposals {
		if err := (&scripts.Files{Root: dir}).Confine(p.Path); err != nil {
			return nil, err
		}
	}
	repair.Sort(review.Proposals)
	return review.Proposals, err
}

func shown(p repair.Proposal, dir string) Proposal {
	png := func(picture image.Image) []byte {
		var data bytes.Buffer
		_ = trace.EncodePNG(&data, picture) // only an empty picture fails, and is shown as nothing
		return data.Bytes()
	}
	proposal := Proposal{Name: p.Key(), Finding: p.Finding, Reason: p.Reason, Old: png(p.Old), Screen: png(p.Surroundings())}
	if p.New.Pattern != nil {
		proposal.New = png(p.New.Image())
	}
	proposal.ID = fmt.Sprintf("%.8x", sha256.Sum256(append([]byte(project.Folder(dir).Name(p.Path)+p.Key()), proposal.New...)))
	return proposal
}
