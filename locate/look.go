package locate

import (
	"image"

	"github.com/lootrig/lootrig/frame"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene"
)

// LeastShading is the least change of a ground's colour, in levels, that a grabber's noise does not make.
const LeastShading = 4

// NextLook finds an area if it has another ground or other shapes than in a scene.
func NextLook(before *scene.Scene, area image.Rectangle) Locator {
	return node{kind: redrawn, before: before, region: area}.locator()
}

// Shading is how far the ground of an area differs between two pictures, in levels.
func Shading(a, b *image.YCbCr, area image.Rectangle) uint8 {
	area = area.Inset(-1) // bold letters may cover half of their own box
	one, other := frame.Median(a, area), frame.Median(b, area)
	return max(geom.Apart(one.Y, other.Y), geom.Apart(one.Cb, other.Cb), geom.Apart(one.Cr, other.Cr))
}

func (s *search) redrawn(n *node) Answer {
	if n.before.Bounds() != s.Bounds() {
		return Answer{Unseen: "the video mode has changed"}
	}
	if Shading(n.before.Picture, s.Picture, n.region) < LeastShading && !s.Gadgets().Differs(n.before.Gadgets(), n.region) {
		return Answer{}
	}
	return Answer{Places: []Place{covering(n.region)}}
}
