package record

import (
	"cmp"
	"image"
	"slices"
	"time"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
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
	return evidence{[]check{{phrase: pictured(entry), rect: c.Rect}}, at, sure}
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
		unsure := slices.ContainsFunc(withoutSigns(line), func(w text.Word) bool { return !w.Sure || isOdd(w) })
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

// inOneLook gives a picture samples of its look, unless it is an icon away from the pointer, which likeness finds in any.
// Other themes draw a selection, a focus or a pressed button in their own way, so a likeness of those would fail for no fault.
func (s *session) inOneLook(t stretch, c check) check {
	if s.Exact || c.locator.HasWords() {
		return c
	}
	meaning := c.entries()[0].Options().Likeness
	if meaning != nil && len(meaning.Captions) == 0 && !t.rest.In(c.rect.Inset(-c.rect.Dy())) && len(meaning.Icons) == 1 {
		return c
	}
	// A theme may change a program's frame and leave its document, or the other way round. So one
	// sample is the nearest words, and the other those that the session changes least.
	words := keep(s.nearest(t.after, geom.Centre(c.rect)), func(w caption) bool {
		return w.whole && len(w.words()) > shortestPart && digits(w) == 0 && !s.hovered(w.rect, t.until) && s.stayed(w, t.before)
	})
	changes := func(w caption) int {
		return len(keep(s.film.changes, func(change change) bool { return change.Overlaps(w.rect) }))
	}
	steadiest := slices.SortedStableFunc(slices.Values(words), func(a, b caption) int {
		return cmp.Or(changes(a)-changes(b), a.rect.Min.Y-b.rect.Min.Y, a.rect.Min.X-b.rect.Min.X)
	})
	for _, choices := range [][]caption{words, steadiest} {
		if next, found := s.sampleOf(t, choices); found && !slices.ContainsFunc(c.samples, func(known sample) bool { return known.words == next.words }) {
			c.samples = append(c.samples, next)
		}
	}
	return c
}

// sampleOf cuts the first of some captions that has the same pixels on both ends of a stretch.
func (s *session) sampleOf(t stretch, choices []caption) (sample, bool) {
	for _, w := range first(choices, captionsTried) {
		if !s.mayQuote(w.line) || s.quote(w).isZero() {
			continue
		}
		picture, err := t.after.Areas(nil, cut.Grow(w.rect, cut.Margin))
		if err == nil && !differ(s.film.crop(t.start, picture.Rect), s.film.crop(t.until, picture.Rect), nil) && t.after.Count(picture.Pattern) > 0 {
			return sample{w.words(), pictured(s.library.Add(t.after, picture.Exact(), cut.RoleSample, func(*patterns.Pattern, patterns.Match) bool { return true }))}, true
		}
	}
	return sample{}, false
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
