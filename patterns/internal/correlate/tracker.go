package correlate

import (
	"cmp"
	"image"
	"slices"
)

// Hit is a position at which a template was confirmed.
type Hit struct {
	At image.Point
	// Error is the worst spot's, in levels.
	Error float32
	// distance ranks neighbouring hits.
	distance float32
	beaten   bool
}

// Tracker follows one template through the pictures of one Screen. It must be
// updated after each Show that changed anything, or else reset.
type Tracker struct {
	Template *Template
	// hits are in reading order, and may overlap.
	hits, places   []Hit
	known, crowded bool
	// sifted is set while a Batch has its survivors for the next Update.
	sifted *job
}

// Reset forgets what was found, so that the next Update searches the whole screen.
func (k *Tracker) Reset() { k.hits, k.places, k.known = k.hits[:0], k.places[:0], false }

// Places lists the best hit of each group that overlap, in reading order.
func (k *Tracker) Places() []Hit { return k.places }

// Nearest returns the hit closest to a point, if there is one within slack each way.
func (k *Tracker) Nearest(to image.Point, slack int) (nearest Hit, ok bool) {
	first, _ := slices.BinarySearchFunc(k.hits, to.Y-slack, func(h Hit, y int) int { return h.At.Y - y })
	least := slack + 1
	for _, hit := range k.hits[first:] {
		off := hit.At.Sub(to)
		if off.Y > slack {
			break
		}
		if distance := max(off.X, -off.X, off.Y, -off.Y); distance < least {
			nearest, least = hit, distance
		}
	}
	return nearest, least <= slack
}

// Update searches where the screen changed.
func (k *Tracker) Update(s *Searcher, screen *Screen) {
	t := k.Template
	if k.known && !screen.Changed() {
		return
	}
	if incremental := k.incremental(); incremental || k.sifted != nil {
		s.begin(screen, t, k.hits[:0])
		if incremental {
			s.confine()
			s.hits = slices.DeleteFunc(k.hits, func(h Hit) bool { return !h.At.In(screen.positions(t)) || s.zone.has(screen.tileOf(h.At)) })
		}
		k.scan(s)
		k.hits = s.hits
		// What a crowded search finds depends on where it started.
		if !s.crowded {
			k.settle(s)
			return
		}
	}
	s.begin(screen, t, k.hits[:0])
	s.scanZone()
	k.settle(s)
}

// incremental reports whether the next Update may search only around what changed.
// The search for a sliding template looks further afield than it covers.
func (k *Tracker) incremental() bool { return k.known && !k.crowded && !k.Template.probes.slides }

func (k *Tracker) scan(s *Searcher) {
	if k.sifted == nil {
		s.scanZone()
		return
	}
	s.scanSurvivors(k.sifted.survivors)
	k.sifted = nil
}

// Adopt replaces the hits with those among some candidates. The template's
// probes must be in luma, and the screen need not have been told of it.
func (k *Tracker) Adopt(s *Searcher, screen *Screen, candidates []image.Point) {
	s.begin(screen, k.Template, k.hits[:0])
	s.scanPoints(candidates)
	k.settle(s)
}

// settle takes the searcher's hits, and lets each, best first, beat those that overlap it by more than half each way.
func (k *Tracker) settle(s *Searcher) {
	hits := s.hits
	k.hits, k.crowded, k.known, k.places, s.hits = hits, s.crowded, true, k.places[:0], nil
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(a.At.Y-b.At.Y, a.At.X-b.At.X) })
	s.order = resized(s.order, len(hits))
	for i := range hits {
		s.order[i], hits[i].beaten = int32(i), false
	}
	slices.SortFunc(s.order, func(a, b int32) int { return cmp.Or(cmp.Compare(hits[a].distance, hits[b].distance), int(a-b)) })
	size := k.Template.size
	for _, best := range s.order {
		for step := -1; step <= 1 && !hits[best].beaten; step += 2 {
			for i := int(best) + step; i >= 0 && i < len(hits) && 2*step*(hits[i].At.Y-hits[best].At.Y) < size.Y; i += step {
				if off := hits[i].At.X - hits[best].At.X; 2*max(off, -off) < size.X {
					hits[i].beaten = true
				}
			}
		}
	}
	for _, hit := range hits {
		if !hit.beaten {
			k.places = append(k.places, hit)
		}
	}
}
