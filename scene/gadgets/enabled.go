package gadgets

import "image"

// Ink is how weak a caption is.
type Ink struct {
	// Greyed is by itself, and Faded is beside the captions around it.
	Greyed, Faded bool
}

// Limits on the network's chance that a gadget is disabled.
const (
	// Below these it is enabled, if its words are strong. Those of a switch or a slider seldom fade with it, and so say less.
	// Those of a tick box or a radio button do, but not on a web page.
	brightAlone, brightBesideWords, brightWithWords = 0.1, 0.15, 0.3
	// Below this it need not be compared with others.
	surelyBright = 0.03
	// Above this it is disabled, even under strong words.
	surelyDisabled = 0.97
)

// IndicatorEnabled says whether a caption and its tick box, circle or switch, if it has one, can be used.
// others are the captions around it.
func (s *Screen) IndicatorEnabled(caption image.Rectangle, words Ink, others []image.Rectangle) State {
	p, found := s.indicator(caption)
	switch {
	case !found:
		return words.Enabled()
	case p.role() == Switch:
		return words.weigh(p.disabled, brightAlone)
	}
	state := words.weigh(p.disabled, brightBesideWords)
	if state == On && p.disabled > surelyBright && s.isOutshone(p, caption, others) {
		return Unclear
	}
	return state
}

// isOutshone reports whether an indicator is much paler than another: an empty one in its outline, or a marked one in its colour.
// One theme's disabled look is another's enabled one.
func (s *Screen) isOutshone(p piece, caption image.Rectangle, others []image.Rectangle) bool {
	const stronger = 150 // percent
	contrast := func(p piece) int {
		levels, _ := s.Strength(p.rect.Inset(-1))
		return levels
	}
	hue := func(p piece) int { return s.inkOf(p.rect.Inset(-p.rect.Dy() / 4)).hueFrom(colour{}) }
	for _, q := range s.neighbours(caption, others) {
		switch {
		case p.state() == Off && q.state() == Off && 100*contrast(q) > stronger*contrast(p),
			p.state() != Off && q.state() == On && hue(p) < vivid/2 && hue(q) >= 2*vivid:
			return true
		}
	}
	return false
}

// ButtonEnabled says whether the button with a caption can be used.
func (s *Screen) ButtonEnabled(caption image.Rectangle, words Ink) State {
	o := s.judge(caption, caption.Dy(), context+1)
	if o.of(button) < 0.5 {
		return words.Enabled()
	}
	return words.weigh(o.disabled, brightWithWords)
}

// SliderEnabled says whether a slider can be used. Its knob shows that best.
func (s *Screen) SliderEnabled(track image.Rectangle) State {
	knob, found := s.Knob(track)
	if !found {
		return Unclear
	}
	return Ink{}.weigh(s.judge(knob, trackUnit(track), 2*context).disabled, brightAlone)
}

// Enabled judges by the words alone.
func (i Ink) Enabled() State {
	if i.Greyed || i.Faded {
		return Off
	}
	return On
}

// weigh sets the chance that a gadget is disabled against its words. Either can mislead: a web page
// may fade only the box, and a theme may grey out all of a window that lacks the focus.
func (i Ink) weigh(disabled, bright float64) State {
	switch {
	case i.Faded && (i.Greyed || disabled > brightWithWords), !i.Greyed && disabled > surelyDisabled:
		return Off
	case disabled < bright && i.Enabled() == On:
		return On
	}
	return Unclear
}
