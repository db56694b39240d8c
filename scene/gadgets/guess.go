package gadgets

import "image"

// Plain is the role of words that belong to no gadget, such as a label's or a row's.
const Plain Role = "plain"

// Guess is the network's chances for the gadget that some words are part of.
type Guess struct {
	Roles    map[Role]float64
	States   map[State]float64
	Disabled float64
}

// Guess judges the indicator just before some words, or else the gadget that they stand in.
func (s *Screen) Guess(words image.Rectangle) Guess {
	// What a button or a tab is shows only from far off.
	const reach = 10
	// Anything taller is a portrait or an icon.
	const tallestIndicator = 2.3
	h := words.Dy()
	area, around := words, reach
	p, found := s.leading(words)
	if found && float64(p.rect.Dy()) <= tallestIndicator*float64(h) {
		area, around = p.rect, context+1
	}
	o := s.judge(area, h, around)
	g := Guess{States: map[State]float64{}, Disabled: o.disabled, Roles: map[Role]float64{
		Plain: o.of(nothing), Button: o.of(button), Tab: o.of(others...) - o.of(button), Field: o.of(boxes...),
		TickBox: o.of(tickBox), Radio: o.of(radio), Switch: o.of(toggle),
	}}
	for _, state := range states {
		g.States[state] = o.chance(state)
	}
	return g
}
