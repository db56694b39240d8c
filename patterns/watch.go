package patterns

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/patterns/internal/correlate"
)

// watch is the state of one pattern in a software watcher.
type watch struct {
	pattern *Pattern
	looks   []watchedLook
	matches []Match
	known   bool
}

type watchedLook struct {
	*look
	// trackers has one for each part.
	trackers   []correlate.Tracker
	engine     string
	staged     bool
	candidates []image.Point
}

func newWatch(p *Pattern) *watch {
	w := &watch{pattern: p, looks: make([]watchedLook, len(p.looks()))}
	for variant, l := range p.looks() {
		trackers := make([]correlate.Tracker, len(l.parts))
		for i, part := range l.parts {
			trackers[i].Template = part.template
		}
		w.looks[variant] = watchedLook{look: l, trackers: trackers}
	}
	return w
}

// blank records that there is no picture.
func (w *watch) blank() {
	for _, l := range w.looks {
		for i := range l.trackers {
			l.trackers[i].Reset()
		}
	}
	w.matches, w.known = w.matches[:0], true
}

// join adds the parts that the processor scans for to a batch.
func (w *watch) join(batch *correlate.Batch, screen *correlate.Screen) {
	for variant := range w.looks {
		l := &w.looks[variant]
		for i := range l.trackers {
			if i > 0 || !l.staged {
				batch.Add(&l.trackers[i], screen)
			}
		}
	}
}

func (w *watch) update(searcher *correlate.Searcher, screen *correlate.Screen) {
	w.matches, w.known = w.matches[:0], true
	anyAtHome := false
	for variant := range w.looks {
		l := &w.looks[variant]
		l.update(searcher, screen)
		_, atHome := l.atHome()
		anyAtHome = anyAtHome || atHome
	}
	for variant := range w.looks {
		l, earlier := &w.looks[variant], len(w.matches)
		home, atHome := l.atHome()
		for _, hit := range l.trackers[0].Places() {
			if anyAtHome && l.options.Home != nil && (!atHome || hit.At != home) {
				continue
			}
			if match, ok := l.complete(hit); ok {
				match.Variant = variant
				w.add(match, earlier)
			}
		}
	}
	if len(w.looks) > 1 {
		slices.SortFunc(w.matches, readingOrder)
	}
}

func (l *watchedLook) update(searcher *correlate.Searcher, screen *correlate.Screen) {
	for i := range l.trackers {
		if i == 0 && l.staged {
			l.trackers[i].Adopt(searcher, screen, l.candidates)
		} else {
			l.trackers[i].Update(searcher, screen)
		}
	}
}

// atHome returns the place of the first part that is nearest to the look's Home, if a whole match is within the margin.
func (l *watchedLook) atHome() (nearest image.Point, ok bool) {
	home := l.options.Home
	if home == nil {
		return nearest, false
	}
	least := math.MaxInt
	for _, hit := range l.trackers[0].Places() {
		off := hit.At.Sub(l.parts[0].Rect.Min).Sub(home.At)
		distance := off.X*off.X + off.Y*off.Y
		if distance >= least || max(off.X, -off.X, off.Y, -off.Y) > home.Margin {
			continue
		}
		if _, whole := l.complete(hit); whole {
			nearest, least, ok = hit.At, distance, true
		}
	}
	return nearest, ok
}

// add lets a match compete with those of earlier variants that show the same thing.
func (w *watch) add(match Match, earlier int) {
	rival := slices.IndexFunc(w.matches[:earlier], func(m Match) bool { return samePlace(m.Rect, match.Rect) })
	if rival < 0 {
		w.matches = append(w.matches, match)
	} else if match.Score > w.matches[rival].Score {
		w.matches[rival] = match
	}
}

// complete looks for the other parts around a place of the first.
func (l *watchedLook) complete(first correlate.Hit) (Match, bool) {
	corner := first.At.Sub(l.parts[0].Rect.Min)
	match, worst := l.matchAt(corner), first.Error
	for i := 1; i < len(l.parts); i++ {
		part := l.parts[i]
		hit, ok := l.trackers[i].Nearest(corner.Add(part.Rect.Min), part.Slack)
		if !ok {
			return Match{}, false
		}
		if worst = max(worst, hit.Error); i == l.clicked {
			match.Click = hit.At.Sub(part.Rect.Min).Add(l.click)
		}
	}
	match.Score, match.Engine = score(worst), l.engine
	return match, true
}

func (l *look) matchAt(corner image.Point) Match {
	return Match{Rect: l.picture.Rect.Add(corner), Click: corner.Add(l.click)}
}

func score(worst float32) float64 { return 1 - float64(worst)/255 }

// samePlace reports whether more than half of the smaller rectangle lies in the other.
func samePlace(a, b image.Rectangle) bool {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	return 2*area(a.Intersect(b)) > min(area(a), area(b))
}

func readingOrder(a, b Match) int {
	return cmp.Or(a.Rect.Min.Y-b.Rect.Min.Y, a.Rect.Min.X-b.Rect.Min.X, a.Variant-b.Variant)
}
