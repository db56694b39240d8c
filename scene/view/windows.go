package view

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// reader reads one picture.
type reader struct {
	ctx   context.Context
	on    *scene.Scene
	lines []text.Line
}

// window is known by some words: its title or, if it is bare, its first line.
type window struct {
	id         string
	line, rect image.Rectangle
	bare       bool
}

// titled lists the windows that have a title bar, the smallest first. known are the titles that are taken.
func (r reader) titled(known []window) (all []window) {
	for _, line := range r.lines {
		place := line.Rect()
		rect := shapes.Window(r.on.Picture, place)
		if !scene.AtTitleHeight(place, rect) || !r.on.IsTitle(place) || !r.standsOut(place, rect) || !shapes.HasTitleBar(r.on.Picture, rect) {
			continue
		}
		id := idOf(line, rect, known)
		if id != "" && !slices.ContainsFunc(all, func(w window) bool { return shapes.Alike(w.rect, rect) }) {
			all = append(all, window{id: id, line: place, rect: rect})
		}
	}
	slices.SortStableFunc(all, func(a, b window) int { return a.rect.Dx()*a.rect.Dy() - b.rect.Dx()*b.rect.Dy() })
	return all
}

// idOf names a window. One that is known keeps its name while the rest of its title changes, or is read in another way.
func idOf(title text.Line, rect image.Rectangle, known []window) string {
	id := lastingTitle(title, known)
	if slices.ContainsFunc(known, func(w window) bool { return w.id == id }) {
		return id
	}
	for _, w := range known {
		if w.id != "" && shapes.Alike(w.rect, rect) && strings.Contains(title.String(), w.id) {
			return w.id
		}
	}
	return id
}

// standsOut tells a title from the first item of a menu, which is at the left, on the menu's own ground.
func (r reader) standsOut(line, rect image.Rectangle) bool {
	const tint = 8
	centred := geom.Abs(geom.Centre(line).X-geom.Centre(rect).X) < 3*line.Dy() && line.Min.X-rect.Min.X > 4*line.Dy()
	bar, body := frame.Median(r.on.Picture, line.Inset(-line.Dy()/2).Intersect(rect)), frame.Median(r.on.Picture, rect)
	return centred || geom.Apart(bar.Y, body.Y) >= tint || geom.Apart(bar.Cb, body.Cb) >= tint/2
}

// lastingTitle leaves out the name of a document, as in "notes.txt - Editor", and numbers. "Options - Editor", over the editor, is "Options".
func lastingTitle(line text.Line, known []window) string {
	parts := []text.Line{nil}
	for _, w := range line {
		if strings.Trim(w.Text, "-–—") == "" {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], w)
		}
	}
	first, last := plainRun(parts[0]), plainRun(parts[len(parts)-1])
	elsewhere := slices.ContainsFunc(known, func(w window) bool { return w.id == last && !w.line.Overlaps(line.Rect()) })
	if last == "" || elsewhere && first == parts[0].String() {
		return first
	}
	return last
}

// plainRun is the longest run of words that have two letters or more, and no digit.
func plainRun(line text.Line) (longest string) {
	from := 0
	for i, w := range line {
		if strings.ContainsFunc(w.Text, unicode.IsDigit) || !hasLetters(w.Text) && (i == from || i == len(line)-1) {
			from = i + 1
		} else if run := line[from : i+1].String(); len(run) >= len(longest) && hasLetters(w.Text) {
			longest = run
		}
	}
	return longest
}

// findFront follows the windows from the view before. It reports whether the same one is still in front.
func (r reader) findFront(v, before *View) (stayed bool) {
	shown := r.titled(before.windows)
	if before.windows == nil {
		v.windows = r.first(shown)
		return false
	}
	v.windows, stayed = r.restack(v, before.windows, shown)
	if v.windows == nil {
		return false
	}
	front := v.windows[len(v.windows)-1]
	old := before.windows[len(before.windows)-1]
	v.Replaced = !stayed && !old.line.Overlaps(front.rect) && !r.partlyShows(old)
	return stayed
}

// partlyShows reports whether some of a window's words are still in their place.
func (r reader) partlyShows(w window) bool {
	return slices.ContainsFunc(r.lines, func(line text.Line) bool {
		return line.Rect().Overlaps(w.line) && slices.ContainsFunc(line, func(word text.Word) bool { return strings.Contains(w.id, word.Text) })
	})
}

// first takes the window on top for the application, and a screen without any for one that fills it.
func (r reader) first(shown []window) []window {
	uncovered := slices.DeleteFunc(slices.Clone(shown), func(w window) bool {
		return slices.ContainsFunc(shown, func(other window) bool { return other != w && other.line.In(w.rect) })
	})
	if len(uncovered) == 0 {
		uncovered = shown
	}
	if len(uncovered) == 0 {
		return r.bare(r.lines, r.on.Bounds())
	}
	own := uncovered[len(uncovered)-1]
	// The others are strangers. They are remembered, so that none is taken for a dialog, but without an id.
	var stack []window
	for _, w := range shown {
		if w != own {
			stack = append(stack, window{line: w.line, rect: w.rect})
		}
	}
	return append(stack, own)
}

// bare makes a window of some lines that have no title, if there is a gadget among them.
func (r reader) bare(lines []text.Line, rect image.Rectangle) []window {
	found := r.on.Survey(lines)
	if !slices.ContainsFunc(found, func(g scene.Captioned) bool { return g.Role == gadgets.Button }) {
		return nil
	}
	for _, line := range lines {
		id := plainRun(line)
		if id != "" && !slices.ContainsFunc(found, func(g scene.Captioned) bool { return strings.Contains(g.Caption, id) }) {
			return []window{{id: id, line: line.Rect(), rect: rect, bare: true}}
		}
	}
	return nil
}

// restack puts a new window on the stack, or takes off those that have gone.
func (r reader) restack(v *View, stack, shown []window) (_ []window, stayed bool) {
	for _, w := range shown {
		// A window that is partly covered shows a part of its title.
		remnant := slices.ContainsFunc(stack, func(old window) bool {
			return w.line.In(old.line.Inset(-w.line.Dy()/2)) && (old.id == "" || len(shown) > 1) || old.id == w.id && old.line.Overlaps(w.line)
		})
		namesakes := slices.DeleteFunc(slices.Clone(shown), func(other window) bool { return other.id != w.id })
		known := slices.ContainsFunc(stack, func(old window) bool { return old.id == w.id })
		if !remnant && (!known || len(namesakes) > 1) {
			v.Twin = known
			return append(slices.Clip(stack), w), false
		}
	}
	for i, old := range slices.Backward(stack) {
		if at := slices.IndexFunc(shown, func(w window) bool { return w.id == old.id }); at >= 0 {
			old = shown[at]
		} else if old.id == "" || !r.stillShows(old) {
			continue
		}
		return append(slices.Clone(stack[:i]), old), i == len(stack)-1
	}
	return nil, false
}

// stillShows looks for the words of a window whose title bar was not found, as under a menu.
func (r reader) stillShows(w window) bool {
	return slices.ContainsFunc(r.lines, func(line text.Line) bool {
		return (w.bare || line.Rect().Overlaps(w.line)) && strings.Contains(line.String(), w.id)
	})
}
