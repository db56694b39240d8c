package record

import (
	"slices"
	"strings"
	"time"

	"github.com/lootrig/lootrig/hid"
)

// screenful is more than a keystroke's echo changes, and less than a new line or prompt does. It counts squares of a text height.
const screenful = 8

// waitedBetween reports whether the person paused between two gestures, for the screen to change by an area.
func (s *session) waitedBetween(last, next *gesture, area int) bool {
	const pause = 900 * time.Millisecond
	if next.start.Sub(last.end) < pause {
		return false
	}
	h := textHeight(s.view(next.start.Add(-time.Nanosecond)))
	area *= h * h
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
