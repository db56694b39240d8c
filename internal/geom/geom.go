// Package geom has the measures that package image lacks.
package geom

import "image"

// Centre is the middle of an area.
func Centre(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }

// Abs is a number without its sign.
func Abs[T int | float32](n T) T { return max(n, -n) }

// Apart is the difference of two levels.
func Apart(a, b uint8) uint8 { return max(a, b) - min(a, b) }
