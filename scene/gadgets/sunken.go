package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// sunkenBefore finds the tick box or radio button of Tk's and Motif's kind that a caption follows. That is a small square or diamond
// with a shaded upper edge and a lit lower one. It has no mark, but is filled with a dark colour when it is on.
func (s *Screen) sunkenBefore(caption image.Rectangle) (p piece, found bool) {
	h, ground, y := caption.Dy(), s.groundOf(caption), geom.Centre(caption).Y
	if ground.y < grey.y || ground.y > 255-ink/2 {
		return p, false
	}
	area := image.Rect(caption.Min.X-3*h, caption.Min.Y-h/2, caption.Min.X-h/4, caption.Max.Y+h/2).Intersect(s.picture.Rect)
	for x := area.Max.X - 1; x > caption.Min.X-3*h/2 && !found && image.Pt(x, y).In(area); x-- {
		if s.at(x, y).from(ground) >= ink/2 {
			p.rect = s.island(image.Pt(x, y), area, ground, ink/2)
			found = 3*p.rect.Dy() >= 2*h && 4*geom.Abs(p.rect.Dx()-p.rect.Dy()) <= p.rect.Dy()
		}
	}
	r, c := p.rect, geom.Centre(p.rect)
	if !found || s.luma(c.X, r.Min.Y) > ground.y-ink || s.luma(c.X, r.Max.Y-1) < ground.y+ink/2 || s.hasDot(r, 30) || s.isMarked(r) {
		return p, false
	}
	// A dark fill reaches the edge, whereas the block of a mixed state has a margin.
	switch fill := s.luma(c.X, c.Y); {
	case fill < ground.y-2*ink && geom.Abs(s.luma(c.X, r.Min.Y+1+r.Dy()/16)-fill) < ink/2:
		p.states[1] = 1
	case fill > ground.y+ink/2 && !s.hasDot(r, 35):
		p.states[0] = 1
	default:
		return p, false
	}
	p.classes[tickBox] = 1
	if s.at(r.Min.X+1, r.Min.Y).from(ground) < ink {
		p.classes[tickBox], p.classes[radio] = 0, 1
	}
	return p, true
}
