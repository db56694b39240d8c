package record

import (
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// echoRow is a row along which changes advanced while a run was typed, and how often they did.
type echoRow struct {
	image.Rectangle
	advances int
}

// echoRows lists those of a run, from the one that advanced most. A spinner elsewhere may outdo the real echo.
func (s *session) echoRows(g *gesture, until time.Time) (rows []echoRow) {
	const startsTried, tallestRow = 32, 3.5 // the second in text heights
	start := g.start.Add(-time.Nanosecond)
	changes, reach := s.film.between(start, until), int(tallestRow*float64(textHeight(s.view(start))))
	// The first key may redraw much else, as when it greys a tool bar.
	second := len(s.film.between(start, g.keyed[min(1, len(g.keyed)-1)]))
	for i, first := range changes {
		if i >= startsTried && (i < second || i >= second+startsTried) {
			continue
		}
		area, count, moment := first.Rectangle, 1, first.at
		for _, c := range changes[i+1:] {
			if !c.Overlaps(cut.Grow(area, image.Pt(reach, 0))) || area.Union(c.Rectangle).Dy() > reach {
				continue
			}
			if c.at != moment && (c.Max.X > area.Max.X || !c.bar && c.Dx() > area.Dx()/2) {
				count, moment = count+1, c.at
			}
			area = area.Union(c.Rectangle)
		}
		if first.Dy() <= reach {
			rows = append(rows, echoRow{area, count})
		}
	}
	slices.SortStableFunc(rows, func(a, b echoRow) int { return b.advances - a.advances })
	return rows
}

// echo is the row that advanced most, and is zero if none did.
func (s *session) echo(g *gesture, until time.Time) (row image.Rectangle, advances int) {
	if rows := s.echoRows(g, until); len(rows) > 0 {
		return rows[0].Rectangle, rows[0].advances
	}
	return row, 0
}

// echoed reports whether the screen plainly showed a run: as many characters as
// were typed, as they were typed, and not all alike. Any doubt is no.
func (s *session) echoed(g *gesture) bool {
	letters := len(slices.DeleteFunc(slices.Clone(g.text), unicode.IsSpace))
	for _, wait := range []time.Duration{s.reaction(), 0, 4 * s.reaction()} {
		until := g.end.Add(wait)
		row, advances := s.echo(g, until)
		screen := s.view(until)
		if screen == nil || advances < min(1+letters/2, 3) {
			continue
		}
		var glyphs []shapes.Glyph
		for _, line := range screen.Lines {
			for _, glyph := range line.Glyphs {
				if geom.Centre(glyph.Rect).In(row) && differ(s.film.crop(g.start, glyph.Rect), s.film.crop(until, glyph.Rect), nil) {
					glyphs = append(glyphs, glyph)
				}
			}
		}
		// Among dots, a caret and a last character in plain view make up to two more shapes.
		commonest := 0
		for _, one := range glyphs {
			commonest = max(commonest, len(slices.DeleteFunc(slices.Clone(glyphs), func(other shapes.Glyph) bool { return !screen.Alike(one, other) })))
		}
		if len(glyphs) >= max(min(letters/2, 8), 2) && 2*commonest <= len(glyphs) {
			return true
		}
	}
	return false
}

// legible reports whether the very words of a run could be read where it changed the screen, before anything else was done.
func (s *session) legible(g *gesture, later []*gesture) bool {
	const slowestEcho = 2 * time.Second
	start, until := g.start.Add(-time.Nanosecond), g.end.Add(slowestEcho)
	if len(later) > 0 && later[0].start.Before(until) {
		until = later[0].start.Add(-time.Nanosecond)
	}
	before, after := s.view(start), s.view(until)
	if before == nil || after == nil {
		return false
	}
	// The words must be in the row that the keys changed. "Weak password" under a hidden one is no echo.
	row, advances := s.echo(g, until)
	if advances < 2 && slices.ContainsFunc(s.film.between(start, until), func(c change) bool { return c.Min.Y >= row.Max.Y || c.Max.Y <= row.Min.Y }) {
		return false
	}
	// They may have been typed onto the end of a line, or have been completed.
	typed := strings.Join(strings.Fields(string(g.text)), " ")
	keptPace := keep(s.echoRows(g, until), func(r echoRow) bool { return r.advances > max(len(g.text)/2, 2) })
	count := func(on *cut.Screen) int {
		return len(keep(s.lines(on), func(line text.Line) bool {
			inRow := line.Rect().Overlaps(row) || slices.ContainsFunc(keptPace, func(r echoRow) bool { return r.Overlaps(line.Rect()) })
			return inRow && (strings.HasSuffix(line.String(), typed) || strings.HasPrefix(line.String(), typed))
		}))
	}
	return count(after) > count(before)
}
