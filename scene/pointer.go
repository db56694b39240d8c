package scene

import (
	"image"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
)

// PointerShape covers the usual pointers, around the hot spot.
var PointerShape = image.Rect(-8, -10, 22, 28)

// PointerInk is PointerShape without its margin: what a pointer may really hide.
var PointerInk = image.Rectangle{PointerShape.Min.Add(image.Pt(1, 0)), PointerShape.Max.Sub(image.Pt(6, 6))}

// Aside is a point near the pointer that clears place, away from the screen's edges.
// A wide place may be a whole item of a menu, which the pointer must not leave,
// so there it goes up to the title that it came from or down to the next item.
// Nor does it take a long step sideways off a highlight: in a menu bar, that would open another menu.
func Aside(place image.Rectangle, pointer image.Point, screen *frame.Frame) image.Point {
	const gap, arrowHeight = 4, 22 // an arrow reaches a little above and left of its tip
	right, down := image.Pt(place.Max.X+gap, pointer.Y), image.Pt(pointer.X, place.Max.Y+gap)
	left, up := image.Pt(place.Min.X-PointerShape.Max.X, pointer.Y), image.Pt(pointer.X, place.Min.Y-arrowHeight)
	choices := []image.Point{right, down, left, up}
	leavesItem := screen.Picture != nil && right.X-pointer.X > PointerShape.Dx() && !onOneGround(screen.Picture, pointer, right)
	switch wide := place.Dx() > 3*place.Dy() || leavesItem; {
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

func onOneGround(picture *image.YCbCr, a, b image.Point) bool {
	const tint = 12
	ground := func(at image.Point) int {
		return int(frame.Median(picture, image.Rect(-12, -10, 12, 10).Add(at)).Y)
	}
	return !b.In(picture.Rect) || geom.Abs(ground(a)-ground(b)) < tint
}
