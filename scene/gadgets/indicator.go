package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Indicator returns the tick box, radio button or switch of a caption: just before it, or else next after it.
func (s *Screen) Indicator(caption image.Rectangle) (Gadget, bool) {
	p, found := s.indicator(caption)
	if !found {
		return Gadget{}, false
	}
	g := s.asIndicator(p.rect, p.opinion)
	s.states.LoadOrStore(g.Rect, g.State)
	return g, true
}

func (s *Screen) indicator(caption image.Rectangle) (piece, bool) {
	if p, found := s.sunkenBefore(caption); found {
		return p, true
	}
	h := caption.Dy()
	p, found := s.leading(caption)
	if !found {
		if box, trails := s.trailing(caption); trails {
			return box, true
		}
		p, found = s.after(caption)
		found = found && p.is(indicators) && !s.hasWordsBehind(p.rect, caption)
	}
	if !found {
		return p, false
	}
	p.opinion = s.judge(p.rect, indicatorHeight(p.rect, h), context+1)
	// The caption's first letters can look a little like a box.
	return p, p.is(indicators) && (p.isIndicator() || !geom.Centre(p.rect).In(caption))
}

// leading looks for the indicator before a caption in each view, as one that stands close between words can be missed.
func (s *Screen) leading(caption image.Rectangle) (piece, bool) {
	h := caption.Dy()
	for _, view := range views {
		b := newBand(caption.Min.X-(widestGap+context)*h, caption.Min.X+context*h, middleOf(caption), view*float64(h))
		if p, found := s.before(caption, s.read(b)); found && (view == 1 || p.isIndicator()) {
			return p, true
		}
	}
	return piece{}, false
}

// indicatorUnit is the text height that usually goes with an indicator.
func indicatorUnit(indicator image.Rectangle) int { return max(1, indicator.Dy()*2/3) }

// indicatorHeight is the text height at which to judge an indicator. Many themes scale their text and not their indicators.
func indicatorHeight(indicator image.Rectangle, h int) int {
	return min(max(indicatorUnit(indicator), h*2/3), h*5/4)
}

// widestGap is the most text heights between a caption and the indicator before it. A menu has room for an icon there.
const widestGap = 4

// before picks the indicator that a caption follows. The reader may have taken it for the caption's first letter.
func (s *Screen) before(caption image.Rectangle, frames []verdict) (piece, bool) {
	h := caption.Dy()
	all := slices.DeleteFunc(runs(frames, indicators), func(p piece) bool { return p.rect.Min.X > caption.Min.X+h/3 })
	if len(all) == 0 {
		return piece{}, false
	}
	p := all[len(all)-1]
	// In a list, an icon may stand between a tick box and its caption.
	box := all[max(len(all)-2, 0)]
	mayBeIcon := !p.isIndicator() || p.of(indicators...) < box.of(tickBox) && p.rect.Dy() > box.rect.Dy()+1
	if mayBeIcon && box.of(tickBox) >= surelyIndicator && s.hasOnlyIcon(box.rect, caption) {
		return box, true
	}
	gap := image.Rect(p.rect.Max.X+h/3, caption.Min.Y, caption.Min.X-h/3, caption.Max.Y)
	return p, caption.Min.X-p.rect.Max.X <= 5*h/2 || gap.Dx() <= widestGap*h && (s.isPlain(gap, h) || s.hasOnlyIcon(p.rect, caption))
}

// hasOnlyIcon reports whether what stands between an indicator and a caption is about square, and taller than words.
func (s *Screen) hasOnlyIcon(indicator, caption image.Rectangle) bool {
	h := caption.Dy()
	icon := s.inkIn(image.Rect(indicator.Max.X+2, caption.Min.Y-h/2, caption.Min.X-2, caption.Max.Y+h/2), s.groundOf(caption), ink)
	return icon.Min.Y < caption.Min.Y-1 && 3*icon.Dy() >= 4*h && 3*icon.Dx() <= 5*icon.Dy() && caption.Min.X-icon.Max.X <= h
}

// after returns the gadget that follows a caption, with no other words between them.
func (s *Screen) after(caption image.Rectangle) (piece, bool) {
	h := caption.Dy()
	from, to := caption.Max.X-h/3, s.clearAfter(caption)+h/2
	for _, p := range s.pieces(newBand(from-context*h, to+2*context*h, middleOf(caption), float64(h))) {
		if p.rect.Min.X >= from && !s.isGap(p, caption) {
			return p, p.rect.Min.X <= to
		}
	}
	return piece{}, false
}

// isGap reports whether a piece is only the empty stretch of a row. The network can take that for a box if rules part the rows.
func (s *Screen) isGap(p piece, caption image.Rectangle) bool {
	const doubtful = 0.2
	return p.of(nothing) > doubtful && s.isBare(image.Rect(p.rect.Min.X, caption.Min.Y, p.rect.Max.X, caption.Max.Y), s.groundOf(caption).y)
}

// NextIndicator returns the indicator that follows a caption, which may be its own or the next caption's.
func (s *Screen) NextIndicator(caption image.Rectangle) (image.Rectangle, bool) {
	h := caption.Dy()
	p, found := s.after(caption)
	if !found || !p.is(indicators) || p.rect.Min.X < caption.Max.X+h/4 {
		return image.Rectangle{}, false
	}
	p.opinion = s.judge(p.rect, h, context+1)
	return p.rect, p.isIndicator()
}

// hasWordsBehind reports whether a tick box or a radio button has a caption of its own. The word behind a switch may be its state.
func (s *Screen) hasWordsBehind(indicator, caption image.Rectangle) bool {
	h := caption.Dy()
	behind := image.Rect(indicator.Max.X+h/4, caption.Min.Y, indicator.Max.X+2*h, caption.Max.Y)
	// The side of a pane is no word.
	for x := behind.Min.X; x < behind.Max.X; x++ {
		if s.isRule(x, indicator) {
			behind.Max.X = x
		}
	}
	return 10*indicator.Dx() < 14*indicator.Dy() && !s.isPlain(behind, h)
}

// isIndicator reports whether something is surely no icon or letter.
func (o *opinion) isIndicator() bool { return o.of(indicators...) >= 0.9 }

// role is the likeliest kind of indicator.
func (o *opinion) role() Role {
	switch max(o.of(tickBox), o.of(radio), o.of(toggle)) {
	case o.of(radio):
		return Radio
	case o.of(toggle):
		return Switch
	}
	return TickBox
}

func (s *Screen) asIndicator(area image.Rectangle, o opinion) Gadget {
	g := Gadget{Role: o.role(), Rect: area, Unsure: !o.isIndicator()}
	if g.Role == Switch {
		state, confirmed := s.switchState(area, o)
		g.State, g.Unsure = state, g.Unsure && !confirmed
	} else {
		g.State = s.boxState(area, o)
	}
	if g.Unsure {
		g.State = Unclear
	}
	return g
}

// StandsAlone reports whether an indicator is clear of words on its left, and so is not their last letter.
func (s *Screen) StandsAlone(indicator image.Rectangle) bool {
	h := indicator.Dy()
	return s.isPlain(image.Rect(indicator.Min.X-h/3, indicator.Min.Y, indicator.Min.X-1, indicator.Max.Y), h)
}

// State is that of an indicator: one that Indicator has returned, or else whichever fills an area.
func (s *Screen) State(indicator image.Rectangle) State {
	if state, known := s.states.Load(indicator); known {
		return state.(State)
	}
	return s.asIndicator(indicator, s.judge(indicator, indicatorUnit(indicator), context)).State
}
