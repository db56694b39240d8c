package kernel

import (
	"context"
	"errors"
	"time"

	"github.com/lootrig/lootrig/locate"
)

// slowestSearch bounds the reading of a whole screen on a loaded host.
const slowestSearch = 2 * time.Minute

var errEndlessSearch = errors.New("the search of a frame never ended")

// rule says which picture counts for one question.
type rule struct {
	// asked is when the question was put; no older frame answers it.
	asked time.Time
	// settled is when the video has caught up with the last input.
	settled time.Time
	// input is that moment too, even if it is before asked.
	input time.Time
	// press is the last press: what began after it need not wait for settled.
	press time.Time
	// since is a power operation or, for WaitNew, the press: nothing older counts.
	since time.Time
	// from is the same for a Within, on a clock that may be another's.
	from time.Time
}

func (s *Screen) rule(asked time.Time) rule {
	n := s.node
	r := rule{asked: asked, settled: asked, press: n.lastPress, since: n.lastPower}
	if !n.lastInput.IsZero() {
		r.input = n.lastInput.Add(n.lag())
		r.settled = later(asked, r.input)
	}
	return r
}

// mayCount reports whether a is showing and is not left over from earlier.
func (r rule) mayCount(a *appearance) bool {
	return a.showing() && !a.began.Before(r.since) && (r.from.IsZero() || !a.began.Add(-a.first.Doubt).Before(r.from))
}

// counts reports whether a answers the question, in a frame captured at judged.
func (r rule) counts(a *appearance, judged time.Time) bool {
	if !r.mayCount(a) {
		return false
	}
	if a.began.After(r.asked) {
		return !a.began.Before(r.press) || !judged.Before(r.settled)
	}
	if !a.began.Before(r.press) {
		return !judged.Before(r.asked)
	}
	return !judged.Before(r.settled)
}

// look waits until there is a picture and answers holds. When the clock runs
// out it still judges a frame from that moment, so that a late frame or a
// stalled link is not blamed on the machine. answers runs with the node locked.
func (s *Screen) look(ctx context.Context, c *clock, targets []*target, answers func(rule) bool) (bool, error) {
	check := s.question(answers)
	ok, err := s.node.await(ctx, c, check)
	if !ok && err == nil {
		err = s.catchUp(ctx, targets, func() bool { ok = check(); return ok })
	}
	s.node.report(Event{Kind: EventLook})
	return ok, err
}

// question turns answers into a condition to wait for, asked now.
func (s *Screen) question(answers func(rule) bool) func() bool {
	asked := time.Now()
	return func() bool {
		r := s.rule(asked)
		r.from = s.node.countsFrom()
		s.prompts.need(r.asked)
		s.prompts.need(r.settled)
		return s.current.Signal && answers(r)
	}
}

// catchUp waits until targets have been judged on a frame that shows the
// result of all input so far, or until enough holds.
func (s *Screen) catchUp(ctx context.Context, targets []*target, enough func() bool) error {
	var settled time.Time
	s.node.locked(func() { settled = s.rule(time.Now()).settled })
	ok, err := s.node.await(ctx, fixedClock(slowestSearch), func() bool {
		s.prompts.need(settled)
		return enough() || !s.judged(targets...).Before(settled)
	})
	if err == nil && !ok {
		return s.node.breakRig("video", errEndlessSearch)
	}
	return err
}

// watch begins a screen operation, and tracks locators until done is called.
func (s *Screen) watch(ctx context.Context, locators ...locate.Locator) (targets []*target, done func(), err error) {
	if err := s.node.begin(ctx, s.node.devices.Video != nil, "video"); err != nil {
		return nil, nil, err
	}
	s.node.locked(func() {
		for _, l := range locators {
			targets = append(targets, s.hold(l, false))
		}
	})
	return targets, func() {
		s.node.locked(func() {
			for _, t := range targets {
				s.release(t)
			}
		})
	}, nil
}

func (s *Screen) watchOne(ctx context.Context, l locate.Locator) (t *target, done func(), err error) {
	targets, done, err := s.watch(ctx, l)
	if err != nil {
		return nil, nil, err
	}
	return targets[0], done, nil
}
