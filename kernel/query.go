package kernel

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/patterns"
)

// Find returns where target is now, the first place if there are several, or nil.
func (s *Screen) Find(ctx context.Context, target Target) (*Match, error) {
	matches, err := s.find(ctx, target, false)
	if len(matches) == 0 {
		return nil, err
	}
	s.found(matches[0])
	return &matches[0], nil
}

// FindAll returns every place where target is now, in reading order.
func (s *Screen) FindAll(ctx context.Context, target Target) ([]Match, error) {
	return s.find(ctx, target, true)
}

func (s *Screen) find(ctx context.Context, target Target, all bool) ([]Match, error) {
	done, err := s.watch(ctx, target)
	if err != nil {
		return nil, err
	}
	defer done()
	for {
		var matches []Match
		c := s.node.startClock(Default)
		ok, err := s.look(ctx, c, []Target{target}, func(r rule) bool {
			matches = s.counted(target, r)
			return len(matches) > 0 && !all || s.certain(target, r)
		})
		if err != nil {
			return nil, err
		}
		if !ok {
			return nil, s.missed(target, "could not be judged "+c.String())
		}
		s.node.reached(now())
		if len(matches) > 0 && !all {
			return matches, nil
		}
		if moved, err := s.uncover(ctx); err != nil || !moved {
			return matches, err
		}
	}
}

// Has waits up to timeout for target, and reports whether it came. A timeout of zero asks about now.
func (s *Screen) Has(ctx context.Context, target Target, timeout time.Duration) (bool, error) {
	if timeout != 0 {
		if _, index, err := s.first(ctx, []Target{target}, timeout, false, func(*clock) error { return nil }); index >= 0 || err != nil {
			return err == nil, err
		}
	}
	match, err := s.Find(ctx, target)
	return match != nil, err
}

// Wait waits for target.
func (s *Screen) Wait(ctx context.Context, target Target, timeout time.Duration) (Match, error) {
	match, _, err := s.WaitAny(ctx, []Target{target}, timeout)
	return match, err
}

// WaitAny waits for one of targets, and returns its index too.
func (s *Screen) WaitAny(ctx context.Context, targets []Target, timeout time.Duration) (Match, int, error) {
	if len(targets) == 0 {
		return Match{}, -1, wrong("WaitAny needs at least one pattern")
	}
	return s.first(ctx, targets, timeout, false, func(c *clock) error {
		complaint := "did not appear " + c.String()
		for _, other := range targets[1:] {
			complaint += fmt.Sprintf(", nor did %v", other)
		}
		return s.missed(targets[0], complaint)
	})
}

// WaitNew waits for an appearance of target that began after the last press.
func (s *Screen) WaitNew(ctx context.Context, target Target, timeout time.Duration) (Match, error) {
	match, _, err := s.first(ctx, []Target{target}, timeout, true, func(c *clock) error {
		return s.missed(target, "did not newly appear "+c.String())
	})
	return match, err
}

// first waits for any of targets; if none comes, the index is -1 and the error is that of none.
func (s *Screen) first(ctx context.Context, targets []Target, timeout time.Duration, onlyNew bool, none func(*clock) error) (Match, int, error) {
	if onlyNew {
		s.node.locked(func() { s.beforePress.wanted++ })
		defer s.node.locked(func() { s.beforePress.wanted-- })
	}
	done, err := s.watch(ctx, targets...)
	if err != nil {
		return Match{}, -1, err
	}
	defer done()
	var match Match
	index := -1
	// A handler's press must not make what the script caused look old.
	press, c := s.node.lastPress, s.node.startClock(timeout)
	ok, err := s.look(ctx, c, targets, func(r rule) bool {
		if onlyNew && press.IsZero() {
			r.since = later(r.since, r.asked)
		} else if onlyNew {
			r.since = later(r.since, press)
		}
		index = slices.IndexFunc(targets, func(target Target) bool {
			matches := s.counted(target, r)
			if len(matches) > 0 {
				match = matches[0]
			}
			return len(matches) > 0
		})
		return index >= 0
	})
	if err != nil {
		return Match{}, -1, err
	}
	if !ok {
		s.node.reached(now())
		return Match{}, -1, none(c)
	}
	s.found(match)
	s.node.reached(match.At)
	return match, index, nil
}

// WaitGone waits until target has really gone, and returns the first frame without it.
func (s *Screen) WaitGone(ctx context.Context, target Target, timeout time.Duration) (Instant, error) {
	done, err := s.watch(ctx, target)
	if err != nil {
		return Instant{}, err
	}
	defer done()
	c := s.node.startClock(timeout)
	for {
		var went Instant
		var places []image.Rectangle
		ok, err := s.look(ctx, c, []Target{target}, func(r rule) bool {
			went, places = s.emptied(target), rectangles(s.places(target))
			return len(places) == 0 && s.certain(target, r) && len(s.doubts(target)) == 0
		})
		if err != nil {
			return Instant{}, err
		}
		if !ok {
			failure := Failure{Message: fmt.Sprintf("%v did not go %v%s", target, c, s.signalNote()), Marks: places}
			s.node.locked(func() { failure.addDoubts(s.doubts(target)) })
			return Instant{}, s.node.fail(failure)
		}
		if moved, err := s.uncover(ctx); err != nil || !moved {
			s.node.reached(went)
			return went, err
		}
	}
}

// counted lists the places of target that answer under r.
func (s *Screen) counted(target Target, r rule) []Match {
	var matches []Match
	for _, a := range s.places(target) {
		if r.counts(a, s.judged(target)) {
			matches = append(matches, a.match(target))
		}
	}
	return matches
}

// certain reports whether what is not among target's places is really not there.
func (s *Screen) certain(target Target, r rule) bool {
	flickering := slices.ContainsFunc(s.places(target), func(a *appearance) bool { return a.missing > 0 })
	unread := slices.ContainsFunc(s.doubts(target), func(d patterns.Doubt) bool { return !d.Known })
	return s.sees(target) && !flickering && !unread && !s.judged(target).Before(r.settled)
}

func (s *Screen) found(match Match) {
	s.node.report(match.event(EventMatch, match.Target.name))
}

// missed is the failure of a wait for target, with the likely reason.
func (s *Screen) missed(target Target, complaint string) error {
	failure := Failure{Message: fmt.Sprintf("%v %s%s", target, complaint, s.signalNote()), Missed: target.source.picture}
	s.node.locked(func() {
		t := s.tracks[target.source]
		if doubts := s.doubts(target); len(t.seen) == 0 || len(doubts) > 0 {
			failure.addDoubts(doubts)
			return
		}
		failure.Missed, failure.Marks = nil, rectangles(t.seen)
		if target.narrow != nil {
			failure.Message += "; without the narrowing it is at " + listPlaces(failure.Marks)
		} else {
			failure.Message += "; it is at " + listPlaces(failure.Marks) + ", but was there before the press, power operation or instant that it had to follow"
		}
	})
	return s.node.fail(failure)
}

func (s *Screen) signalNote() string {
	s.node.mu.Lock()
	defer s.node.mu.Unlock()
	switch {
	case !s.current.Signal:
		return ": there is no video signal"
	case s.suspect():
		return ": " + errSuspect.Error()
	}
	return ""
}

var errSuspect = errors.New("this plain picture may be the grabber's own, with no video signal; pull the video cable and run loot doctor --no-signal --write, or add ?nosignal=none to a stream that has no dongle")

func rectangles(places []*appearance) []image.Rectangle {
	var all []image.Rectangle
	for _, a := range places {
		all = append(all, a.Rect)
	}
	return all
}

func listPlaces(places []image.Rectangle) string {
	const most = 8
	var words []string
	for _, r := range places[:min(len(places), most)] {
		words = append(words, r.Min.String())
	}
	if len(places) > most {
		words = append(words, fmt.Sprintf("and %d more", len(places)-most))
	}
	return strings.Join(words, " ")
}
