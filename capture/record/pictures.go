package record

import (
	"image"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// inPicture makes one check of some lines of a screen. If it is absent from the other, so must any pattern be that stands in for it.
func (s *session) inPicture(screen, other *cut.Screen, lines []dated, whole bool, role string) evidence {
	if len(lines) == 0 {
		return evidence{}
	}
	c, at, sure := cutOf(screen, other, lines, whole)
	if c.Pattern == nil || !sure && screen.Count(c.Pattern) <= other.Count(c.Pattern) {
		return evidence{}
	}
	entry := s.library.Add(screen, c, role, func(p *patterns.Pattern, _ patterns.Match) bool {
		return !sure || s.isAbsent(pictured(&cut.Entry{Pattern: p}), other)
	})
	return evidence{checks: []check{{phrase: pictured(entry), rect: c.Rect}}, at: at, sure: sure}
}

// unread makes a picture of the lines that could not be read for sure, where the rest of a small result is checked in words.
func (s *session) unread(t stretch, came []dated, checked []check) evidence {
	came = keep(came, func(l dated) bool {
		return slices.ContainsFunc(checked, func(c check) bool { return t.after.Window(c.rect) == t.after.Window(l.Rect) })
	})
	if len(keep(came, dated.IsText)) > wholeLines {
		return evidence{}
	}
	lines := s.lines(t.after)
	var areas []image.Rectangle
	for _, line := range lines {
		unsure := slices.ContainsFunc(withoutSigns(line), isUnread)
		isNew := slices.ContainsFunc(came, func(l dated) bool { return coincide(l.Rect, line.Rect()) && len(l.Glyphs) > 1 })
		// A title that is only lit up or dimmed is no result.
		isNew = isNew && (t.before == nil || t.before.Size != t.after.Size || t.after.Scene().Gadgets().Differs(t.before.Scene().Gadgets(), line.Rect()))
		// A row that the edge of its box cuts through depends on the box's size.
		clipped := !cut.Grow(line.Rect(), image.Pt(0, line.Rect().Dy()/2)).In(t.after.Window(line.Rect()))
		quoted := slices.ContainsFunc(checked, func(c check) bool { return line.Rect().In(c.rect) })
		if unsure && isNew && !clipped && !quoted && s.mayQuote(line) && !isHidden(t.after, line.Rect()) && !shortcut.MatchString(line.String()) {
			areas = append(areas, cut.Grow(line.Rect(), cut.Margin))
		}
	}
	if len(areas) == 0 {
		return evidence{}
	}
	// A caption that was read ties them to their window.
	if at := slices.IndexFunc(checked, func(c check) bool {
		return t.after.Window(c.rect) == t.after.Window(areas[0]) && !s.hovered(c.rect, t.until)
	}); at >= 0 {
		areas = append(areas, cut.Grow(checked[at].rect, cut.Margin))
	}
	c, err := t.after.Areas(nil, areas...)
	if err != nil || t.after.Count(c.Pattern) == 0 || t.before.Count(c.Pattern) > 0 {
		return evidence{}
	}
	entry := s.library.Add(t.after, c.Exact(), cut.RoleResult, func(p *patterns.Pattern, _ patterns.Match) bool { return t.before.Count(p) == 0 })
	return evidence{checks: []check{{phrase: pictured(entry), rect: c.Rect}}, sure: true}
}

// isUnread is true of a number that is not sure, and of a word in a script that the reader lacks.
func isUnread(w text.Word) bool {
	length := utf8.RuneCountInString(w.Text)
	telling := keep([]rune(w.Text), func(r rune) bool { return unicode.IsDigit(r) || r == utf8.RuneError })
	return length > 1 && 3*len(telling) > 2*length && w.Rect.Dx() > w.Rect.Dy() && !w.Sure
}

// needsPicture reports whether some new lines are more than a selection, a focus or a style, which each theme draws in its own way.
func (s *session) needsPicture(t stretch, came []dated, picture evidence) bool {
	const leastDrawing = 3 // text heights
	if t.before == nil || t.repeats || picture.at.Sub(t.start) > usualWait || len(s.captions(t.after)) == 0 {
		return true
	}
	c := picture.checks[0]
	meaning := c.entries()[0].Options().Likeness
	words := slices.Concat(keep(s.lines(t.after), s.mayQuote)...)
	// A short word that was not read for sure is described as an icon.
	isWord := slices.ContainsFunc(words, func(w text.Word) bool { return coincide(w.Rect, c.rect) && utf8.RuneCountInString(w.Text) > 1 })
	if meaning != nil && len(meaning.Captions) == 0 && len(meaning.Icons) == 1 && !isWord && !t.rest.In(c.rect.Inset(-c.rect.Dy())) {
		return true
	}
	return slices.ContainsFunc(came, func(l dated) bool {
		under := keep(words, func(w text.Word) bool { return w.Rect.Overlaps(l.Rect) })
		isDrawing := len(under) == 0 && min(l.Rect.Dx(), l.Rect.Dy()) > leastDrawing*textHeight(t.after)
		return l.Rect.Overlaps(c.rect) && (isDrawing || slices.ContainsFunc(under, isUnread))
	})
}

// cutOf cuts from one screen's lines a pattern that is not on another. If
// there is none, it is one that is on both, and sure is false.
func cutOf(screen, other *cut.Screen, lines []dated, whole bool) (c cut.Cut, at time.Time, sure bool) {
	all, last := mainWindow(screen, lines)
	var choices [][]dated
	if len(all) > wholeLines {
		all = keep(all, func(l dated) bool { return len(l.Glyphs) > 1 }) // rounded corners and icons must not crowd out the words
	}
	if whole && len(all) > 0 && len(all) <= wholeLines {
		choices = append(choices, all)
	}
	for _, text := range []bool{true, false} {
		for _, l := range last[:min(len(last), wholeLines)] {
			if l.IsText() == text {
				choices = append(choices, []dated{l})
			}
		}
	}
	// Rows that only changed places are new only together.
	choices = append(choices, last[:min(len(last), 4)], last[:min(len(last), wholeLines)])
	for _, choice := range choices {
		var areas []image.Rectangle
		for _, l := range choice {
			areas = append(areas, cut.Grow(l.Rect, cut.Margin))
		}
		// The first names the pattern.
		label := max(slices.IndexFunc(choice, func(l dated) bool { return l.IsText() && !slices.ContainsFunc(screen.Masks, l.Rect.Overlaps) }), 0)
		areas[0], areas[label] = areas[label], areas[0]
		next, err := screen.Areas(nil, areas...)
		if err != nil || len(choice) > 1 && !next.Size().In(wholeRoom(screen)) || screen.Count(next.Pattern) == 0 {
			continue
		}
		next.Unlike, sure = other, other.Count(next.Pattern) == 0
		if sure || c.Pattern == nil {
			c, at = next, slices.MaxFunc(choice, func(a, b dated) int { return a.at.Compare(b.at) }).at
		}
		if sure {
			break
		}
	}
	return c, at, sure
}

// mayBeHover reports whether the pointer never left an area's surroundings, so that its look may be that of hovering or of a tooltip.
// A run may rest the pointer elsewhere.
func (t stretch) mayBeHover(area image.Rectangle) bool {
	const tooltipReach = 3 // in heights of the area
	near := func(p image.Point) bool {
		return hovers(p, cut.Grow(area, image.Pt(0, tooltipReach*min(area.Dy(), usualHeight))))
	}
	return t.clicked && near(t.rest) && (t.next == image.Point{} || hovers(t.next, area))
}
