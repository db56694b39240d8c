package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/scene"
)

// trail is where the pointer went.
type trail []step

type step struct {
	at    time.Time
	point image.Point
}

// nowhere is the place of a pointer that has none, or none that is known.
var nowhere = image.Pt(-1<<20, -1<<20)

// follow makes the trail. Where a relative mouse has put the pointer is known only by sight.
func (s *session) follow(touches []touch) {
	var moves []time.Time
	for _, t := range touches {
		if size := s.film.modeAt(t.at).size; t.Kind == hid.AbsolutePointer {
			s.trail.add(t.at, image.Pt(hid.ToPixel(t.X, size.X), hid.ToPixel(t.Y, size.Y)))
		} else if t.Kind == hid.RelativePointer {
			moves = append(moves, t.at)
		}
	}
	if s.painted = len(moves) > 0 || s.paintsPointer(); len(moves) == 0 {
		return
	}
	// A machine may take positions only once its firmware is done.
	placed := s.trail
	s.trail = slices.Concat(placed, slices.DeleteFunc(s.sightings(moves), func(seen step) bool {
		last, move := placed.index(seen.at), latest(len(moves), seen.at, func(i int) time.Time { return moves[i] })
		return last >= 0 && (move < 0 || placed[last].at.After(moves[move]))
	}))
	slices.SortStableFunc(s.trail, func(a, b step) int { return a.at.Compare(b.at) })
}

func (t *trail) add(at time.Time, point image.Point) {
	if t.at(at) != point {
		*t = append(*t, step{at, point})
	}
}

func (t trail) index(at time.Time) int {
	return latest(len(t), at, func(i int) time.Time { return t[i].at })
}

func (t trail) at(at time.Time) image.Point {
	if i := t.index(at); i >= 0 {
		return t[i].point
	}
	return nowhere
}

// between lists where the pointer was, from one moment to another.
func (t trail) between(from, to time.Time) trail {
	return t[max(t.index(from), 0):max(t.index(to)+1, 0, t.index(from))]
}

// leaves is when the pointer went from where it was at one moment, or else the other moment.
func (t trail) leaves(from, until time.Time) time.Time {
	rest := t.at(from)
	for _, s := range t.between(from, until) {
		if s.at.After(from) && (apart(s.point, rest) || s.point == nowhere) {
			return s.at.Add(-time.Nanosecond)
		}
	}
	return until
}

// hovers reports whether a pointer may be on the gadget that a line is the caption of.
func hovers(pointer image.Point, line image.Rectangle) bool {
	const widestItem, padding = 160, 10
	return pointer.In(cut.Grow(line, image.Pt(widestItem, padding)))
}

// hovered is hovers for all that the video may show of the pointer at a moment.
func (s *session) hovered(line image.Rectangle, at time.Time) bool {
	return slices.ContainsFunc(s.trail.between(at.Add(-s.reaction()), at), func(p step) bool { return hovers(p.point, line) })
}

// reaction is how long a pointer's movement may take to show.
func (s *session) reaction() time.Duration { return s.Lag + 80*time.Millisecond }

// paintsPointer reports whether the picture has the pointer in it, which then changes wherever that goes.
func (s *session) paintsPointer() bool {
	moves, shown := 0, 0
	for _, p := range s.trail {
		moves++
		near := scene.PointerInk.Add(p.point)
		if slices.ContainsFunc(s.film.between(p.at.Add(-time.Nanosecond), p.at.Add(s.reaction())), func(c change) bool { return c.Overlaps(near) && c.Dy() < 96 }) {
			shown++
		}
	}
	return 4*shown > 3*moves
}

// pointerMasks cover a painted pointer, wherever the video may show it at a moment.
func (s *session) pointerMasks(at time.Time) (masks []image.Rectangle) {
	for _, p := range s.trail.between(at.Add(-s.reaction()), at) {
		if s.painted {
			masks = append(masks, scene.PointerInk.Add(p.point))
		}
	}
	return masks
}
