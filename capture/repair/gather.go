package repair

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/likeness"
	"github.com/lootrig/lootrig/trace"
)

// Review is what runs say of a project's patterns.
type Review struct {
	Proposals []Proposal
	// Unused are the pictures that no run matched, of patterns of which another picture did.
	Unused []string
}

// Gather makes a proposal for each miss in some runs, unless the pattern as it
// now is, or an earlier proposal, is on that screen. Relative paths in the traces are taken from root.
func Gather(ctx context.Context, root string, runs ...string) (Review, error) {
	return new(Proposer).Gather(ctx, root, runs...)
}

// Gather is the function of that name, but reads no line that it has read before.
func (p *Proposer) Gather(ctx context.Context, root string, runs ...string) (review Review, err error) {
	g := gatherer{Proposer: p, root: root, loaded: map[string]*patterns.Pattern{}, matched: map[string]bool{}, considered: map[miss]bool{}}
	for _, run := range runs {
		if err := g.read(ctx, run); err != nil {
			return review, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(g.loaded)) {
		if p := g.loaded[path]; p != nil && slices.ContainsFunc(p.Variants(), func(v string) bool { return g.matched[v] }) {
			review.Unused = append(review.Unused, slices.DeleteFunc(slices.Clone(p.Variants()), func(v string) bool { return g.matched[v] })...)
		}
	}
	review.Proposals = g.proposals
	return review, nil
}

type gatherer struct {
	*Proposer
	considered map[miss]bool
	root       string
	loaded     map[string]*patterns.Pattern
	matched    map[string]bool
	proposals  []Proposal
}

// miss is a pattern's file, and the digest of a screen that lacked it.
type miss struct {
	path   string
	screen [sha256.Size]byte
}

func (g *gatherer) load(path string) (p *patterns.Pattern, err error) {
	if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
		path = filepath.Join(g.root, path)
	}
	if g.loaded[path] == nil {
		g.loaded[path], err = patterns.Load(path)
	}
	return g.loaded[path], err
}

func (g *gatherer) read(ctx context.Context, run string) error {
	// stills are by test and node, until the test's result.
	stills, needsFilm := map[int]map[string][]byte{}, false
	for entry, err := range trace.Read(run, trace.KindMatch, trace.KindStill, trace.KindResult) {
		switch {
		case err != nil:
			return err
		case entry.Pattern != "":
			needsFilm = needsFilm || entry.Engine == likeness.Engine || g.withVariants(entry.Pattern) != nil
		case entry.Kind == trace.KindStill && entry.Text == "screen":
			if stills[entry.Test] == nil {
				stills[entry.Test] = map[string][]byte{}
			}
			stills[entry.Test][entry.Node] = entry.Data
		case entry.Result != nil:
			still := stills[entry.Test][entry.Result.Node]
			delete(stills, entry.Test)
			if still != nil && entry.Result.Miss != nil {
				if err := g.consider(ctx, run, entry.Result, still); err != nil {
					return err
				}
			}
		}
	}
	if needsFilm {
		return g.watch(ctx, run)
	}
	return nil
}

func (g *gatherer) consider(ctx context.Context, run string, failed *trace.Result, still []byte) error {
	seen := miss{failed.Miss.Pattern, sha256.Sum256(still)}
	if g.considered[seen] {
		return nil
	}
	g.considered[seen] = true
	old, err := g.load(failed.Miss.Pattern)
	if err != nil {
		return fmt.Errorf("%w; run this in the folder in which the tests were run, or name that with --root", err)
	}
	decoded, err := frame.Decode(run, still)
	if err != nil {
		return err
	}
	screen := frame.Of(frame.FromImage(decoded), time.Time{})
	if g.covered(old, screen) {
		return nil
	}
	lack := locate.Lack{Pattern: old}
	if len(failed.Marks) > 0 {
		lack.Within = failed.Marks[0]
	}
	proposals, err := g.Propose(ctx, lack, screen.Picture)
	if proposals[0].Finding != Absent || !slices.ContainsFunc(g.proposals, func(p Proposal) bool { return p.Path == old.Name() }) {
		g.proposals = append(g.proposals, proposals...)
	}
	return err
}

// covered reports whether a pattern as it now is, or a proposal for it, is on a screen.
func (g *gatherer) covered(old *patterns.Pattern, screen *frame.Frame) bool {
	return len(patterns.Find(old, screen)) > 0 || slices.ContainsFunc(g.proposals, func(p Proposal) bool {
		return p.Path == old.Name() && p.New.Pattern != nil && len(patterns.Find(p.New.Pattern, screen)) > 0
	})
}

// Keep writes proposals as a trace in a folder, with a failure for each, so that Gather can find them again.
func Keep(dir string, proposals []Proposal) error {
	file, err := os.Create(filepath.Join(dir, trace.FileName))
	if err != nil {
		return err
	}
	w := trace.NewWriter(file, func(text string) string { return text })
	for i, p := range proposals {
		if p.Choice > 1 {
			continue
		}
		result := trace.Result{Name: p.Name, Verdict: trace.Failed, Message: p.Reason, Miss: &trace.Miss{Pattern: p.Path, Nearest: p.New.Rect, Cause: p.Reason}}
		if !p.within.Empty() {
			result.Marks = []image.Rectangle{p.within}
		}
		w.Add(time.Now(), trace.Entry{Kind: trace.KindTest, Test: i + 1, Text: p.Name})
		w.AddStill(i+1, "", "screen", frame.ToRGBA(p.Screen, p.Screen.Rect))
		w.Add(time.Now(), trace.Entry{Kind: trace.KindResult, Test: i + 1, Result: &result})
	}
	return w.Close()
}
