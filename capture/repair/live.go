package repair

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/loot/project"
	"github.com/lootrig/lootrig/patterns"
)

// Live mends a running script's patterns, in memory, as each is missed. Its
// methods are those of runner.World, and its zero value is ready.
type Live struct {
	// Missed, if set, is told of each proposal as it is made.
	Missed func(Proposal)

	proposer Proposer
	mu       sync.Mutex
	// standIns are by the pattern's file, and originals by the stand-in.
	standIns  map[string]*patterns.Pattern
	originals map[*patterns.Pattern]*patterns.Pattern
	// tries counts the misses of each file.
	tries     map[string]int
	proposals []Proposal
}

// Anything short of a cosmetic change may only be a screen that is still to come,
// so it is waited for this many times.
const patience = 4

// Pattern finds a pattern's stand-in, or else the pattern.
func (l *Live) Pattern(files *project.Files, name, script string, labels []string) (*patterns.Pattern, error) {
	own, err := files.PatternFor(name, script, labels)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && l.standIns[own.Name()] != nil {
		return l.standIns[own.Name()], nil
	}
	return own, err
}

// Retry takes an operation's failure, and reports whether the operation now stands a chance.
func (l *Live) Retry(ctx context.Context, err error) bool {
	failure, _ := errors.AsType[*kernel.Failure](err)
	if _, inHandler := errors.AsType[*kernel.HandlerError](err); inHandler || failure == nil || failure.Missed == nil || failure.Screen == nil {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.standIns == nil {
		l.standIns, l.originals, l.tries = map[string]*patterns.Pattern{}, map[*patterns.Pattern]*patterns.Pattern{}, map[string]int{}
	}
	again := false
	for _, missed := range failure.Missed {
		again = l.mendLocked(ctx, missed, failure.Screen) || again
	}
	return again
}

// mendLocked gives a pattern a stand-in if it can, and reports whether to look again.
func (l *Live) mendLocked(ctx context.Context, old locate.Lack, screen *frame.Frame) bool {
	path := old.Name()
	if original := l.originals[old.Pattern]; original != nil {
		old.Pattern = original
	}
	l.tries[path]++
	if l.tries[path] > 2*patience {
		return false
	}
	// It may be back in a look that is known already.
	for known, original := range l.originals {
		if original == old.Pattern && len(patterns.Find(known, screen)) > 0 {
			l.standIns[path] = known
			return true
		}
	}
	proposals, err := l.proposer.Propose(ctx, old, screen.Picture)
	if err != nil {
		zerolog.Ctx(ctx).Warn().Msgf("%s cannot be repaired: %v", nameOf(path), err)
		return false
	}
	first := proposals[0]
	if first.Finding != Cosmetic && l.tries[path] < patience {
		return true
	}
	l.proposals = append(l.proposals, proposals...)
	if l.Missed != nil {
		l.Missed(first)
	}
	if first.New.Pattern == nil || !onePicture(proposals, screen) {
		l.tries[path] = 2 * patience
		return false
	}
	standIn, err := patterns.NewWith(path, first.New.Image(), first.New.Options())
	if err == nil {
		l.standIns[path], l.originals[standIn], l.originals[old.Pattern] = standIn, old.Pattern, old.Pattern
	}
	return err == nil
}

// onePicture reports whether the first proposal matches at the places of all. Then the script chooses among them, and repair does not.
func onePicture(proposals []Proposal, screen *frame.Frame) bool {
	matches := patterns.Find(proposals[0].New.Pattern, screen)
	return !slices.ContainsFunc(proposals[1:], func(p Proposal) bool {
		return !slices.ContainsFunc(matches, func(m patterns.Match) bool { return m.Rect.Overlaps(p.New.Rect) })
	})
}

// Proposals lists what has been proposed so far.
func (l *Live) Proposals() []Proposal {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.proposals)
}
