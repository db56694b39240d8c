package likeness

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/gadgets"
)

// Each theme draws its own tick boxes, radio buttons and switches, so these are known by their state where their shape differs.

// tickBoxOf returns the tick box of a caption, if it is surely one and is surely on or off.
func (s *Screen) tickBoxOf(caption image.Rectangle) (box gadgets.Gadget, found bool) {
	box, found = s.gadgets().Indicator(caption)
	return box, found && !box.Unsure && (box.State == gadgets.On || box.State == gadgets.Off)
}

// noteTickBox gives its state to the icon that is the first caption's tick box.
func (s *Screen) noteTickBox(l *patterns.Likeness) {
	if len(l.Captions) == 0 || len(l.Icons) == 0 {
		return
	}
	box, found := s.tickBoxOf(l.Captions[0].Rect)
	for i, icon := range l.Icons {
		if found && geom.SamePlace(box.Rect, icon.Rect) {
			l.Icons[i].Role, l.Icons[i].Ticked = string(box.Role), new(box.State == gadgets.On)
		}
	}
}

// sameTickBox returns a candidate's tick box, if its next thing is one in the same state. Its hue must stay, as it may be a square lamp.
func (s *Screen) sameTickBox(m *meaning, c *candidate) (image.Rectangle, bool) {
	i := len(c.found) - len(m.Captions)
	was := m.Icons[i]
	if was.Ticked == nil || len(m.Captions) == 0 {
		return image.Rectangle{}, false
	}
	box, found := s.tickBoxOf(c.found[0])
	return box.Rect, found && string(box.Role) == was.Role && (box.State == gadgets.On) == *was.Ticked && c.near(m, box.Rect) && sameHue(m.fills[i], median(s.picture, box.Rect))
}
