package repair

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/patterns"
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
	stills, varied := map[int]map[string][]byte{}, false
	for entry, err := range trace.Read(run, trace.KindMatch, trace.KindStill, trace.KindResult) {
		switch {
		case err != nil:
			return err
		case entry.Pattern != "":
			varied = varied || g.withVariants(entry.Pattern) != nil
		case entry.Kind == trace.KindStill && entry.Text == "screen":
			if stills[entry.Test] == nil {
				stills[entry.Test] = map[string][]byte{}
			}
			stills[entry.Test][entry.Node] = entry.Data
		case entry.Result != nil:
			still := stills[entry.Test][entry.Result.Node]
			if delete(stills, entry.Test); still != nil && entry.Result.Miss != nil {
				if err := g.consider(ctx, run, entry.Result.Miss.Pattern, still); err != nil {
					return err
				}
			}
		}
	}
	if varied {
		return g.watch(run)
	}
	return nil
}

// withVariants loads a pattern if it has several pictures. One that has since been removed needs nothing.
func (g *gatherer) withVariants(path string) *patterns.Pattern {
	if p, _ := g.load(path); p != nil && len(p.Variants()) > 1 {
		return p
	}
	return nil
}

// watch plays a run's film, to see which picture of each pattern it matched.
func (g *gatherer) watch(run string) error {
	// A match is told of before the frame that shows it may be, so it is looked for on both sides.
	screens, awaited := map[string]*frame.Frame{}, map[string][]*patterns.Pattern{}
	for entry, err := range trace.Read(run, trace.KindFrame, trace.KindMatch) {
		switch {
		case err != nil:
			return err
		case entry.Frame != nil:
			screens[entry.Node] = entry.Frame
			g.noteVariants(entry.Frame, awaited[entry.Node]...)
			awaited[entry.Node] = nil
		case entry.Pattern != "":
			if p := g.withVariants(entry.Pattern); p != nil {
				g.noteVariants(screens[entry.Node], p)
				awaited[entry.Node] = append(awaited[entry.Node], p)
			}
		}
	}
	return nil
}

func (g *gatherer) noteVariants(screen *frame.Frame, all ...*patterns.Pattern) {
	for _, p := range all {
		if screen != nil && screen.Picture != nil {
			for _, m := range patterns.Find(p, screen) {
				g.matched[p.Variants()[m.Variant]] = true
			}
		}
	}
}

func (g *gatherer) consider(ctx context.Context, run, path string, still []byte) error {
	seen := miss{path, sha256.Sum256(still)}
	if g.considered[seen] {
		return nil
	}
	g.considered[seen] = true
	old, err := g.load(path)
	if err != nil {
		return fmt.Errorf("%w; run this in the folder in which the tests were run, or name that with --root", err)
	}
	decoded, err := frame.Decode(run, still)
	if err != nil {
		return err
	}
	screen := frame.Of(frame.FromImage(decoded), time.Time{})
	if len(patterns.Find(old, screen)) > 0 || slices.ContainsFunc(g.proposals, func(p Proposal) bool {
		return p.Path == old.Name() && p.New.Pattern != nil && len(patterns.Find(p.New.Pattern, screen)) > 0
	}) {
		return nil
	}
	proposal, err := g.Propose(ctx, old, screen.Picture)
	if proposal.Finding != Absent || !slices.ContainsFunc(g.proposals, func(p Proposal) bool { return p.Path == old.Name() }) {
		g.proposals = append(g.proposals, proposal)
	}
	return err
}

// Keep writes proposals as a trace in a folder, with a failure for each, so that Gather can find them again.
func Keep(dir string, proposals []Proposal) error {
	file, err := os.Create(filepath.Join(dir, trace.FileName))
	if err != nil {
		return err
	}
	w := trace.NewWriter(file, func(text string) string { return text })
	for i, p := range proposals {
		result := trace.Result{Name: p.Name, Verdict: trace.Failed, Message: p.Reason, Miss: &trace.Miss{Pattern: p.Path, Nearest: p.New.Rect, Cause: p.Reason}}
		w.Add(time.Now(), trace.Entry{Kind: trace.KindTest, Test: i + 1, Text: p.Name})
		w.AddStill(i+1, "", "screen", frame.ToRGBA(p.Screen, p.Screen.Rect))
		w.Add(time.Now(), trace.Entry{Kind: trace.KindResult, Test: i + 1, Result: &result})
	}
	return w.Close()
}
