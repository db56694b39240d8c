package likeness

import (
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// amongLikes reports whether a candidate is the one of several like places that a pattern was cut from: the others lie around it as they did then.
func (m *meaning) amongLikes(c *candidate, all []candidate) bool {
	// Another font moves things by this share of their distance, and by about their height.
	const stray = 0.2
	return !slices.ContainsFunc(m.Likes, func(offset image.Point) bool {
		x, y := float64(offset.X)*c.scale, float64(offset.Y)*c.scale
		reach := stray*math.Hypot(x, y) + float64(c.found[0].Dy())
		return !slices.ContainsFunc(all, func(other candidate) bool {
			way := geom.Centre(other.Rect).Sub(geom.Centre(c.Rect))
			return other.Rect != c.Rect && math.Hypot(float64(way.X)-x, float64(way.Y)-y) <= reach
		})
	})
}
