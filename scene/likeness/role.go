package likeness

import (
	"image"
	"maps"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

// The gadget network is often unsure of words on a real screen. So a caption keeps every role that it
// may have, and two captions differ in role only if they have none in common.

// title is the role of a window's title.
const title gadgets.Role = "title"

// A chance under possible rules a thing out, and one over sure settles it.
const possible, sure = 0.05, 0.85

const unclearState = "perhaps shown, but its state is unclear"

// noteRole says what gadget a caption is part of. icons are those of its picture.
func (s *Screen) noteRole(c *patterns.Caption, icons []patterns.Element) {
	guess := s.Gadgets().Guess(c.Rect)
	c.Roles = s.roles(c.Rect, guess, len(icons) > 0)
	// Words alone say nothing to the network of being disabled, and a lamp's colour says more.
	bare := guess.Roles[gadgets.Plain]+guess.Roles[gadgets.Tab] >= 1-sure
	isLamp := func(icon patterns.Element) bool { return median(s.picture, icon.Rect).chroma() >= coloured }
	if !bare && !slices.ContainsFunc(icons, isLamp) && max(guess.Disabled, 1-guess.Disabled) > sure {
		c.Disabled = new(guess.Disabled > sure)
	}
	for state, chance := range guess.States {
		if guess.Roles[gadgets.Tab] > sure && chance > sure {
			c.State = string(state)
		}
	}
}

// sameRole reports whether some words may be part of the same kind of gadget as a caption was, and in its state.
func (s *Screen) sameRole(was patterns.Caption, words image.Rectangle, withIcon bool) (same bool, doubt string) {
	if was.Roles == nil {
		return true, ""
	}
	guess := s.Gadgets().Guess(words)
	chance := 1.0
	if was.State != "" {
		chance = guess.States[gadgets.State(was.State)]
	}
	if was.Disabled != nil && guess.Roles[gadgets.Plain] < sure {
		chance = min(chance, map[bool]float64{true: guess.Disabled, false: 1 - guess.Disabled}[*was.Disabled])
	}
	if chance < 1-sure || !slices.ContainsFunc(s.roles(words, guess, withIcon), func(role string) bool { return slices.Contains(was.Roles, role) }) {
		return false, ""
	}
	if chance < 0.5 {
		return true, unclearState
	}
	return true, ""
}

// roles lists all that some words may be. withIcon is set if their picture has an icon too.
func (s *Screen) roles(words image.Rectangle, guess gadgets.Guess, withIcon bool) (roles []string) {
	// A tab that is behind may be bare words, so the network suspects all bare words of being one.
	const mayBeTab, isTab = 0.7, 0.95
	chances := maps.Clone(guess.Roles)
	_, framed := s.Gadgets().Around(words)
	// The items of a menu look like a column of tabs.
	if (chances[gadgets.Tab] < isTab || s.isListed(words)) && (!framed || chances[gadgets.Tab] > chances[gadgets.Button]) {
		chances[gadgets.Plain] += chances[gadgets.Tab]
	}
	if chances[gadgets.Tab] < mayBeTab {
		chances[gadgets.Tab] = 0
	}
	// Without a frame, it may be only a row that has the focus or the pointer.
	if !framed {
		chances[gadgets.Plain] += chances[gadgets.Button] + chances[gadgets.Field]
	}
	// An icon is easily taken for a tick box, and is compared in any case.
	if withIcon {
		chances[gadgets.Plain] += chances[gadgets.TickBox] + chances[gadgets.Radio] + chances[gadgets.Switch]
	}
	if plain := chances[gadgets.Plain]; plain >= possible {
		switch is, mayBe := s.isTitle(words); {
		case is:
			chances[title], chances[gadgets.Plain] = plain, 0
		case mayBe:
			chances[title] = plain
		}
	}
	for _, role := range slices.Sorted(maps.Keys(chances)) {
		if chances[role] >= possible {
			roles = append(roles, string(role))
		}
	}
	return roles
}

// isTitle says whether some words are surely in a window's title, and whether they may be.
func (s *Screen) isTitle(words image.Rectangle) (is, mayBe bool) {
	const deepest = 4 // text heights
	line, h := words, words.Dy()
	if at := slices.IndexFunc(s.captions, func(l text.Line) bool { return geom.Centre(words).In(l.Rect()) }); at >= 0 {
		line = s.captions[at].Rect()
	}
	window := s.Window(line, image.Rectangle{})
	if s.isListed(line) || window != s.picture.Rect && line.Min.Y-window.Min.Y > deepest*h {
		return false, false
	}
	centred := geom.Abs(geom.Centre(line).X-geom.Centre(window).X) <= 2*h
	onBar := groundOfWords(s.picture, line).distance(median(s.picture, image.Rect(window.Min.X, line.Max.Y+2*h, window.Max.X, line.Max.Y+3*h))) >= 2*standsOut
	return window != s.picture.Rect && (centred || onBar) && s.IsTitle(line), true
}

// isListed reports whether a line is one of three that start under one another, as the items of a menu do.
func (s *Screen) isListed(line image.Rectangle) bool {
	const reach = 6 // text heights
	h, ground, others := line.Dy(), groundOfWords(s.picture, line), 0
	for _, caption := range s.captions {
		r := caption.Rect()
		if !r.Overlaps(line) && geom.Abs(r.Min.X-line.Min.X) <= h/5 && geom.Abs(r.Min.Y-line.Min.Y) <= reach*h && groundOfWords(s.picture, r).distance(ground) < standsOut {
			others++
		}
	}
	return others >= 2
}
