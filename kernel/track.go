package kernel

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
)

// goneAfter is how long, over at least two frames, a pattern must stay
// away to have really gone; one noisy frame is not enough.
const goneAfter = 100 * time.Millisecond

// appearance is one stay of a pattern on the screen, through moves and flickers.
type appearance struct {
	patterns.Match
	// first is the first frame that showed it.
	first Instant
	// began is a moment that it is known not to predate.
	began time.Time
	moved time.Time
	// missing counts the latest frames that lacked it, from the frame at went.
	missing int
	went    Instant
	gone    bool
	// handled means that an Appear handler has run for it.
	handled bool
	paired  bool
}

func (a *appearance) showing() bool { return a.missing == 0 }

func (a *appearance) cameOrWent(at Instant) bool { return a.first == at || a.missing == 1 }

func (a *appearance) match(l locate.Locator) Match {
	return Match{Match: a.Match, At: a.first, Locator: l, seen: a}
}

// succeededBy reports whether place is the next pop-up of a pile, shown as soon as
// this one closed: a handler has answered it, and from rest it would
// have had to jump further than a slide begins with.
func (a *appearance) succeededBy(place patterns.Match, at Instant) bool {
	const longestFirstStep = 40
	step := place.Rect.Min.Sub(a.Rect.Min)
	return a.handled && step.X*step.X+step.Y*step.Y > longestFirstStep*longestFirstStep && (a.moved.Equal(a.first.Time) || at.Time.Sub(a.moved) >= restTime)
}

// track follows one picture, or one locator that needs a scene, through the frames.
type track struct {
	locator locate.Locator
	// picture is nil if it needs a scene.
	picture     *patterns.Pattern
	hasLikeness bool
	// view is in reading order, and is of that mode of the screen.
	view
	mode int
	// judged is the frame that seen describes; sighted says that it had a picture.
	judged  Instant
	sighted bool
	frame   int
	// emptied is the first frame without the appearance that went last.
	emptied Instant
	// vacated is where an appearance last went missing.
	vacated image.Rectangle
	// users are waits and handlers; followed keeps it alive without any.
	users    int
	followed bool
	fresh    []patterns.Match

	// The rest is for scenes. sure holds until something changes within reach, which makes the track stale.
	sure       []patterns.Match
	reach      image.Rectangle
	stale      bool
	staleSince time.Time
	// readings counts the pictures that are on their way to it.
	readings int
	// standsFor has the pictures that it finds by likeness, if it is a target's alike. It reads nothing before notBefore.
	standsFor []*patterns.Pattern
	notBefore time.Time
}

// observe takes the places in one frame. began dates a place that is new.
// It returns when to look again to see whether a missing one has gone.
func (t *track) observe(places []patterns.Match, at Instant, began func(patterns.Match) time.Time) (recheck time.Time) {
	t.judged, t.sighted = at, true
	for _, a := range t.seen {
		a.paired = false
	}
	t.fresh = t.fresh[:0]
	for i, place := range places {
		if a := t.unpaired(i, func(a *appearance) bool { return locate.SamePlace(a.Rect, place.Rect) }); a != nil {
			a.Match, a.missing, a.paired = place, 0, true
		} else {
			t.fresh = append(t.fresh, place)
		}
	}
	for _, place := range t.fresh {
		// What leaves one place and turns up in another has moved, and is nothing new.
		a := t.unpaired(0, func(a *appearance) bool {
			return a.missing == 0 || a.Rect.Overlaps(place.Rect) || a.succeededBy(place, at)
		})
		if a != nil && a.succeededBy(place, at) {
			a.gone, a.paired, t.emptied, a = true, true, at, nil
		}
		if a == nil {
			a = &appearance{first: at, began: began(place)}
			t.seen = append(t.seen, a)
		}
		a.Match, a.missing, a.paired, a.moved = place, 0, true, at.Time
	}
	for _, a := range t.seen {
		if a.paired {
			continue
		}
		a.missing++
		if slices.ContainsFunc(t.perhaps, func(p locate.Place) bool { return p.Rect.Overlaps(a.Rect) }) {
			a.went = at // what is in doubt has not begun to go
			continue
		}
		if a.missing == 1 {
			a.went, t.vacated = at, a.Rect
		}
		if due := a.went.Time.Add(goneAfter); at.Time.Before(due) {
			recheck = sooner(recheck, due)
		} else {
			a.gone, t.emptied = true, a.went
		}
	}
	t.seen = slices.DeleteFunc(t.seen, func(a *appearance) bool { return a.gone })
	if len(t.fresh) > 0 {
		slices.SortStableFunc(t.seen, func(a, b *appearance) int { return locate.ReadingOrder(a.Rect, b.Rect) })
	}
	return recheck
}

// unpaired searches from hint on, since places mostly come in the same order as before.
func (t *track) unpaired(hint int, fits func(*appearance) bool) *appearance {
	for i := range t.seen {
		if a := t.seen[(hint+i)%len(t.seen)]; !a.paired && fits(a) {
			return a
		}
	}
	return nil
}

// enterMode forgets everything if the signal has dropped or the mode has changed.
func (t *track) enterMode(mode int, at Instant) {
	if t.mode == mode {
		return
	}
	for _, a := range t.seen {
		a.gone, t.emptied = true, at
	}
	t.mode, t.view, t.sighted, t.vacated = mode, view{}, false, image.Rectangle{}
}

func (t *track) dependsOn(area image.Rectangle) bool {
	return t.reach.Empty() || t.reach.Overlaps(area)
}
