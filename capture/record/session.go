package record

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
)

// session is a finished recording, being worked into a script.
type session struct {
	Options
	ctx   context.Context
	film  *film
	trail trail
	// inputs has the moment of each report but those that only move the pointer.
	inputs   []time.Time
	painted  bool
	masked   []masked
	gestures []*gesture
	// views are the latest few, as each step looks at those of its neighbours.
	views []view
	// read has the captions of the latest views.
	read   map[*cut.Screen][]caption
	latest *cut.Screen
	// sighted has the places of the words that showed before each step so far.
	sighted map[string][]image.Point

	library *cut.Library
	folder  folder
	script
}

type view struct {
	at time.Time
	*cut.Screen
}

// view is the screen at a moment, with its pointer, carets and secrets masked. It is nil without a signal.
func (s *session) view(at time.Time) *cut.Screen {
	if i := slices.IndexFunc(s.views, func(v view) bool { return v.at.Equal(at) }); i >= 0 {
		return s.views[i].Screen
	}
	var screen *cut.Screen
	masks, edition := append(s.carets(at), s.pointerMasks(at)...), s.film.edition(at)
	if i := slices.IndexFunc(s.views, func(v view) bool { return s.film.edition(v.at) == edition }); i >= 0 {
		screen = s.views[i].Under(masks...)
	} else if picture := s.film.picture(at); picture != nil {
		screen = cut.ReadAfter(s.latest, picture, masks...)
		s.latest = screen
	} else {
		return nil
	}
	s.hideSecrets(screen, at)
	const kept = 8
	if len(s.views) > kept {
		delete(s.read, s.views[0].Screen)
	}
	s.views = append(s.views[max(len(s.views)-kept, 0):], view{at, screen})
	return screen
}

// carets lists where a caret may be at a moment: the bars that came or went by themselves around then.
func (s *session) carets(at time.Time) (bars []image.Rectangle) {
	const blink = 1300 * time.Millisecond
	for _, c := range s.film.between(at.Add(-blink), at.Add(blink)) {
		if bar := c.Inset(-1); c.bar && !slices.ContainsFunc(bars, bar.In) && s.sinceInput(c.at) > s.reaction() {
			bars = append(bars, bar)
		}
	}
	return bars
}

// sinceInput is how long the keys and buttons had been left alone at a moment.
func (s *session) sinceInput(at time.Time) time.Duration {
	if i := latest(len(s.inputs), at, func(i int) time.Time { return s.inputs[i] }); i >= 0 {
		return at.Sub(s.inputs[i])
	}
	return time.Hour
}

// ticks reports whether an area keeps changing by itself around a moment, as a clock or a counter does.
func (s *session) ticks(area image.Rectangle, at time.Time) bool {
	const around, unprompted, least = 10 * time.Second, 500 * time.Millisecond, 3
	count, last := 0, change{}
	for _, c := range s.film.between(at.Add(-around), at.Add(around)) {
		if !c.mayTick() || !c.Overlaps(area) || c.at.Equal(last.at) {
			continue
		}
		idle := s.sinceInput(c.at)
		if idle <= unprompted || s.hovered(c.Rectangle, c.at) {
			continue
		}
		// A caret moves only after input, and a progress bar grows without any.
		if !c.bar || !c.Overlaps(last.Rectangle) && idle > c.at.Sub(last.at) {
			count++
		}
		if last = c; count == least {
			return true
		}
	}
	return false
}

func (c change) mayTick() bool { return c.Dx() <= 64 && c.Dy() <= 48 }
