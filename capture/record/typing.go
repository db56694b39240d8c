package record

import (
	"image"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/scene/shapes"
)

// screenful is more pixels than a keystroke's echo changes, and fewer than a new line or prompt does.
const screenful = 1500

// waitedBetween reports whether the person paused between two gestures, for the screen to change by an area.
func (s *session) waitedBetween(last, next *gesture, area int) bool {
	const pause = 900 * time.Millisecond
	if next.start.Sub(last.end) < pause {
		return false
	}
	for _, c := range s.film.between(last.end, next.start) {
		if !c.bar && !s.ticks(c.Rectangle, c.at) {
			area -= c.Dx() * c.Dy()
		}
	}
	return area < 0
}

// continues joins characters into runs of typing, with their corrections.
func (s *session) continues(last, next *gesture) bool {
	switch {
	case last.kind == markingSecret && next.kind == typing:
		*last, last.marked = *next, true
	case last.kind != typing:
		return false
	case next.kind == markingSecret:
		last.marked = true
	case next.is(hid.KeyBackspace) && len(last.text) > 0:
		last.text, last.keyed = last.text[:len(last.text)-1], append(last.keyed, next.start)
	case next.kind == typing && !s.waitedBetween(last, next, screenful):
		last.text, last.keyed = append(last.text, next.text...), append(last.keyed, next.start)
	default:
		return false
	}
	return true
}

// findSecrets decides of each run of typing whether it may be written down.
func (s *session) findSecrets(gestures []*gesture) []*gesture {
	marked := false
	for i, g := range gestures {
		// A mark holds for the next typing, whatever clicks come first.
		if marked = marked || g.kind == markingSecret; g.kind == typing {
			g.marked, marked = g.marked || marked, false
			g.secret = g.marked || strings.TrimSpace(string(g.text)) != "" && !s.echoed(g) && !s.legible(g, gestures[i+1:])
		}
	}
	gestures = slices.DeleteFunc(gestures, func(g *gesture) bool { return g.kind == markingSecret || g.kind == typing && len(g.text) == 0 })
	// A pause does not end a secret, and a lone key that shows nothing is a command.
	gestures = merge(gestures, func(last, next *gesture) bool {
		joins := last.kind == typing && next.kind == typing && last.secret && (next.secret || last.marked) && (last.marked || !s.waitedBetween(last, next, 20*screenful))
		if joins {
			last.text, last.keyed = append(last.text, next.text...), append(last.keyed, next.keyed...)
		}
		return joins
	})
	var secrets []string
	for i, g := range gestures {
		if g.secret && !g.marked && len(g.text) == 1 && !besideSecret(gestures, i) {
			g.secret = false
		}
		if g.secret {
			secrets = append(secrets, string(g.text))
		}
	}
	for _, g := range gestures {
		// A secret that is typed again, in plain view or within other text, is still one.
		repeats := func(secret string) bool {
			return string(g.text) == secret || len(secret) >= 4 && strings.Contains(string(g.text), secret)
		}
		if g.kind == typing && (g.secret || slices.ContainsFunc(secrets, repeats)) {
			g.secret = true
		}
	}
	s.followEchoes(gestures)
	return gestures
}

// besideSecret reports whether only editing keys lie between a run and another that is hidden.
func besideSecret(gestures []*gesture, at int) bool {
	editing := []hid.Key{hid.KeyLeft, hid.KeyRight, hid.KeyHome, hid.KeyEnd, hid.KeyBackspace, hid.KeyDelete}
	for _, way := range []int{-1, 1} {
		i := at + way
		for i >= 0 && i < len(gestures) && slices.Contains(editing, gestures[i].key()) {
			i += way
		}
		if i >= 0 && i < len(gestures) && gestures[i].secret {
			return true
		}
	}
	return false
}

// echo finds the row along which changes advanced while a run was typed, and counts the advances.
func (s *session) echo(g *gesture, until time.Time) (row image.Rectangle, advances int) {
	changes := s.film.between(g.start.Add(-time.Nanosecond), until)
	for i, first := range changes[:min(len(changes), 32)] {
		area, count, moment := first.Rectangle, 1, first.at
		for _, c := range changes[i+1:] {
			if c.Dy() > 48 || c.Min.Y >= area.Max.Y || c.Max.Y <= area.Min.Y || c.Min.X > area.Max.X+48 || c.Max.X < area.Min.X-48 || area.Union(c.Rectangle).Dy() > 48 {
				continue
			}
			if c.at != moment && (c.Max.X > area.Max.X || !c.bar && c.Dx() > area.Dx()/2) {
				count, moment = count+1, c.at
			}
			area = area.Union(c.Rectangle)
		}
		if first.Dy() <= 48 && count > advances {
			row, advances = area, count
		}
	}
	return row, advances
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
				if middle := glyph.Rect.Min.Add(glyph.Rect.Max).Div(2); middle.In(row) && differ(s.film.crop(g.start, glyph.Rect), s.film.crop(until, glyph.Rect), nil) {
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
	// It may have been typed onto the end of a word, or have been completed.
	typed := strings.Join(strings.Fields(string(g.text)), " ")
	count := func(on *cut.Screen) (n int) {
		lines, _ := on.Scene().Text.Lines(s.ctx, on.Bounds()) // without them it stays a secret
		for _, line := range lines {
			if area := line.Rect().Intersect(on.Bounds()); differ(s.film.crop(start, area), s.film.crop(until, area), nil) {
				n += strings.Count(line.String(), typed)
			}
		}
		return n
	}
	return count(after) > count(before)
}

// flows joins typing that is in plain view with the Tab and Enter that go with it.
func (s *session) flows(last, next *gesture) bool {
	if last.kind != typing || last.secret || next.secret || last.text[len(last.text)-1] == '\n' || s.waitedBetween(last, next, 2*screenful) {
		return false
	}
	switch {
	case next.is(hid.KeyEnter):
		last.text = append(last.text, '\n')
	case next.is(hid.KeyTab):
		last.text = append(last.text, '\t')
	case next.kind == typing:
		last.text = append(last.text, next.text...)
	default:
		return false
	}
	return true
}
