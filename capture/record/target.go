package record

import (
	"image"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/locate"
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
	return target{code: codef("%v", anchor), anchor: anchor, rect: rect, on: on}
}

// isBare reports whether it is the middle of its anchor.
func (t target) isBare() bool { return t.format == "%v" }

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
// Words come first, then an icon, then a distance from words, and last a picture of whatever is there.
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
	ways := []func(click, *cut.Screen) (target, bool){s.onWords, s.onIndicator, s.onIcon, s.inRow}
	// The wheel turns all the icons and cells of a pane alike, and a button within a box is not that box.
	if c.wheel {
		ways = append(ways[:2], s.inRow, s.afterWords, s.inField, s.besideWords, s.onIcon)
	} else if !s.isOnDrawing(c.at, screen) {
		ways = append(ways, s.afterWords, s.inField, s.inCell, s.besideWords)
	}
	var exact []target
	for _, way := range append(ways, s.besideNumber, s.onSign, s.byCounting, s.onPatch) {
		for _, on := range screens {
			t, found := way(c, on)
			if !found || !s.staysAlone(t, screen) || !s.staysAlone(t, s.view(c.pressed)) {
				continue
			}
			if s.Exact || !t.anchor.isExact() {
				return t
			}
			exact = append(exact, t)
		}
	}
	if exact != nil {
		return exact[0]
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
		// Brackets part the buttons of a console, which read as one line.
		if item := near.plainPartAt(c.at); !c.precise && len(item.line) > 0 && len(item.line) < len(near.line) && len(item.line) <= mostWordsInName && !item.isSingle() {
			if t, found := s.byCaption(item); found {
				return t, true
			}
		}
		h := near.height()
		frame, framed := on.Scene().Gadgets().Around(near.rect)
		_, ticks := indicatorOf(near)
		switch touches := c.at.In(cut.Grow(near.rect, image.Pt(h/3, h/2))); {
		case near.isLetter() || near.isShortcut() || s.isParted(c, near):
		case touches && (c.precise || len(near.line) > mostWordsInName || slices.ContainsFunc(near.line, isBracket)) && !isButton(near) && !ticks:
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
	if t, found := s.afterKeyNumber(c); found {
		return t, true
	}
	if s.isCrowded(c) && !c.isScrap() && !c.isLabel() {
		c.whole = false
	}
	quoted := s.quote(c)
	p, found := s.pinned(quoted, c.on, c.rect)
	// Other words that are in doubt of being the caption would spoil a click. No neighbour may tell them apart, or the doubt may come only in another font.
	if !quoted.isZero() && (!found || p.locator == quoted.locator && (s.nearlyRepeats(c) || !c.whole && c.isScrap())) && !s.showsTwice(c) {
		p, found = s.pinned(quoted.sure(), c.on, c.rect)
	}
	t := at(p, c.on, c.rect)
	if c.whole {
		t.caption, t.class = c.words(), classOf(c)
	}
	return t, found
}

// afterKeyNumber is for a caption that touches the number of its key, as in a console's key bar. Only their colours part them, so another look may read them as one word.
func (s *session) afterKeyNumber(c caption) (target, bool) {
	for _, w := range slices.Concat(s.lines(c.on)...) {
		if gap := c.rect.Min.X - w.Rect.Max.X; strings.Trim(w.Text, "0123456789") != "" || !leftOf(w.Rect, c.rect.Add(image.Pt(2, 0))) || 4*gap > c.height() {
			continue
		}
		p, both := matching(w.Text+" ?"+regexp.QuoteMeta(c.words())), w.Rect.Union(c.rect)
		return at(p, c.on, both), s.isOnlyAt(p, c.on, both)
	}
	return target{}, false
}

// byCounting is for a caption that no neighbour tells from its likes.
func (s *session) byCounting(c click, on *cut.Screen) (target, bool) {
	nearest := s.nearest(on, c.at)
	if len(nearest) == 0 {
		return target{}, false
	}
	near := nearest[0]
	p := s.quote(near)
	if p.isZero() || !c.at.In(near.rect.Inset(-near.height()/2)) {
		return target{}, false
	}
	p = p.nth(1 + slices.IndexFunc(s.places(p, on), func(found locate.Place) bool { return coincide(found.Rect, near.rect) }))
	t := at(p, on, near.rect)
	t.doubt = counting
	return t, s.isOnlyAt(p, on, near.rect)
}

const counting = "its target is in several places, and is told from the others only by counting"

// showsTwice reports whether another line reads as a caption does, for sure or not.
func (s *session) showsTwice(c caption) bool {
	return slices.ContainsFunc(s.lines(c.on), func(l text.Line) bool {
		same := caption{line: withoutSigns(l), whole: true}.words() == c.words() || !c.whole && strings.Contains(l.String(), c.words())
		return same && !l.Rect().Overlaps(c.rect)
	})
}

// nearlyRepeats reports whether a caption's words stand in a longer line, beside a character that could pass for an icon or a space that could end a caption.
func (s *session) nearlyRepeats(c caption) bool {
	for _, found := range s.places(words(c.words()).orGreyed(), c.on) {
		longer := keep(s.lines(c.on), func(l text.Line) bool { return l.Rect().Overlaps(found.Rect) && !l.Rect().Overlaps(c.rect) })
		if slices.ContainsFunc(slices.Concat(longer...), func(w text.Word) bool {
			gap := max(w.Rect.Min.X-found.Rect.Max.X, found.Rect.Min.X-w.Rect.Max.X)
			return gap > 0 && gap <= 2*c.height() && (len(w.Text) == 1 || 3*gap >= 2*c.height())
		}) {
			return true
		}
	}
	return false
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
