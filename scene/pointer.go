package scene

import (
	"image"

	"github.com/lootrig/lootrig/frame"
)

// PointerShape covers the usual pointers, around the hot spot.
var PointerShape = image.Rect(-8, -10, 22, 28)

// PointerInk is PointerShape without its margin: what a pointer may really hide.
var PointerInk = image.Rectangle{PointerShape.Min.Add(image.Pt(1, 0)), PointerShape.Max.Sub(image.Pt(6, 6))}

// Aside is a point near the pointer that clears place, away from the screen's edges.
// A wide place may be a whole item of a menu, which the pointer must not leave,
// so there it goes up to the title that it came from or down to the next item.
func Aside(place image.Rectangle, pointer image.Point, screen *frame.Frame) image.Point {
	const gap, arrowHeight = 4, 22 // an arrow reaches a little above and left of its tip
	right, down := image.Pt(place.Max.X+gap, pointer.Y), image.Pt(pointer.X, place.Max.Y+gap)
	left, up := image.Pt(place.Min.X-PointerShape.Max.X, pointer.Y), image.Pt(pointer.X, place.Min.Y-arrowHeight)
	choices := []image.Point{right, down, left, up}
	switch wide := place.Dx() > 3*place.Dy(); {
	case wide && pointer.Y < place.Min.Y:
		choices = []image.Point{up, down, right, left}
	case wide:
		choices = []image.Point{down, up, right, left}
	}
	for _, p := range choices {
		if p.In(screen.Bounds().Inset(gap)) {
			return p
		}
	}
	return pointer
}
