package gadgets

import (
	"image"
	"slices"
)

// Limits on the network's chance that a gadget is disabled.
const (
	// Below this it need not be compared with others.
	surelyBright = 0.01
	// Below these it is enabled, if its words are strong. Those of a switch or a slider seldom fade with it, and so say less.
	// Those of a tick box or a radio button do, but not on a web page.
	brightAlone, brightBesideWords, brightWithWords = 0.06, 0.1, 0.3
	// Above this it is disabled, if anything else says so too.
	likelyDisabled = 0.75
	// Above this it is disabled, even under strong words.
	surelyDisabled = 0.97
)

// IndicatorEnabled says whether a caption and its tick box, circle or switch, if it has one, can be used.
// others are the captions around it.
func (s *Screen) IndicatorEnabled(caption image.Rectangle, words Ink, others []image.Rectangle) State {
	p, found := s.indicator(caption)
	if !found {
		return words.Enabled()
	}
	bright := brightBesideWords
	if p.role() == Switch {
		bright = brightAlone
	}
	switch {
	case words.Greyed && words.Usual: // grey words sway the network too
		return Unclear
	case words.Faded && (words.Greyed && p.disabled > brightWithWords || p.disabled > (likelyDisabled+surelyDisabled)/2):
		return Off
	case words.Greyed:
		return Unclear
	case p.disabled > surelyDisabled && (p.state() != Off || !s.IsPale(caption)): // pale words sway its view of an empty box
		return Off
	case !words.Faded && (p.disabled <= surelyBright || p.role() == Switch && p.disabled < bright):
		return On
	}
	r := s.rank(p, caption, others)
	switch {
	case (r.words == fainter || r.look == fainter) && p.disabled > likelyDisabled:
		return Off
	case r.words == fainter, r.look == fainter, words.Faded && r.words == unranked:
		return Unclear
	case p.disabled < bright, (r.words == stronger || r.look == stronger) && p.disabled < likelyDisabled:
		return On
	}
	return Unclear
}

// standing is how something compares with the others of its kind.
type standing int

// Each of these overrules those before it.
const (
	unranked standing = iota
	alike
	stronger
	fainter
)

func standingOf(own, other int) standing {
	switch {
	case isFainter(own, other):
		return fainter
	case isFainter(other, own):
		return stronger
	}
	return alike
}

// ranking compares a caption and its indicator with those around them. One theme's disabled look is another's enabled one.
type ranking struct{ words, look standing }

func (s *Screen) rank(p piece, caption image.Rectangle, others []image.Rectangle) (r ranking) {
	outline := func(p piece) int {
		levels, _ := s.Strength(p.rect.Inset(-1))
		return levels
	}
	hue := func(p piece) int { return s.inkOf(p.rect.Inset(-p.rect.Dy() / 4)).hueFrom(colour{}) }
	for other, q := range s.neighbours(caption, others) {
		if (q.role() == Switch) != (p.role() == Switch) {
			continue
		}
		// To be stronger counts only beside one that looks disabled, and to be fainter only beside one that does not.
		weigh := func(st standing) standing {
			if st == stronger && q.disabled < likelyDisabled || st == fainter && q.disabled > surelyDisabled {
				return alike
			}
			return st
		}
		r.words = max(r.words, weigh(standingOf(s.percent(caption), s.percent(other))))
		switch {
		case p.role() == Switch:
		case p.state() == Off && q.state() == Off:
			r.look = max(r.look, weigh(standingOf(outline(p), outline(q))))
		case p.state() != Off && q.state() == On && hue(p) < vivid/2 && hue(q) >= 2*vivid:
			r.look = fainter
		}
	}
	return r
}

// ButtonEnabled says whether the button with a caption can be used.
func (s *Screen) ButtonEnabled(caption image.Rectangle, words Ink, others []image.Rectangle) State {
	o := s.judge(caption, caption.Dy(), context+1)
	if o.of(button) < 0.5 {
		return words.Enabled()
	}
	if s.isWashedOut(caption) || s.isOutshone(caption, others) {
		return words.weigh(o.disabled, surelyBright)
	}
	return words.weigh(o.disabled, brightWithWords)
}

// isOutshone reports whether a caption is a quarter weaker than another of its row on the same ground. A web page fades a plain button no further.
func (s *Screen) isOutshone(caption image.Rectangle, others []image.Rectangle) bool {
	return slices.ContainsFunc(others, func(other image.Rectangle) bool {
		level := other.Min.Y < caption.Max.Y && caption.Min.Y < other.Max.Y
		return level && s.groundOf(other).from(s.groundOf(caption)) < ink/2 && !s.isColoured(other) && 100*s.percent(caption) < 78*s.percent(other)
	})
}

// SliderEnabled says whether a slider can be used. Its knob shows that best.
func (s *Screen) SliderEnabled(track image.Rectangle) State {
	knob, found := s.Knob(track)
	if !found {
		return Unclear
	}
	return Ink{}.weigh(s.judge(knob, trackUnit(track), 2*context).disabled, brightAlone)
}

// weigh sets the chance that a gadget is disabled against its words. Either can mislead: a web page
// may fade only the box, and a theme may grey out all of a window that lacks the focus.
func (i Ink) weigh(disabled, bright float64) State {
	switch {
	case i.Faded && !i.Usual && (i.Greyed || disabled > brightWithWords), !i.Greyed && disabled > surelyDisabled:
		return Off
	case disabled < bright && i.Enabled() == On:
		return On
	}
	return Unclear
}
