package scene

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/scene/shapes"
)

// Window returns the extent of the window that holds a place. pictured is where
// a picture of the whole window would put it, or empty. That is trusted, unless
// the edges show a window that starts at the same height and has been resized.
func (s *Scene) Window(place, pictured image.Rectangle) image.Rectangle {
	const border = 8
	traced := shapes.Window(s.Picture, place)
	pictured = pictured.Intersect(s.Bounds())
	down := traced.Min.Y - pictured.Min.Y
	if !pictured.Empty() && (traced == s.Bounds() || shapes.Alike(traced, pictured) || down < -border || down > border) {
		return pictured
	}
	return traced
}

// IsTitle reports whether a line stands where a title does, in a frame that is too tall to be a button's.
func (s *Scene) IsTitle(line image.Rectangle) bool {
	const lowest = 6 // text heights
	window := shapes.Window(s.Picture, line)
	return AtTitleHeight(line, window) && window.Dy() >= lowest*line.Dy()
}

// WindowBody is the part of a window that does not change with the focus: all but its border and its title bar.
func (s *Scene) WindowBody(window, title image.Rectangle, parts []image.Rectangle) shapes.View {
	// A border, a focus ring and a shadow reach this far.
	const rim = 5
	view := shapes.View{Picture: s.Picture, Area: window.Inset(rim)}
	if AtTitleHeight(title, window) {
		view.Area.Min.Y = title.Max.Y + title.Min.Y - window.Min.Y
	}
	for _, part := range parts {
		if !part.Empty() {
			view.Masks = append(view.Masks, part.Inset(-rim+1))
		}
	}
	return view
}

// OpenedMenus returns the frames that touch an area and were not in an earlier scene.
func (s *Scene) OpenedMenus(before *Scene, anchor image.Rectangle) []image.Rectangle {
	if menu, found := shapes.PoppedUp(before.Picture, s.Picture, anchor); found {
		return []image.Rectangle{menu}
	}
	// More than the menu has changed, as when the click gave its window the focus.
	old := shapes.Beside(before.Picture, anchor)
	return slices.DeleteFunc(shapes.Beside(s.Picture, anchor), func(now image.Rectangle) bool {
		return !shapes.Redrawn(before.Picture, s.Picture, now) || slices.ContainsFunc(old, func(r image.Rectangle) bool { return shapes.Alike(now, r) })
	})
}
