package kernel

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/patterns"
)

// search runs a finder beside the frame path, again whenever its area changes.
type search struct {
	screen *Screen
	track  *track
	target Target
	stop   func()
	kick   chan struct{}
	// places is the latest result; it still holds unless the search is busy or dirty.
	places      []patterns.Match
	doubts      []patterns.Doubt
	busy, dirty bool
	// dirtySince is the first change that the finder has not seen.
	dirtySince time.Time
}

func (s *Screen) startSearch(t *track, target Target) *search {
	r := &search{screen: s, track: t, target: target, kick: make(chan struct{}, 1), dirty: true}
	ctx, cancel := context.WithCancel(s.node.life)
	deafen := s.movement.listen(func(spot stir) {
		if !r.dirty && spot.moves(target.source.area) {
			r.dirty, r.dirtySince = true, spot.at.Time
		}
	})
	r.stop = func() { cancel(); deafen() }
	s.node.workers.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-r.kick:
			}
			if err := r.once(ctx); err != nil && ctx.Err() == nil {
				s.node.end(status.Broken.Mark(err))
			}
		}
	})
	return r
}

// frameArrived starts the finder, or carries its last result over to an unchanged picture.
func (r *search) frameArrived() {
	s := r.screen
	switch {
	case r.busy:
	case r.dirty || !r.track.sighted:
		r.busy = true
		r.kick <- struct{}{}
	default:
		r.track.frame = s.frames
		s.prompts.need(r.track.observe(r.places, s.stamp(), func(patterns.Match) time.Time { return s.current.Captured }))
	}
}

func (r *search) once(ctx context.Context) error {
	s, n := r.screen, r.screen.node
	var began, pictureSince time.Time
	var known int
	n.locked(func() {
		pictureSince, known = s.pictureSince, len(r.track.seen)
		began, r.dirty = later(pictureSince, r.dirtySince), false
	})
	picture, err := s.pixels(ctx)
	if err != nil {
		return err
	}
	var places []patterns.Match
	var doubts []patterns.Doubt
	if picture != nil {
		if places, err = r.find(patterns.WithDoubts(ctx, &doubts), picture); err != nil {
			return err
		}
	}
	if len(places) > known {
		if began, err = r.date(ctx, began, len(places)); err != nil {
			return err
		}
	}
	n.locked(func() {
		r.busy = false
		if ctx.Err() != nil {
			return
		}
		if picture != nil && s.pictureSince.Equal(pictureSince) {
			r.places, r.doubts = places, doubts
			s.prompts.need(r.track.observe(places, Instant{picture.Captured, picture.Doubt}, func(patterns.Match) time.Time { return began }))
			n.changed()
		}
		if s.current.Signal && (r.dirty || !r.track.sighted || s.current.Captured.After(r.track.judged.Time)) {
			r.frameArrived()
			n.changed()
		}
	})
	return nil
}

// doubts are the places that target's finder could not decide on.
func (s *Screen) doubts(target Target) []patterns.Doubt {
	t := s.tracks[target.source]
	if t.search == nil || !t.sighted {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.search.doubts), func(d patterns.Doubt) bool {
		return target.narrow != nil && len(target.narrow(s, []*appearance{{Match: patterns.Match{Rect: d.Rect}}})) == 0
	})
}

// date searches the pictures from before the last power operation and press,
// where it matters, for proof that some of count places began after them.
func (r *search) date(ctx context.Context, began time.Time, count int) (time.Time, error) {
	s := r.screen
	for _, m := range []*memory{&s.beforePower, &s.beforePress} {
		var before *frame.Frame
		var at time.Time
		s.node.locked(func() {
			if m.dates(began) && (m == &s.beforePower || m.wanted > 0 || !s.node.countsFrom().IsZero()) {
				before, at = m.picture.Clone(), m.at
			}
		})
		if before == nil {
			continue
		}
		places, err := r.find(ctx, before)
		if err != nil {
			return began, err
		}
		if len(places) < count {
			began = at
		}
	}
	return began, nil
}

func (r *search) find(ctx context.Context, f *frame.Frame) ([]patterns.Match, error) {
	picture := f.Picture
	if area := r.target.source.area; !area.Empty() {
		if !area.Overlaps(picture.Rect) {
			return nil, nil
		}
		picture = picture.SubImage(area).(*image.YCbCr)
	}
	return r.target.finder.Find(ctx, picture)
}
