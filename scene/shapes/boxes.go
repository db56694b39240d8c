package shapes

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Box returns the smallest closed frame around a place, such as a button's
// around its caption. A window is no box.
func Box(picture *image.YCbCr, place image.Rectangle) (image.Rectangle, bool) {
	for r, closed := range frames(picture, core(place), smallestBox) {
		if closed && place.In(r.Inset(-thickest)) {
			if HasTitleBar(picture, r) || r == picture.Rect {
				break
			}
			return r, true
		}
	}
	return place, false
}

// boxesAt returns the largest closed frame around a point that accept takes, and the largest that lacks some of a side.
func boxesAt(picture *image.YCbCr, p image.Point, accept func(image.Rectangle) bool) (whole, broken image.Rectangle) {
	for r, closed := range frames(picture, image.Rect(p.X-1, p.Y, p.X+2, p.Y+1), smallestBox) {
		switch {
		case !accept(r):
		case closed:
			whole = larger(whole, r)
		default:
			broken = larger(broken, r)
		}
	}
	return whole, broken
}

func larger(a, b image.Rectangle) image.Rectangle {
	if area(b) > area(a) {
		return b
	}
	return a
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

// LargestBox returns the largest frame inside a window, apart from any that fills it from side to side.
func LargestBox(picture *image.YCbCr, window image.Rectangle) (largest image.Rectangle, found bool) {
	const probes = 6
	var largestBroken image.Rectangle
	for i := range probes * probes {
		p := window.Min.Add(image.Pt(window.Dx()*(2*(i%probes)+1), window.Dy()*(2*(i/probes)+1)).Div(2 * probes))
		if p.In(largest) {
			continue
		}
		whole, broken := boxesAt(picture, p, func(r image.Rectangle) bool { return r.In(window) && r.Dx() < window.Dx()-2*thickest })
		largest, largestBroken = larger(largest, whole), larger(largestBroken, broken)
	}
	// At 150%, Qt can leave a side out. A broken frame around a whole one is only its surroundings.
	if area(largestBroken) > 2*area(largest) && !geom.Centre(largest).In(largestBroken) {
		largest = largestBroken
	}
	return largest, !largest.Empty()
}

// Beside returns the closed frames that touch an area from outside, as a menu does its title.
func Beside(picture *image.YCbCr, anchor image.Rectangle) (found []image.Rectangle) {
	const reach, depth = 16, 24
	middle := geom.Centre(anchor)
	for _, p := range []image.Point{
		{anchor.Min.X + depth/2, anchor.Max.Y + depth}, {anchor.Min.X + depth/2, anchor.Min.Y - depth},
		{anchor.Max.X + depth, middle.Y}, {anchor.Min.X - depth, middle.Y},
		{anchor.Max.X + depth, anchor.Max.Y + depth}, {anchor.Min.X - depth, anchor.Max.Y + depth}, {anchor.Min.X - depth, anchor.Min.Y - depth},
	} {
		box, _ := boxesAt(picture, p, func(r image.Rectangle) bool { return r.Overlaps(anchor.Inset(-reach)) && !middle.In(r.Inset(2)) })
		if !box.Empty() && !slices.ContainsFunc(found, func(r image.Rectangle) bool { return Alike(r, box) }) {
			found = append(found, box)
		}
	}
	return found
}
