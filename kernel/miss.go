package kernel

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/likeness"
)

// explained is a failure with what kept the screen from answering, and the places that do not count.
func explained(message, unseen string, others []locate.Place) Failure {
	failure := Failure{Message: message, Undecided: unseen != "" && unseen != noSignal}
	if unseen != "" {
		failure.Message += ": " + unseen
	}
	for i, place := range others {
		failure.Marks = append(failure.Marks, place.Rect)
		failure.Undecided = failure.Undecided || place.Verdict == locate.Perhaps
		if i == 0 {
			failure.Message += "; " + place.Explain()
		}
	}
	return failure
}

// undecided is a failure that says what is in doubt about t now. It returns the sure places too.
func (s *Screen) undecided(t *target, complaint string) (failure Failure, sure []image.Rectangle) {
	s.node.locked(func() {
		v, interrupted := s.view(t), s.watchdog.outageEnded.After(t.since)
		if interrupted {
			complaint += " (some of that time went unseen, as the video was interrupted)"
		}
		failure, sure = explained(fmt.Sprintf("%v %s", t, complaint), v.unseen, slices.Concat(v.perhaps, v.refused)), rectangles(v.seen)
		failure.Undecided = failure.Undecided || interrupted
	})
	return failure, sure
}

// missed is the failure of a wait for t or others, with the likely reason.
func (s *Screen) missed(ctx context.Context, t *target, complaint string, others ...*target) error {
	failure, sure := s.undecided(t, complaint)
	var wider []image.Rectangle
	var on *scene.Scene
	var alike bool
	s.node.locked(func() {
		wider, alike = rectangles(t.own.seen), slices.ContainsFunc(s.view(t).seen, func(a *appearance) bool { return a.Engine == likeness.Engine })
		if t.own.picture == nil && t.own.sighted && !t.own.stale && t.own.readings == 0 {
			on = s.reader.latest
		}
	})
	if on != nil && t.Unnarrowed() != t.Locator {
		answers, _ := s.node.options.Find(ctx, on, t.Unnarrowed()) // it only adds to a message
		for _, answer := range answers {
			for _, place := range answer.With(locate.There) {
				wider = append(wider, place.Rect)
			}
		}
	}
	switch {
	case len(failure.Marks) > 0:
	case alike:
		failure.Marks = sure
		failure.Message += "; its like is at " + listPlaces(sure) + ", but is not new, has not settled, or is as like another of the patterns"
	case len(sure) > 0:
		failure.Marks = sure
		failure.Message += "; it is at " + listPlaces(sure) + ", but was there before the press, power operation or instant that it had to follow"
	case len(wider) > 0:
		failure.Marks = wider
		failure.Message += "; without the narrowing it is at " + listPlaces(wider)
	case on != nil:
		s.addLikeliest(ctx, &failure, t.Locator, on)
	}
	return s.node.fail(failure, append([]*target{t}, others...)...)
}

// lacking lists the pictures of some targets that a frame lacks.
func (s *Screen) lacking(f *frame.Frame, wanted []*target) (lacks []locate.Lack) {
	var on *scene.Scene
	locators := make([]locate.Locator, len(wanted))
	s.node.locked(func() {
		on = scene.New(f.Picture, s.reader.latest)
		for i, t := range wanted {
			locators[i] = t.OrAlike(s.mayBeAlike)
		}
	})
	for _, l := range locators {
		lacks = append(lacks, l.Lacking(s.node.life, on)...)
	}
	return lacks
}

// addLikeliest says what was read where the words are most likely to be, unless that may be a secret.
func (s *Screen) addLikeliest(ctx context.Context, failure *Failure, l locate.Locator, on *scene.Scene) {
	if line, found := l.Likeliest(ctx, on); found && !s.mask.Covers(line.Rect()) && !s.censor.Shows(line.String()) {
		failure.Marks = append(failure.Marks, line.Rect())
		failure.Message += fmt.Sprintf("; the likeliest place, at %v, reads %q", line.Rect().Min, line)
	}
}

// blindNote completes a message with why the screen proves nothing about a region, if it does not.
func (s *Screen) blindNote(region image.Rectangle) (note string) {
	s.node.locked(func() { note = explained("", s.blindness(region), nil).Message })
	return note
}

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
