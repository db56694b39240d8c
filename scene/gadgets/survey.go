package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// Of returns the gadget that a caption names, if it names any, and whether that is disabled. A script knows what it is
// looking for and looks hard; this takes one glance where there are edges, and is for showing people what a screen has.
func (s *Screen) Of(caption image.Rectangle) (g Gadget, disabled, found bool) {
	for _, look := range []func(image.Rectangle) (piece, bool){s.glanceAtStart, s.glanceBeyond} {
		if p, seen := look(caption); seen {
			if g, found = s.named(p, caption); found {
				return g, p.disabled > 0.5 && g.Role != Tab, true
			}
		}
	}
	return Gadget{}, false, false
}

// glance is the text heights that a glance takes in, to either side of a place.
const glance = 4

// glanceAtStart finds the indicator before a caption, or the gadget that it stands in.
func (s *Screen) glanceAtStart(caption image.Rectangle) (piece, bool) {
	h, x := caption.Dy(), caption.Min.X
	lined := s.hasEdge(image.Rect(x, caption.Min.Y-2*h, x+h, caption.Max.Y+2*h), 2*h, func(e edge) bool { return e.left < x })
	// An indicator that was read as a letter reaches above the caption.
	ground, before, above := s.luma(x-2, caption.Min.Y-1), image.Rect(x-5*h/2, caption.Min.Y, x-1, caption.Max.Y), image.Rect(x, caption.Min.Y-2, x+h, caption.Min.Y-1)
	if !lined && s.isBare(before, ground) && s.isBare(above, ground) {
		return piece{}, false
	}
	frames := s.read(newBand(x-(glance+2)*h, x+glance*h, middleOf(caption), float64(h)))
	if p, found := s.before(caption, frames); found {
		return p, true
	}
	own := piece{opinion: mean(within(frames, image.Rect(x, 0, min(caption.Max.X, x+3*h), 1))), rect: caption}
	return own, own.is(others)
}

// glanceBeyond finds the gadget that starts with a level edge after a caption or just below it.
func (s *Screen) glanceBeyond(caption image.Rectangle) (p piece, found bool) {
	h, reach := caption.Dy(), 0
	look := func(e edge, middle float64) bool {
		for _, p = range s.pieces(newBand(e.left-glance*h, e.left+(glance+2)*h, middle, float64(h))) {
			if found = !p.is(others) && geom.Abs(p.rect.Min.X-e.left) <= 2*h; found {
				break
			}
		}
		return true
	}
	s.hasEdge(image.Rect(caption.Max.X, caption.Min.Y-3*h/2, s.picture.Rect.Max.X, caption.Max.Y+3*h/2), h, func(e edge) bool {
		if e.left <= caption.Max.X {
			return false
		}
		if reach == 0 {
			reach = s.clearAfter(caption)
		}
		return e.left <= reach+h && look(e, middleOf(caption))
	})
	if found {
		return p, !p.is(indicators) || !s.hasWordsBehind(p.rect, caption)
	}
	s.hasEdge(image.Rect(caption.Min.X, caption.Max.Y+1, caption.Min.X+3*h, caption.Max.Y+2*h), 4*h, func(e edge) bool {
		return geom.Abs(e.left-caption.Min.X) <= h && look(e, float64(e.y+2*h/3))
	})
	return p, found && !p.is(indicators)
}

// named completes the gadget of which a glance has shown a piece.
func (s *Screen) named(p piece, caption image.Rectangle) (Gadget, bool) {
	h := caption.Dy()
	switch {
	case p.is(indicators):
		g := s.asIndicator(p.rect, p.opinion)
		return g, !g.Unsure && g.State != Unclear
	case p.rect == caption:
		// What a button or a tab is shows only from further off.
		own := s.glanceAt(caption, h, 2*glance)
		if own.of(button) > 0.5 {
			frame, framed := s.Around(caption)
			return Gadget{Role: Button, Rect: frame}, framed
		}
		if own.of(tab) < 0.9 {
			return Gadget{}, false
		}
		// Which is in front would be misread where tabs hang under their page.
		b := newBand(caption.Min.X-2*glance*h, caption.Max.X+2*glance*h, middleOf(caption), float64(h))
		b.flipped = true
		if hanging := mean(within(s.read(b), caption)); hanging.of(tab) > own.of(tab) {
			own = hanging
		}
		return Gadget{Role: Tab, Rect: caption, State: own.state()}, true
	case p.is(tracks):
		track, found := s.Track(caption)
		if !found {
			return Gadget{}, false
		}
		if _, slides := s.Knob(track); slides {
			return Gadget{Role: Slider, Rect: track}, true
		}
		_, sure := s.Filled(track)
		return Gadget{Role: ProgressBar, Rect: track}, sure
	}
	box, found := s.Field(caption)
	if !found || !box.Overlaps(p.rect) {
		return Gadget{}, false
	}
	if box.Dy() > 5*h {
		return Gadget{Role: List, Rect: box}, true
	}
	if end := s.glanceAt(image.Rect(box.Max.X-3*h, box.Min.Y, box.Max.X, box.Max.Y), h, 2); end.of(dropDown) > end.of(field) {
		return Gadget{Role: DropDown, Rect: box}, true
	}
	return Gadget{Role: Field, Rect: box}, true
}

// glanceAt is judge in one view.
func (s *Screen) glanceAt(area image.Rectangle, h, reach int) opinion {
	return mean(within(s.read(newBand(area.Min.X-reach*h, area.Max.X+reach*h, middleOf(area), float64(h))), area))
}

// hasEdge reports whether accept takes any of the edges that touch an area. It stops at that one.
func (s *Screen) hasEdge(area image.Rectangle, length int, accept func(edge) bool) bool {
	for e := range s.edges(area, length) {
		if accept(e) {
			return true
		}
	}
	return false
}

// isBare reports whether an area has nothing but one level, give or take the ripples of compression.
func (s *Screen) isBare(area image.Rectangle, level int) bool {
	for y := area.Min.Y; y < area.Max.Y; y += 2 {
		for x := area.Min.X; x < area.Max.X; x++ {
			if geom.Abs(s.luma(x, y)-level) >= 2*faintest {
				return false
			}
		}
	}
	return true
}
