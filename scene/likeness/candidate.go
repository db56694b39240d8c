package likeness

import (
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// candidate is a place at which the first of a meaning's things is.
type candidate struct {
	Place
	// found has the place of each thing so far.
	found []image.Rectangle
	scale float64
}

// project gives the place on the screen of a point of the picture, going by one of the things.
func (c *candidate) project(m *meaning, thing int, at image.Point) image.Point {
	along := func(at, from, to, newFrom, newTo int) int {
		inside := min(max(at, from), to)
		return newFrom + (inside-from)*(newTo-newFrom)/(to-from) + int(math.Round(float64(at-inside)*c.scale))
	}
	was, is := m.things[thing], c.found[thing]
	return image.Pt(along(at.X, was.Min.X, was.Max.X, is.Min.X, is.Max.X), along(at.Y, was.Min.Y, was.Max.Y, is.Min.Y, is.Max.Y))
}

// nearest is the thing found so far that was nearest to a point of the picture.
func (c *candidate) nearest(m *meaning, at image.Point) (thing int) {
	away := func(r image.Rectangle) int {
		way := geom.Distance(at, r)
		return way.X + way.Y
	}
	for i := range c.found {
		if away(m.things[i]) < away(m.things[thing]) {
			thing = i
		}
	}
	return thing
}

func (c *candidate) place(m *meaning, at image.Point) image.Point {
	return c.project(m, c.nearest(m, at), at)
}

// extent is where the whole picture would lie.
func (c *candidate) extent(m *meaning) image.Rectangle {
	return image.Rectangle{c.place(m, m.Picture.Rect.Min), c.place(m, m.Picture.Rect.Max)}
}

// near reports whether a place is about where the next thing should be. A row's things stay in their row.
func (c *candidate) near(m *meaning, place image.Rectangle) bool {
	was := m.things[len(c.found)]
	from := c.nearest(m, geom.Centre(was))
	expected, height := c.project(m, from, geom.Centre(was)), max(c.found[0].Dy(), place.Dy())
	off, way := geom.Centre(place).Sub(expected), expected.Sub(geom.Centre(c.found[from]))
	drift := float64(side(place)) / float64(side(was)) / c.scale
	return geom.Abs(off.X) <= height+geom.Abs(way.X)/4 && geom.Abs(off.Y) <= height/2+geom.Abs(way.Y)/4 && max(drift, 1/drift) <= widestDrift && !slices.Contains(c.found, place)
}
