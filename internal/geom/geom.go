// Package geom has the measures that package image lacks.
package geom

import "image"

// Centre is the middle of an area.
func Centre(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

// Abs is a number without its sign.
func Abs[T int | float32](n T) T { return max(n, -n) }

// Apart is the difference of two levels.
func Apart(a, b uint8) uint8 { return max(a, b) - min(a, b) }

// SamePlace reports whether each of two areas holds the middle of the other.
func SamePlace(a, b image.Rectangle) bool { return Centre(a).In(b) && Centre(b).In(a) }

// Distance is how far a point lies outside an area, along each axis.
func Distance(p image.Point, r image.Rectangle) image.Point {
	return image.Pt(max(r.Min.X-p.X, p.X-r.Max.X+1, 0), max(r.Min.Y-p.Y, p.Y-r.Max.Y+1, 0))
}

// Union encloses some areas.
func Union(areas []image.Rectangle) (all image.Rectangle) {
	for _, area := range areas {
		all = all.Union(area)
	}
	return all
}
