package record

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
	"github.com/lootrig/lootrig/scene/shapes"
)

// titleOf finds the caption in the title bar of a window.
func (s *session) titleOf(on *cut.Screen, window image.Rectangle) (caption, bool) {
	const tint, widestMenu = 12, 24
	for _, c := range s.captions(on) {
		if window == on.Bounds() || !scene.AtTitleHeight(c.rect, window) || c.isSingle() {
			continue
		}
		// The highlighted first item of a menu has a ground of its own, but also a shortcut.
		if slices.ContainsFunc(s.captions(on), func(other caption) bool { return other.isShortcut() && scene.AtTitleHeight(other.rect, window) }) {
			break
		}
		// The first item of a menu stands at the left, on the menu's own ground.
		top, body := frame.Median(on.Picture, c.rect), on.Ground(window)
		centred := geom.Abs(geom.Centre(c.rect).X-geom.Centre(window).X) < 3*c.height() && window.Dx() > widestMenu*c.height()
		if centred || geom.Abs(int(top.Y)-int(body.Y)) >= tint && !isButton(c) {
			return c, true
		}
	}
	return caption{}, false
}

func (s *session) isTitle(on *cut.Screen, area image.Rectangle) bool {
	title, titled := s.titleOf(on, on.Window(area))
	return titled && coincide(title.rect, area)
}

// inNewWindow reports whether an area is in a window with a title that another screen does not have there.
func (s *session) inNewWindow(on, other *cut.Screen, area image.Rectangle) bool {
	title, titled := s.titleOf(on, on.Window(area))
	return titled && !s.stayed(title, other)
}

// windowOf goes out from an area through its boxes and panes, to the frame that has a title or else to the outermost.
func (s *session) windowOf(on *cut.Screen, area image.Rectangle) image.Rectangle {
	const deepest, border = 4, 12
	window := on.Window(area.Intersect(on.Bounds()))
	for range deepest {
		above := image.Pt(geom.Centre(window).X, max(window.Min.Y-border, 0))
		outer := on.Window(image.Rectangle{above, above.Add(image.Pt(2, 2))})
		if _, titled := s.titleOf(on, window); titled || outer == on.Bounds() || outer == window || !window.Inset(2).In(outer) {
			break
		}
		window = outer
	}
	return window
}

// together reports whether two areas are in one window, and so keep their places to each other when that moves.
func (s *session) together(on *cut.Screen, a, b image.Rectangle) bool {
	if on.Window(a) == on.Window(b) {
		return true
	}
	one, other := s.windowOf(on, a), s.windowOf(on, b)
	// A window that fills the screen has no frame to trace, and then only its boxes are found.
	_, oneTitled := s.titleOf(on, one)
	_, otherTitled := s.titleOf(on, other)
	return shapes.Alike(one, other) || !oneTitled && !otherTitled
}

// menuAt is the frame that a gesture opened next to where it ended, if that has no title bar.
func (s *session) menuAt(before, after *cut.Screen, a *action) image.Rectangle {
	const reach = 3 // text heights
	item := a.came[0].rect
	frame := after.Window(item)
	_, titled := s.titleOf(after, frame)
	away := geom.Distance(a.to, frame)
	if titled || frame == after.Bounds() || shapes.Alike(frame, before.Window(item)) || max(away.X, away.Y) > reach*item.Dy() || a.to.In(frame.Inset(reach*item.Dy())) {
		return image.Rectangle{}
	}
	return frame
}

// isTooltip reports whether a line is in a low box next to the pointer, which the other end of a stretch lacks.
func (s *session) isTooltip(t stretch, on *cut.Screen, l dated) bool {
	const reach, tallest = 4, 5 // text heights
	other, h := t.before, l.Rect.Dy()
	if on == t.before {
		other = t.after
	}
	if away := geom.Distance(t.rest, l.Rect); other == nil || away.X > 4*reach*h || away.Y > (reach+tallest)*h {
		return false
	}
	box, boxed := shapes.Box(on.Picture, l.Rect)
	away := geom.Distance(t.rest, box)
	if !boxed || box.Dy() > tallest*h || away.Y == 0 || away.Y > reach*h || away.X > reach*h {
		return false
	}
	old, stayed := shapes.Box(other.Picture, l.Rect.Intersect(other.Bounds()))
	return !stayed || !shapes.Alike(old, box)
}
