package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
)

// A line no wider than this is a caret by itself.
const widestCaret = 3

// mostLines bounds the work on a screen that is all new.
const mostLines = 150

// recalled bounds the gestures that each step looks back over.
const recalled = 50

// Lines that come within this of each other belong to one drawing of the screen.
const burst = 250 * time.Millisecond

// stretch is the time from a gesture to the next, in which its result shows.
type stretch struct {
	start, until time.Time
	// rest is where the script leaves the pointer, and left when the person moved it on.
	rest image.Point
	left time.Time
	// next is where the next gesture acts, if that is a click.
	next image.Point
	// clicked is set if the gesture is one of the mouse.
	clicked bool
	// opensMenu is set after a right click.
	opensMenu bool
	// free is when the pointer set out for the gesture; zero if that does not matter.
	free time.Time

	// earlier is what the step before has brought, and repeats is set for a key that goes on until its result.
	earlier []check
	repeats bool
	// typed is the text of the gesture, unless that is a secret.
	typed string

	// lasting has the captions that were new while the pointer rested, and are still there at the next gesture.
	lasting []caption
	// clear is the screen at the next gesture, by when the pointer may have uncovered some of after.
	before, after, clear *cut.Screen
}

// dated is a line, and when it came or went.
type dated struct {
	shapes.Line
	at time.Time
	// whole is set if all of its window came or went too.
	whole bool
}

// changed lists the lines of one end of a stretch that the other end lacks.
func (s *session) changed(t stretch, of *cut.Screen) (lines []dated) {
	if of == nil {
		return nil
	}
	masks := of.Masks
	if t.before != nil && t.after != nil {
		masks = slices.Concat(t.before.Masks, t.after.Masks)
	}
	var stayed []image.Rectangle
	for _, line := range of.Lines {
		area := cut.Grow(line.Rect, image.Pt(cut.Margin.X, 0)).Intersect(of.Bounds())
		first, last := s.film.crop(t.start, area), s.film.crop(t.until, area)
		switch {
		case !differ(first, last, masks):
			if len(line.Glyphs) > 2 && !slices.ContainsFunc(masks, line.Rect.Overlaps) {
				stayed = append(stayed, line.Rect)
			}
		case line.Rect.Dx() <= widestCaret || line.ShowsTime() || s.ticks(line.Rect, t.until) || len(lines) == mostLines:
		case of == t.after:
			// It came when it first looked as it does in the end, whatever passed over it later.
			lines = append(lines, dated{Line: line, at: s.first(t, area, func(now *image.YCbCr) bool { return !differ(now, last, masks) })})
		default:
			lines = append(lines, dated{Line: line, at: s.first(t, area, func(now *image.YCbCr) bool { return differ(now, first, masks) })})
		}
	}
	whole := map[image.Rectangle]bool{}
	for i := range lines {
		window := of.Window(lines[i].Rect)
		if _, known := whole[window]; !known {
			whole[window] = !slices.ContainsFunc(stayed, func(line image.Rectangle) bool { return line.In(window) }) && s.reframed(t, window, masks)
		}
		lines[i].whole = whole[window]
	}
	return lines
}

// reframed reports whether a frame itself came or went, as a window's does, and not only what is in it.
func (s *session) reframed(t stretch, window image.Rectangle, masks []image.Rectangle) bool {
	window = window.Inset(3) // a frame is found with its shadow
	middle, edge := geom.Centre(window), image.Rect(-4, -4, 4, 4)
	same := 0
	for _, at := range []image.Point{window.Min, window.Max, {window.Min.X, window.Max.Y}, {window.Max.X, window.Min.Y}, {middle.X, window.Min.Y}, {middle.X, window.Max.Y}, {window.Min.X, middle.Y}, {window.Max.X, middle.Y}} {
		if area := edge.Add(at); !slices.ContainsFunc(masks, area.Overlaps) && s.film.crop(t.start, area) != nil && !differ(s.film.crop(t.start, area), s.film.crop(t.until, area), nil) {
			same++
		}
	}
	return same <= 2
}

// first is the first moment of a stretch at which an area's picture meets a condition.
func (s *session) first(t stretch, area image.Rectangle, holds func(*image.YCbCr) bool) time.Time {
	var tried time.Time
	for _, c := range s.film.between(t.start, t.until) {
		if !c.Overlaps(area) || c.at.Equal(tried) {
			continue
		}
		if tried = c.at; holds(s.film.crop(c.at, area)) {
			return c.at
		}
	}
	return t.until
}

// overlaid reports whether a line of a window that stays lies, at the other end
// of a stretch, under another window. That one may be elsewhere next time, so
// the line's coming or going proves nothing.
func (t stretch) overlaid(l dated) bool {
	return !l.whole && t.before != nil && t.after != nil && t.before.Size == t.after.Size && !shapes.Alike(t.before.Window(l.Rect), t.after.Window(l.Rect))
}

// unbox takes back the word "whole" from what is only a box within a window:
// one with a corner where a frame has it on the other screen too, or one without a
// title that lay under a larger window.
func unbox(lines []dated, of *cut.Screen, others []dated, other *cut.Screen) {
	size := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	for i := range lines {
		box := of.Window(lines[i].Rect)
		titled := slices.ContainsFunc(of.Lines, func(l shapes.Line) bool {
			return scene.AtTitleHeight(l.Rect, box) && len(l.Glyphs) > 2
		})
		lines[i].whole = lines[i].whole && !slices.ContainsFunc(others, func(l dated) bool {
			frame := other.Window(l.Rect)
			lasted := frame != other.Bounds() && (!apart(frame.Min, box.Min) || !apart(frame.Max, box.Max))
			return lasted || !titled && l.whole && size(frame) > size(box) && 2*size(frame.Intersect(box)) > size(box)
		})
	}
}

// seenEarlier reports whether an area looked before some earlier gesture as it does at the end of a stretch.
func (s *session) seenEarlier(t stretch, area image.Rectangle) bool {
	now := s.film.crop(t.until, area)
	earlier := 1 + latest(len(s.gestures), t.start, func(i int) time.Time { return s.gestures[i].start })
	return slices.ContainsFunc(s.gestures[max(earlier-recalled, 0):earlier], func(g *gesture) bool {
		then := g.start.Add(-time.Nanosecond)
		return !differ(s.film.crop(then, area), now, append(s.pointerMasks(then), t.after.Masks...))
	})
}

func (t stretch) brought(l dated) bool {
	return slices.ContainsFunc(t.lasting, func(c caption) bool { return coincide(c.rect, l.Rect) })
}

func isWhole(l dated) bool { return l.whole }

// steady narrows new lines to those that owe least to the pointer, whose path a script does not repeat.
func (s *session) steady(t stretch, lines []dated) []dated {
	pointer, still := s.trail.at(t.until), t.left.Equal(t.until)
	// What changed in the moments before the next gesture, and went on changing, was fading or sliding.
	settled := keep(lines, func(l dated) bool {
		return t.until.Sub(l.at) > 2*burst || !differ(s.film.crop(t.until, l.Rect), s.film.crop(t.until.Add(burst), l.Rect), t.after.Masks)
	})
	// If that is all of a window's lines, it was the next gesture that took them away.
	lines = keep(lines, func(l dated) bool {
		return !slices.ContainsFunc(settled, func(other dated) bool { return t.after.Window(other.Rect) == t.after.Window(l.Rect) }) ||
			slices.ContainsFunc(settled, func(other dated) bool { return other.Rect == l.Rect })
	})
	plain := func(l dated) bool {
		return !hovers(t.rest, l.Rect) && !s.hovered(l.Rect, t.until) || t.next != t.rest && t.brought(l)
	}
	for _, wanted := range []func(dated) bool{
		func(l dated) bool { return plain(l) && !l.at.After(t.left) },
		func(l dated) bool { return plain(l) && !pointer.In(cut.Grow(l.Rect, image.Pt(240, 64))) }, // not a tooltip
		func(l dated) bool { return still || !s.hovered(l.Rect, t.until) && s.painted },
		func(l dated) bool {
			return !s.hovered(l.Rect, t.until) && !differ(s.film.crop(t.left, l.Rect), s.film.crop(t.until, l.Rect), nil)
		},
	} {
		if found := keep(lines, wanted); len(found) > 0 {
			return found
		}
	}
	return nil
}
