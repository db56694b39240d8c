package kernel

import (
	"context"
	"slices"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/likeness"
)

// reading is one picture on its way to the tracks that need a scene.
type reading struct {
	// on is nil if the pixels have to be fetched.
	on        *scene.Scene
	at        Instant
	mode      int
	modeSince time.Time
	tracks    []*track
	// began has, for each track, a moment that its new places do not predate.
	began []time.Time
	// copying is how long it took to keep the picture.
	copying time.Duration
}

// read is the goroutine that does what the reader decides.
func (s *Screen) read(ctx context.Context) {
	n := s.node
	defer n.recoverAs("reading the screen")
	for ctx.Err() == nil {
		var job *reading
		n.locked(func() { job = s.reader.next() })
		if job == nil {
			select {
			case <-ctx.Done():
			case <-s.reader.kick:
			}
		} else if err := s.readOne(ctx, job); err != nil {
			n.end(status.Broken.Mark(err))
		}
	}
}

func (s *Screen) readOne(ctx context.Context, job *reading) (err error) {
	n, started, fetched := s.node, time.Now(), job.on == nil
	if fetched {
		if job.on, job.at, err = s.fetchScene(ctx); err != nil {
			return err
		}
	}
	var answers []locate.Answer
	earlier := make([][]earlierAnswer, len(job.tracks))
	if job.on != nil {
		locators := make([]locate.Locator, len(job.tracks))
		for i, t := range job.tracks {
			locators[i] = t.locator
		}
		answers, err = n.options.Find(ctx, job.on, locators...)
		for i := 0; i < len(answers) && err == nil; i++ {
			if len(answers[i].With(locate.There)) > 0 {
				earlier[i], err = s.lookBack(ctx, job, i)
			}
		}
	}
	if err != nil {
		return err
	}
	n.locked(func() {
		s.reader.spent(job.copying + time.Since(started))
		for i, t := range job.tracks {
			t.readings--
			if job.on == nil || fetched && job.mode != s.modes {
				t.stale = true // the pixels that came are not those that were asked for
				s.reader.restless = s.reader.unread
				continue
			}
			t.enterMode(job.mode, Instant{Time: job.modeSince})
			s.prompts.need(t.answer(answers[i], job.at, job.began[i], earlier[i]))
			t.frame = 0
			if job.at.Time.Equal(s.current.Captured) && job.mode == s.modes && !t.stale {
				t.frame = s.frames
			}
		}
		// What this picture showed must be judged before later frames overtake it.
		n.changed()
		s.observe()
		n.changed()
	})
	return nil
}

// fetchScene asks a link without pixels for its picture. The scene is nil without a signal.
func (s *Screen) fetchScene(ctx context.Context) (on *scene.Scene, at Instant, err error) {
	r, changes := &s.reader, 0
	s.node.locked(func() {
		changes = r.changes
		if r.current {
			on, at = r.latest, s.stamp()
		}
	})
	if on != nil {
		return on, at, nil
	}
	picture, err := s.pixels(ctx)
	if picture == nil {
		return nil, at, err
	}
	s.node.locked(func() {
		on = scene.New(picture.Picture, r.latest)
		// A snapshot may be ahead of the frames, but then the next of those has a change.
		r.latest, r.current = on, changes == r.changes
	})
	return on, Instant{picture.Captured, picture.Doubt}, nil
}

// earlierAnswer is a locator's answer on a picture from just before or after a press or power operation.
type earlierAnswer struct {
	locate.Answer
	// event is when that was.
	event time.Time
}

// lacks reports whether one of count places that show now was surely not among these.
func (e earlierAnswer) lacks(place patterns.Match, count int) bool {
	return len(e.Places) < count && !slices.ContainsFunc(e.Places, func(p locate.Place) bool { return p.Rect.Overlaps(place.Rect) })
}

// lookBack answers a track's locator on the remembered pictures that could show that its places are new.
func (s *Screen) lookBack(ctx context.Context, job *reading, i int) (earlier []earlierAnswer, err error) {
	t := job.tracks[i]
	var scenes []*scene.Scene
	s.node.locked(func() {
		oldest := job.began[i]
		for _, a := range t.seen {
			if a.began.Before(oldest) {
				oldest = a.began
			}
		}
		for _, m := range []*memory{&s.beforePower, &s.beforePress} {
			if m.dates(later(oldest, job.modeSince)) && (m == &s.beforePower || m.wanted > 0 || t.standsFor != nil || !s.node.countsFrom().IsZero()) {
				for _, still := range m.stills(job.at.Time) {
					scenes, earlier = append(scenes, still.scene(job.on)), append(earlier, earlierAnswer{event: m.at})
				}
			}
		}
	})
	for i, on := range scenes {
		answers, err := s.node.options.Find(ctx, on, t.locator)
		if err != nil {
			return nil, err
		}
		earlier[i].Answer = answers[0]
	}
	return earlier, nil
}

// answer is observe for a track that needs a scene.
func (t *track) answer(answer locate.Answer, at Instant, began time.Time, earlier []earlierAnswer) (recheck time.Time) {
	t.sure, t.perhaps, t.refused, t.unseen = nil, answer.With(locate.Perhaps), answer.With(locate.Refused), answer.Unseen
	for _, p := range answer.With(locate.There) {
		if p.Alike {
			p.Engine = likeness.Engine
		}
		t.sure = append(t.sure, p.Match)
	}
	recheck = t.observe(t.sure, at, func(patterns.Match) time.Time { return began })
	for _, a := range t.seen {
		for _, e := range earlier {
			if a.showing() && e.lacks(a.Match, len(t.sure)) {
				a.began = later(a.began, e.event)
			}
		}
	}
	return recheck
}
