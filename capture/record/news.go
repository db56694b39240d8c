package record

import (
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/locate"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// echoOf checks the line that shows the last words of some typing.
func (s *session) echoOf(t stretch) (e evidence) {
	typed := strings.Fields(t.typed)
	for _, c := range s.captions(t.after) {
		if len(typed) == 0 || e.sure || s.stayed(c, t.before) || !strings.Contains(c.words(), typed[len(typed)-1]) || len(c.line) > 2*mostWordsInName {
			continue
		}
		for p := range s.narrowings(s.quote(c), c.on, c.rect) {
			if s.isAbsent(p, t.before) && len(s.places(p, t.clear)) > 0 {
				e.add(c, p, nil)
				break
			}
		}
	}
	return e
}

// restyled checks a caption that stayed, but has become the selected one or has come out of being greyed.
func (s *session) restyled(t stretch, lines []dated) (e evidence) {
	for _, c := range first(s.among(t.after, t.after, lines), wholeLines) {
		// The other cells of a row that was clicked run together differently in each font.
		if away := geom.Distance(t.rest, c.rect); t.clicked && away.Y <= c.height()/2 && away.X > c.height() && digits(c) > 0 {
			continue
		}
		plain := words(c.words()).caption()
		for _, p := range []phrase{plain, plain.orGreyed().highlighted()} {
			if c.whole && !c.isScrap() && !e.sure && s.isAt(p, t.after, c.rect) && s.isAbsent(p, t.before) {
				e.add(c, p, lines)
			}
		}
	}
	return e
}

// undone finds words that the last step brought, and that this one has taken away.
func (s *session) undone(t stretch) evidence {
	for _, c := range t.earlier {
		if t.after != nil && c.locator.HasWords() && c.state == "" && c.mostWords == 0 && s.isAt(c.phrase, t.before, c.rect) && s.isGone(c.phrase, t.after) {
			return evidence{checks: []check{c}, at: t.start, sure: true}
		}
	}
	return evidence{}
}

// evidenceOf prefers words to a picture.
func (s *session) evidenceOf(screen, uncovered, other *cut.Screen, lines []dated, whole bool) evidence {
	if e := s.inWords(screen, uncovered, other, s.reworded(screen, other, lines), whole); e.sure {
		return e
	}
	if whole {
		return s.inPicture(screen, other, lines, whole, cut.RoleResult)
	}
	return s.inPicture(screen, other, lines, whole, cut.RoleTitle)
}

// news checks the lines that a stretch has brought.
func (s *session) news(t stretch, came []dated) evidence {
	came = keep(came, func(l dated) bool { return !t.clicked || !s.isCutShort(t, l) })
	e := s.inPlaces(t, s.reworded(t.after, t.before, came))
	if !slices.ContainsFunc(came, isWhole) {
		e = s.echoOf(t).and(e)
	}
	if !e.sure && !slices.ContainsFunc(came, isWhole) {
		e = s.restyled(t, came)
	}
	if e.sure {
		e = e.and(s.unread(t, came, e.checks))
		e.checks = append(e.checks, s.wordCount(t, came)...)
		return e
	}
	e = s.inPicture(t.after, t.before, came, true, cut.RoleResult)
	if own, _ := mainWindow(t.after, came); e.sure && s.Exact && !slices.ContainsFunc(came, isWhole) {
		if lines := keep(came, func(l dated) bool {
			return l.IsText() && !l.Rect.Overlaps(t.after.Window(own[0].Rect).Inset(-2*l.Rect.Dy()))
		}); len(lines) > 0 {
			e = e.and(s.inPicture(t.after, t.before, lines, true, cut.RoleResult))
		}
	}
	return e
}

// counted is the words that the library's ExpectWords counts.
var counted = locate.Text(text.Phrase{Words: `[\pL\pN]{3}\S*`, Regexp: true}).OrGreyed()

// wordCount checks that a small window that has opened has no further line or button.
func (s *session) wordCount(t stretch, came []dated) []check {
	own, _ := mainWindow(t.after, came)
	if len(own) == 0 || !own[0].whole || !s.inNewWindow(t.after, t.before, own[0].Rect) {
		return nil
	}
	window := t.after.Window(own[0].Rect)
	lines := keep(s.lines(t.after), func(l text.Line) bool { return l.Rect().In(window) && len(withoutSigns(l)) > 0 })
	title, _ := s.titleOf(t.after, window)
	// A title bar shortens the name of a file that does not fit.
	id := s.quote(title.plainPart())
	// The headings of a table look like a title bar too.
	inBar := keep(lines, func(l text.Line) bool {
		return l.Rect().Overlaps(rowAround(title.rect, t.after)) && len(l.String()) >= shortestPart
	})
	if len(lines) > wholeLines || len(inBar) > 1 || id.isZero() || !s.isOnlyAt(id.window(), t.after, window) {
		return nil
	}
	// A word that is hidden or unclear now may be plain in another run.
	most := len(s.places(phrase{locator: counted.Inside(id.window().locator)}, t.after))
	long := keep(slices.Concat(lines...), func(w text.Word) bool { return utf8.RuneCountInString(w.Text) >= shortestPart })
	if most == 0 || slices.ContainsFunc(lines, func(l text.Line) bool { return isHidden(t.after, l.Rect()) }) {
		return nil
	}
	return []check{{phrase: id, mostWords: max(most, len(long)), rect: title.rect}}
}

// inPlaces checks the words of a new window. Without one, a result may be in two places: a list, and a count of its rows.
func (s *session) inPlaces(t stretch, lines []dated) (e evidence) {
	const mostPlaces, mostTried = 2, 4
	// A new button that is clicked next belongs to a dialog, even if noise hides that its frame is new.
	for _, c := range s.among(t.after, t.clear, lines) {
		if frame, _ := c.on.Scene().Gadgets().Around(c.rect); t.next.In(frame) && isButton(c) && !slices.ContainsFunc(lines, isWhole) {
			own := keep(lines, func(l dated) bool { return t.after.Window(l.Rect) == t.after.Window(c.rect) })
			if e = s.inWords(t.after, t.clear, t.before, own, true); len(e.checks) > 1 {
				return e
			}
		}
	}
	for tried, places := 0, 0; len(lines) > 0 && places < mostPlaces && tried < mostTried; tried++ {
		own, _ := mainWindow(t.after, lines)
		more := s.inWords(t.after, t.clear, t.before, lines, true)
		if e.sure {
			more.checks = keep(more.checks, func(c check) bool { return !c.isNarrowed() })
		}
		if more.sure && len(more.checks) > 0 && (!more.frail || !e.sure) {
			e, places = e.and(more), places+1
		}
		if len(own) == 0 || more.sure && own[0].whole {
			break
		}
		lines = keep(lines, func(l dated) bool { return t.after.Window(l.Rect) != t.after.Window(own[0].Rect) })
	}
	return e
}

// isEndOf reports whether a caption is the first or the last words of a longer one, in their place.
func (c caption) isEndOf(longer caption) bool {
	own, all := c.line.String(), longer.line.String()
	return c.rect.In(longer.rect.Inset(-2)) && (strings.HasPrefix(all, own+" ") || strings.HasSuffix(all, " "+own))
}

// isCutShort reports whether a line is what a menu or a tooltip has left of a longer one.
func (s *session) isCutShort(t stretch, l dated) bool {
	if t.opensMenu {
		menu := t.after.Window(image.Rect(8, 8, 12, 12).Add(t.rest).Intersect(t.after.Bounds()))
		if !l.Rect.In(menu) && l.Rect.Overlaps(menu.Inset(-l.Rect.Dy())) {
			return true
		}
	}
	// Its words tell that too, where the pop-up has joined what is left to its own lines.
	left := keep(s.captions(t.after), func(c caption) bool { return c.rect.Overlaps(l.Rect) })
	if len(left) > 0 && !slices.ContainsFunc(left, func(c caption) bool { return !slices.ContainsFunc(s.captions(t.before), c.isEndOf) }) {
		return true
	}
	return t.before != nil && t.before.Size == t.after.Size && slices.ContainsFunc(t.before.Lines, func(old shapes.Line) bool {
		kept, lost := l.Rect.Inset(1), old.Rect.Dx()-l.Rect.Dx()
		// A right click may also select the line that its menu covers.
		return l.Rect.In(old.Rect.Inset(-1)) && (t.opensMenu && lost > 1 || lost > l.Rect.Dy() && !differ(s.film.crop(t.start, kept), s.film.crop(t.until, kept), nil))
	})
}
