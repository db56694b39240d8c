package record

import (
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/text"
)

// target is where a mouse statement acts.
type target struct {
	// code is the place, as an argument. It rests on anchor, which was at rect of a screen. A bare point has none.
	code
	anchor phrase
	rect   image.Rectangle
	on     *cut.Screen
	// caption is set if the gadget is known by it, and class if that is one of the library's.
	caption, class string
	// doubt says what the film could not prove of it.
	doubt string
}

func at(anchor phrase, on *cut.Screen, rect image.Rectangle) target {
	return target{code: anchor.code, anchor: anchor, rect: rect, on: on}
}

// click is a use of the mouse that needs a target.
type click struct {
	at image.Point
	// seen is when its gadget was not yet under the pointer. It was used at pressed,
	// the pointer went on at left, and the next gesture came at done.
	seen, pressed, left, done time.Time
	// precise is set if another spot of the same gadget would not do as well, and loose if any of the row would.
	precise, loose   bool
	wheel, opensMenu bool
}

// aim finds a target that the film proves: one that is in a single place, from which a click lands on the same gadget.
// Words come first, then an icon, then a distance from words, and last a picture.
func (s *session) aim(c click) target {
	screen := s.view(c.seen)
	if screen == nil {
		return position(c.at)
	}
	screens := []*cut.Screen{screen}
	// A pointer that has not moved since a scroll hides what it clicks. That shows once it has left.
	if later := s.view(c.done); isHidden(screen, vicinity.Add(c.at)) && s.sameGadgets(c.at, c.seen, c.done) {
		screens = []*cut.Screen{later, screen}
	}
	for _, way := range []func(click, *cut.Screen) (target, bool){s.onWords, s.onIndicator, s.onIcon, s.inRow, s.afterWords, s.inField, s.inCell, s.besideWords} {
		for _, on := range screens {
			if t, found := way(c, on); found && s.staysAlone(t, screen) && s.staysAlone(t, s.view(c.pressed)) {
				return t
			}
		}
	}
	return s.onPicture(c, screen)
}

// staysAlone reports whether a target has no second place on another screen. The pointer may hide its own.
func (s *session) staysAlone(t target, on *cut.Screen) bool {
	places := s.places(t.anchor, on)
	return len(places) == 0 || len(places) == 1 && places[0].Rect.Overlaps(t.rect)
}

func position(at image.Point) target {
	return target{code: codef("Point(%d, %d)", at.X, at.Y), doubt: "nothing could be recognised there, so it goes by its position"}
}

// onWords is for a click on a caption, or on the button around one.
func (s *session) onWords(c click, on *cut.Screen) (target, bool) {
	for _, near := range first(s.nearest(on, c.at), 2) {
		h := near.height()
		frame, framed := on.Scene().Gadgets().Around(near.rect)
		switch touches := c.at.In(cut.Grow(near.rect, image.Pt(h/3, h/2))); {
		case near.isLetter() || near.isShortcut() || s.isParted(c, near):
		case touches && (c.precise || len(near.line) > mostWordsInName) && !isButton(near):
			return s.withinWords(c, near)
		case touches || framed && c.at.In(frame) && isButton(near):
			return s.byCaption(near)
		}
	}
	return target{}, false
}

// isParted reports whether an edge lies between a click and a caption. That of a row may show only once it is lit or selected.
func (s *session) isParted(c click, near caption) bool {
	screens := []*cut.Screen{near.on, s.view(c.pressed)}
	// A menu that the click opened has an edge at the pointer.
	if !c.opensMenu {
		screens = append(screens, s.view(c.left))
	}
	return slices.ContainsFunc(screens, func(on *cut.Screen) bool {
		return s.stayed(near, on) && on.Parted(c.at, near.rect)
	})
}

// isButton reports whether a caption stands alone in the middle of a frame, perhaps after an icon.
func isButton(c caption) bool {
	frame, framed := c.on.Scene().Gadgets().Around(c.rect)
	h, off := c.height(), geom.Centre(c.rect).X-geom.Centre(frame).X
	// A tick box has a frame too while it has the focus.
	if _, ticks := indicatorOf(c); framed && ticks {
		return false
	}
	return framed && off >= -h/2 && off <= 3*h/2 && frame.Dx() <= c.rect.Dx()+12*h
}

// byCaption aims at the middle of a caption.
func (s *session) byCaption(c caption) (target, bool) {
	p, found := s.pinned(s.quote(c), c.on, c.rect)
	t := at(p, c.on, c.rect)
	if c.whole {
		t.caption, t.class = c.words(), classOf(c)
	}
	return t, found
}

// withinWords keeps the very spot of a line, by the fewest words around it that are in one place.
func (s *session) withinWords(c click, line caption) (target, bool) {
	const mostAround = 3
	word := max(slices.IndexFunc(line.line, func(w text.Word) bool { return c.at.X < w.Rect.Max.X }), 0)
	if c.at.X >= line.rect.Max.X {
		word = len(line.line) - 1
	}
	parts := []caption{line}
	if len(line.line) > mostAround {
		parts = []caption{line.part(word, word+1), line.part(word-1, word+2), line.part(word-mostAround, word+mostAround+1)}
	}
	for _, part := range parts {
		p := s.quote(part)
		if p.isZero() || len(withoutSigns(part.line)) == 0 || !s.isOnlyAt(p, line.on, part.rect) {
			continue
		}
		place, _ := s.only(p, line.on)
		return along(at(p, line.on, place.Rect), c.at), true
	}
	t, found := s.byCaption(line)
	return along(at(t.anchor, t.on, t.rect), c.at), found
}
