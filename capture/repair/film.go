package repair

import (
	"context"
	"fmt"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/likeness"
	"github.com/lootrig/lootrig/trace"
)

// withVariants loads a pattern if it has several pictures. One that has since been removed needs nothing.
func (g *gatherer) withVariants(path string) *patterns.Pattern {
	if p, _ := g.load(path); p != nil && len(p.Variants()) > 1 {
		return p
	}
	return nil
}

// watch plays a run's film, to see which picture of each pattern it matched, and what it matched by likeness.
func (g *gatherer) watch(ctx context.Context, run string) error {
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
		case entry.Pattern != "" && entry.Engine == likeness.Engine:
			if err := g.offerAlike(ctx, entry, screens[entry.Node]); err != nil {
				return err
			}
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

// offerAlike proposes what a likeness matched. That waits for the screen to settle, so the film has it already.
func (g *gatherer) offerAlike(ctx context.Context, match trace.Entry, screen *frame.Frame) error {
	old, _ := g.load(match.Pattern)
	if old == nil || screen == nil || screen.Picture == nil || g.covered(old, screen) {
		return nil
	}
	proposals, err := g.Propose(ctx, locate.Lack{Pattern: old, Within: match.Rect}, screen.Clone().Picture)
	if p := proposals[0]; len(proposals) == 1 && p.New.Pattern != nil && p.Finding != Different {
		p.Finding, p.Reason = Alike, fmt.Sprintf("its likeness matched at %v; as a variant this picture would match at once", match.Rect.Min)
		g.proposals = append(g.proposals, p)
	}
	return err
}
