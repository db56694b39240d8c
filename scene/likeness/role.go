package likeness

import (
	"cmp"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

// The gadget network is often unsure of words on a real screen. So a caption keeps every role that it
// may have. Two captions differ in role if they have none in common, and agree if each may be what the other most likely is.

// title is the role of a window's title.
const title gadgets.Role = "title"

// A chance under possible rules a thing out, and one over sure settles it.
const possible, sure = 0.05, 0.85

const (
	unclearState = "perhaps shown, but its state is unclear"
	unclearRole  = "perhaps shown, but it may be another kind of gadget"
)

// noteRole says what gadget a caption is part of. icons are those of its picture.
func (s *Screen) noteRole(c *patterns.Caption, icons []patterns.Element) {
	guess := s.Gadgets().Guess(c.Rect)
	c.Roles = s.roles(c.Rect, guess, len(icons) > 0)
	// Words alone say nothing to the network of being disabled, and a lamp's colour says more.
	bare := guess.Roles[gadgets.Plain]+guess.Roles[gadgets.Tab] >= 1-sure && c.Roles[0] != string(gadgets.Button) && c.Roles[0] != string(gadgets.Field)
	isLamp := func(icon patterns.Element) bool { return median(s.picture, icon.Rect).chroma() >= coloured }
	if !bare && !slices.ContainsFunc(icons, isLamp) && max(guess.Disabled, 1-guess.Disabled) > sure {
		c.Disabled = new(guess.Disabled > sure)
	}
	if s.isSelectedRow(c.Rect) {
		c.State = string(gadgets.On)
		return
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
	wasRow := was.State != "" && !slices.Contains(was.Roles, string(gadgets.Tab))
	standsAlone := toneOf(was.Ground).distance(toneOf(was.Around)) < standsOut/2
	switch {
	case wasRow && !s.hasNextRow(s.lineOf(words)), standsAlone && s.isSelectedRow(words):
		return false, ""
	case was.State != "" && !wasRow:
		chance = guess.States[gadgets.State(was.State)]
	}
	if was.Disabled != nil && guess.Roles[gadgets.Plain] < sure {
		chance = min(chance, map[bool]float64{true: guess.Disabled, false: 1 - guess.Disabled}[*was.Disabled])
	}
	roles := s.roles(words, guess, withIcon)
	switch {
	case chance < 1-sure || !slices.ContainsFunc(roles, func(role string) bool { return slices.Contains(was.Roles, role) }):
		return false, ""
	case chance < 0.5:
		return true, unclearState
	case !leadsTo(was.Roles, roles) || !leadsTo(roles, was.Roles):
		return true, unclearRole
	}
	return true, ""
}

// leadsTo reports whether the likeliest of some roles is among others. A title or a tab may be drawn as plain words.
func leadsTo(roles, others []string) bool {
	has := func(roles []string, role gadgets.Role) bool { return slices.Contains(roles, string(role)) }
	return slices.Contains(others, roles[0]) || roles[0] == string(gadgets.Plain) && has(roles, title) && has(others, title) ||
		others[0] == string(gadgets.Plain) && has(roles, gadgets.Tab)
}

// roles lists all that some words may be, the likeliest first. withIcon is set if their picture has an icon too.
func (s *Screen) roles(words image.Rectangle, guess gadgets.Guess, withIcon bool) (roles []string) {
	// A tab that is behind may be bare words, so the network suspects all bare words of being one.
	const mayBeTab, isTab, mayBeField = 0.7, 0.95, 0.2
	chances, line := maps.Clone(guess.Roles), s.lineOf(words)
	frame, framed := s.Gadgets().Around(words)
	if framed {
		s.weighAlignment(chances, line, frame)
	}
	framed = framed || chances[gadgets.Button] >= mayBeField && math.Abs(s.relief(words)) >= bevelled
	_, listed := s.listGround(line)
	switch {
	case listed: // the items of a menu, and a selected row, look like a column of tabs
		chances[gadgets.Plain] += chances[gadgets.Tab]
		chances[gadgets.Tab] = 0
	case chances[gadgets.Tab] >= isTab:
	case framed && chances[gadgets.Button] > chances[gadgets.Field]:
		chances[gadgets.Button] += chances[gadgets.Tab]
	case framed && chances[gadgets.Field] >= mayBeField:
		chances[gadgets.Field] += chances[gadgets.Tab]
	default:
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
		switch is, mayBe := s.isTitle(line); {
		case is:
			chances[title], chances[gadgets.Plain] = plain, 0
		case mayBe:
			chances[title] = plain
		}
	}
	byChance := func(a, b gadgets.Role) int { return cmp.Or(cmp.Compare(chances[b], chances[a]), cmp.Compare(a, b)) }
	for _, role := range slices.SortedFunc(maps.Keys(chances), byChance) {
		if chances[role] >= possible {
			roles = append(roles, string(role))
		}
	}
	return roles
}

// weighAlignment tells a button from a field that is drawn alike. A button's caption is in the middle of its frame, and a field's text at the start.
func (s *Screen) weighAlignment(chances map[gadgets.Role]float64, line, frame image.Rectangle) {
	// An arrow after a button's caption takes less than widestArrow text heights.
	const rarely, widestArrow = 0.02, 3
	h := line.Dy()
	spare, rest := frame.Max.X-line.Max.X-(line.Min.X-frame.Min.X), image.Rect(line.Max.X+h/3, line.Min.Y, frame.Max.X-h/3, line.Max.Y)
	switch {
	case spare > widestArrow*h, 2*spare > 3*h && len(findBlots(s.picture, rest)) == 0:
		chances[gadgets.Button] *= rarely
	case geom.Abs(spare) <= h:
		chances[gadgets.Field] *= rarely
	}
	total := 0.0
	for _, chance := range chances {
		total += chance
	}
	for role := range chances {
		chances[role] /= total
	}
}

// lineOf is the place of the whole caption that has some words.
func (s *Screen) lineOf(words image.Rectangle) image.Rectangle {
	if at := slices.IndexFunc(s.captions, func(l text.Line) bool { return geom.Centre(words).In(l.Rect()) }); at >= 0 {
		return s.captions[at].Rect()
	}
	return words
}

// isTitle says whether a line is surely a window's title, and whether it may be.
func (s *Screen) isTitle(line image.Rectangle) (is, mayBe bool) {
	const deepest = 4 // text heights
	h, window := line.Dy(), s.Window(line, image.Rectangle{})
	if _, listed := s.listGround(line); listed || window != s.picture.Rect && line.Min.Y-window.Min.Y > deepest*h {
		return false, false
	}
	centred := geom.Abs(geom.Centre(line).X-geom.Centre(window).X) <= 2*h
	onBar := groundOfWords(s.picture, line).distance(median(s.picture, image.Rect(window.Min.X, line.Max.Y+2*h, window.Max.X, line.Max.Y+3*h))) >= 2*standsOut
	return window != s.picture.Rect && (centred || onBar) && s.IsTitle(line), true
}

// isSelectedRow reports whether some words have another ground than the rows above and below them.
func (s *Screen) isSelectedRow(words image.Rectangle) bool {
	line := s.lineOf(words)
	others, listed := s.listGround(line)
	return listed && others.distance(groundOfWords(s.picture, line)) >= standsOut
}

// hasNextRow reports whether another line stands just above or below one, as in a list.
func (s *Screen) hasNextRow(line image.Rectangle) bool {
	const reach = 4 // text heights
	column := image.Rect(line.Min.X, line.Min.Y-reach*line.Dy(), line.Max.X, line.Max.Y+reach*line.Dy())
	return slices.ContainsFunc(s.captions, func(l text.Line) bool { return l.Rect().Overlaps(column) && !l.Rect().Overlaps(line) })
}

// listGround reports whether a line is one of three that start under one another, as the items of a menu do, and gives the ground of the other two.
// It has that ground too, or else it is a selected row between them.
func (s *Screen) listGround(line image.Rectangle) (ground tone, listed bool) {
	const reach, nextRow = 6, 3 // text heights
	h, own, others := line.Dy(), groundOfWords(s.picture, line), 0
	var above, below []tone
	for _, caption := range s.captions {
		r := caption.Rect()
		down := r.Min.Y - line.Min.Y
		if r.Overlaps(line) || geom.Abs(r.Min.X-line.Min.X) > max(h/5, 2) || geom.Abs(down) > reach*h {
			continue
		}
		switch other := groundOfWords(s.picture, r); {
		case other.distance(own) < standsOut:
			others++
		case geom.Abs(down) > nextRow*h:
		case down < 0:
			above = append(above, other)
		default:
			below = append(below, other)
		}
	}
	if others >= 2 {
		return own, true
	}
	for _, ground := range above {
		if slices.ContainsFunc(below, func(other tone) bool { return other.distance(ground) < standsOut }) {
			return ground, true
		}
	}
	return ground, false
}
