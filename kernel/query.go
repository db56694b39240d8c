package kernel

import (
	"context"
	"fmt"
	"time"

	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
)

// Match is a place at which a locator's thing was seen.
type Match struct {
	patterns.Match
	// At is the first frame of the appearance.
	At      Instant
	Locator locate.Locator
	seen    *appearance
}

func (m Match) String() string { return fmt.Sprintf("%v at %v", m.Locator, m.Rect.Min) }

// Find returns where l is now, the first place if there are several, or nil if it is surely nowhere.
func (s *Screen) Find(ctx context.Context, l locate.Locator) (*Match, error) {
	matches, err := s.find(ctx, l, func(matches []Match, _ bool) bool { return len(matches) > 0 })
	if len(matches) == 0 {
		return nil, err
	}
	s.found(matches[0])
	return &matches[0], nil
}

// FindAll returns every place where l is now, in reading order.
func (s *Screen) FindAll(ctx context.Context, l locate.Locator) ([]Match, error) {
	return s.find(ctx, l, func([]Match, bool) bool { return false })
}

// find waits until the places of l are certain, or are enough. settled says that they show the result of all input.
func (s *Screen) find(ctx context.Context, l locate.Locator, enough func(matches []Match, settled bool) bool) ([]Match, error) {
	t, done, err := s.watchOne(ctx, l)
	if err != nil {
		return nil, err
	}
	defer done()
	for {
		var matches []Match
		early, c := false, s.node.startClock(Default)
		ok, err := s.look(ctx, c, []*target{t}, func(r rule) bool {
			v, settled := s.view(t), !s.judged(t).Before(r.settled)
			matches = s.counted(t, v, r)
			early = enough(matches, settled)
			// A place that flickers or is left over from earlier does not count, but nor has it gone.
			return early || settled && len(matches) == len(v.seen) && len(v.perhaps) == 0 && v.unseen == ""
		})
		if err != nil {
			return nil, err
		}
		if !ok {
			return nil, s.missed(ctx, t, "could not be judged "+c.String())
		}
		s.node.reached(now())
		if early {
			return matches, nil
		}
		if moved, err := s.uncover(ctx, t); err != nil || !moved {
			return matches, err
		}
	}
}

// Has waits up to timeout for l, and reports whether it came. A timeout of zero asks about now.
func (s *Screen) Has(ctx context.Context, l locate.Locator, timeout time.Duration) (bool, error) {
	if timeout == 0 {
		match, err := s.Find(ctx, l)
		return match != nil, err
	}
	n := s.node
	t, done, err := s.watchOne(ctx, l)
	if err != nil {
		return false, err
	}
	defer done()
	stretch := &coverage{target: t}
	n.locked(func() { s.watchdog.begin(stretch) })
	defer n.locked(func() { s.watchdog.end(stretch) })
	c := n.startClock(timeout)
	if _, index, err := s.first(ctx, c, []*target{t}, false); index >= 0 || err != nil {
		return err == nil, err
	}
	if match, err := s.Find(ctx, l); match != nil || err != nil {
		return err == nil, err
	}
	var watched coverage
	n.locked(func() { watched = *stretch })
	switch {
	case watched.lapse != nil:
		return false, n.breakRig("video", watched.lapse)
	case watched.lasting != nil:
		failure := explained(fmt.Sprintf("%v could not be judged for some of the time", l), "", watched.lasting)
		failure.Undecided = true
		return false, n.fail(failure)
	}
	return false, nil
}

// Wait waits for l.
func (s *Screen) Wait(ctx context.Context, l locate.Locator, timeout time.Duration) (Match, error) {
	match, _, err := s.WaitAny(ctx, []locate.Locator{l}, timeout)
	return match, err
}

// WaitAny waits for one of locators, and returns its index too.
func (s *Screen) WaitAny(ctx context.Context, locators []locate.Locator, timeout time.Duration) (Match, int, error) {
	if len(locators) == 0 {
		return Match{}, -1, wrong("WaitAny needs a pattern to wait for")
	}
	targets, done, err := s.watch(ctx, locators...)
	if err != nil {
		return Match{}, -1, err
	}
	defer done()
	c := s.node.startClock(timeout)
	match, index, err := s.first(ctx, c, targets, false)
	if index >= 0 || err != nil {
		return match, index, err
	}
	complaint := "did not appear " + c.String()
	for _, other := range locators[1:] {
		complaint += fmt.Sprintf(", nor did %v", other)
	}
	return match, index, s.missed(ctx, targets[0], complaint, targets[1:]...)
}

// WaitNew waits for an appearance of l that began after the last press.
func (s *Screen) WaitNew(ctx context.Context, l locate.Locator, timeout time.Duration) (Match, error) {
	s.node.locked(func() { s.beforePress.wanted++ })
	defer s.node.locked(func() { s.beforePress.wanted-- })
	targets, done, err := s.watch(ctx, l)
	if err != nil {
		return Match{}, err
	}
	defer done()
	c := s.node.startClock(timeout)
	match, index, err := s.first(ctx, c, targets, true)
	if index < 0 && err == nil {
		err = s.missed(ctx, targets[0], "did not newly appear "+c.String())
	}
	return match, err
}

// first waits for any of targets; if none comes, the index is -1.
func (s *Screen) first(ctx context.Context, c *clock, targets []*target, onlyNew bool) (match Match, index int, err error) {
	// A handler's press must not make what the script caused look old.
	press := s.node.lastPress
	ok, err := s.look(ctx, c, targets, func(r rule) bool {
		if onlyNew && press.IsZero() {
			r.since = later(r.since, r.asked)
		} else if onlyNew {
			r.since = later(r.since, press)
		}
		matches := make([][]Match, len(targets))
		for i, t := range targets {
			matches[i] = s.counted(t, s.view(t), r)
		}
		if index = best(matches); index >= 0 {
			match = matches[index][0]
		}
		return index >= 0
	})
	if !ok || err != nil {
		s.node.reached(now())
		return Match{}, -1, err
	}
	s.found(match)
	s.node.reached(match.At)
	return match, index, nil
}

// WaitGone waits until l has really gone, and returns the first frame without it.
func (s *Screen) WaitGone(ctx context.Context, l locate.Locator, timeout time.Duration) (Instant, error) {
	t, done, err := s.watchOne(ctx, l)
	if err != nil {
		return Instant{}, err
	}
	defer done()
	c := s.node.startClock(timeout)
	for {
		var went Instant
		ok, err := s.look(ctx, c, []*target{t}, func(r rule) bool {
			went = s.emptied(t)
			return s.view(t).gone() && !s.judged(t).Before(r.settled)
		})
		if err != nil {
			return Instant{}, err
		}
		if !ok {
			failure, places := s.undecided(t, "did not go "+c.String())
			failure.Marks = append(failure.Marks, places...)
			return Instant{}, s.node.fail(failure)
		}
		if moved, err := s.uncover(ctx, t); err != nil || !moved {
			s.node.reached(went)
			return went, err
		}
	}
}

// counted lists the places in a view of t that answer under r.
func (s *Screen) counted(t *target, v view, r rule) []Match {
	var matches []Match
	for _, a := range v.seen {
		if r.counts(a, s.judged(t)) && s.steady(a, r, s.judged(t)) {
			matches = append(matches, a.match(t.Locator))
		}
	}
	return matches
}

func (s *Screen) found(match Match) { s.node.report(match.event(EventMatch, match.Locator.String())) }

func (m Match) event(kind EventKind, text string) Event {
	return Event{Kind: kind, Text: text, Match: m.Match, Pattern: m.Locator.Pattern()}
}
