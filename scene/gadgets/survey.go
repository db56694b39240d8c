package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Of returns the gadget that a caption names, if it names any, and whether that is disabled. A script knows what it is
// looking for and looks hard; this takes one glance where there are edges, and is for showing people what a screen has.
// lines are all the screen's lines of text, whose strokes and underlines are no gadget's edges.
func (s *Screen) Of(caption image.Rectangle, lines []image.Rectangle) (g Gadget, disabled, found bool) {
	v := survey{s, caption, lines}
	for _, look := range []func() (piece, bool){v.glanceAtStart, v.glanceBeyond} {
		if p, seen := look(); seen {
			if g, found = s.named(p, caption); found {
				return g, p.disabled > 0.5 && g.Role != Tab, true
			}
		}
	}
	return Gadget{}, false, false
}

// survey is the search for one caption's gadget. The network costs far more than a look at the edges, so those come first.
type survey struct {
	*Screen
	caption image.Rectangle
	lines   []image.Rectangle
}

// glance is the text heights that a glance takes in, to either side of a place.
const glance = 4

func (v survey) isText(e edge) bool {
	return slices.ContainsFunc(v.lines, func(line image.Rectangle) bool {
		return image.Rect(e.left, e.y, e.right, e.y+1).In(line.Inset(-line.Dy() / 3))
	})
}

// glanceAtStart finds the indicator before a caption, or the gadget that it stands in.
func (v survey) glanceAtStart() (piece, bool) {
	c, h := v.caption, v.caption.Dy()
	if p, found := v.sunkenBefore(c); found {
		return p, true
	}
	enclosed, end := v.mayBeEnclosed(), c.Min.X+(glance-1)*h
	if enclosed {
		end = c.Max.X + (glance+2)*h
	} else if !v.mayFollowIndicator() {
		return piece{}, false
	}
	frames := v.read(newBand(c.Min.X-(glance+2)*h, end, middleOf(c), float64(h)))
	if p, found := v.before(c, frames); found {
		return p, true
	}
	own := piece{opinion: mean(within(frames, c)), rect: c}
	return own, enclosed && own.is(others)
}

// mayBeEnclosed reports whether the caption is short, and has an edge above or below it, as a button or a tab has.
func (v survey) mayBeEnclosed() bool {
	const longest = 16 // text heights
	c, h := v.caption, v.caption.Dy()
	return c.Dx() <= longest*h && v.hasEdge(image.Rect(c.Min.X, c.Min.Y-2*h, c.Min.X+h, c.Max.Y+2*h), 2*h, func(e edge) bool {
		return e.left < c.Min.X && e.right > c.Max.X && !v.isText(e)
	})
}

// mayFollowIndicator reports whether something before the caption is too tall for a bullet, and too short for the side of a pane.
func (v survey) mayFollowIndicator() bool {
	c, h := v.caption, v.caption.Dy()
	ground, x := v.luma(c.Min.X-2, c.Min.Y-1), c.Min.X
	// An indicator that was read as a letter reaches above the caption.
	if !v.isBare(image.Rect(x, c.Min.Y-2, x+h, c.Min.Y-1), ground) && !v.isBare(image.Rect(x, c.Max.Y-h/4, x+h/2, c.Max.Y), ground) {
		return true
	}
	before := func(top, bottom int) bool { return !v.isBare(image.Rect(x-5*h/2, top, x-1, bottom), ground) }
	return before(c.Min.Y-h/4, c.Min.Y+h/6) && before(c.Max.Y-h/3, c.Max.Y) && !v.isEven(image.Rect(x-5*h/2, c.Min.Y-h/4, x-1, c.Max.Y))
}

// glanceBeyond finds the gadget that starts with a level edge after a caption or just below it.
func (v survey) glanceBeyond() (p piece, found bool) {
	c, h, reach := v.caption, v.caption.Dy(), 0
	look := func(e edge, middle float64) bool {
		for _, p = range v.pieces(newBand(e.left-(glance-1)*h, e.left+(glance+2)*h, middle, float64(h))) {
			// The start of a drop-down may look like that of a button.
			found = geom.Abs(p.rect.Min.X-e.left) <= 2*h && (!p.is(others) || v.endsInArrow(v.fieldAfter(c)))
			if found {
				break
			}
		}
		return true
	}
	v.hasEdge(image.Rect(c.Max.X, c.Min.Y-3*h/2, v.picture.Rect.Max.X, c.Max.Y+3*h/2), h, func(e edge) bool {
		if e.left <= c.Max.X || reach != 0 && e.left > reach+h || v.isText(e) {
			return false
		}
		if reach == 0 {
			reach = v.clearAfter(c)
		}
		return e.left <= reach+h && look(e, middleOf(c))
	})
	if found {
		return p, !p.is(indicators) || !v.hasWordsBehind(p.rect, c)
	}
	v.hasEdge(image.Rect(c.Min.X, c.Max.Y+1, c.Min.X+3*h, c.Max.Y+2*h), 4*h, func(e edge) bool {
		return geom.Abs(e.left-c.Min.X) <= 2*h && !v.isText(e) && look(e, float64(e.y+2*h/3))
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
	case p.rect == caption && p.of(button) > 0.5:
		frame, framed := s.Around(caption)
		return Gadget{Role: Button, Rect: frame}, framed
	case p.rect == caption:
		return Gadget{Role: Tab, Rect: caption, State: p.state()}, p.of(tab, columnTab) > 0.8
	case p.is(tracks):
		track, found := s.Track(caption)
		if p.of(sliderTrack, knob) > p.of(emptyBar, filledBar) {
			return Gadget{Role: Slider, Rect: track}, found
		}
		return Gadget{Role: ProgressBar, Rect: track}, found && p.of(tracks...) > 0.8
	}
	trace, ask := s.fieldAfter, s.learntAfter
	if p.rect.Min.X < caption.Max.X {
		trace, ask = s.fieldBelow, s.learntBelow
	}
	box := trace(caption)
	if box.Empty() && p.of(boxes...) > 0.8 {
		box = ask(caption)
	}
	if !box.Overlaps(p.rect) {
		return Gadget{}, false
	}
	if box.Dy() > 5*h {
		return Gadget{Role: List, Rect: box}, true
	}
	if end := s.glanceAt(image.Rect(box.Max.X-3*h, box.Min.Y, box.Max.X, box.Max.Y), h, 2); end.of(dropDown, button) > end.of(field) {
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

// isEven reports whether all rows of an area are alike.
func (s *Screen) isEven(area image.Rectangle) bool {
	for y := area.Min.Y + 2; y < area.Max.Y; y += 2 {
		for x := area.Min.X; x < area.Max.X; x++ {
			if geom.Abs(s.luma(x, y)-s.luma(x, area.Min.Y)) >= 2*faintest {
				return false
			}
		}
	}
	return true
}
