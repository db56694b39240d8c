package likeness

import (
	"context"
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// Engine names likeness as what found a match.
const Engine = "likeness"

const (
	// The scales run from 200% shown at 100%, to a small video mode on a 1080p dongle.
	smallestScale, largestScale = 0.45, 3.2
	// A thing may grow or shrink by widestDrift more than the text around it. Beyond that it is a heading, or has another role.
	widestDrift = 1.6
)

// Place is where a pattern's meaning is, or may be.
type Place struct {
	patterns.Match
	// Doubt, if set, is why its words are not sure.
	Doubt string
}

// Find returns the places in an area that mean what one of a pattern's pictures does.
func (s *Screen) Find(ctx context.Context, p *patterns.Pattern, area image.Rectangle) (places []Place, err error) {
	for _, alike := range p.Likenesses() {
		if err := s.prepare(ctx); err != nil {
			return nil, err
		}
		m := newMeaning(alike)
		searched := area
		if len(m.Likes) > 0 {
			searched = s.picture.Rect
		}
		candidates, err := s.candidates(ctx, m, searched)
		if err != nil {
			return nil, err
		}
		var confirmed []candidate
		for _, c := range candidates {
			if s.confirm(m, &c) {
				confirmed = append(confirmed, c)
			}
		}
		for _, c := range confirmed {
			if c.Rect.Overlaps(area) && m.amongLikes(&c, confirmed) && !slices.ContainsFunc(places, func(other Place) bool { return geom.Centre(c.found[0]).In(other.Rect) }) {
				places = append(places, c.Place)
			}
		}
	}
	return places, nil
}

// Shapes returns the places in an area of the first icon of a pattern, whatever is around it and in whatever state it is.
func (s *Screen) Shapes(ctx context.Context, p *patterns.Pattern, l *patterns.Likeness, area image.Rectangle) (places []patterns.Match, err error) {
	if err := s.prepare(ctx); err != nil {
		return nil, err
	}
	m := newMeaning(patterns.Alike{Likeness: l, Picture: p.Image(), Options: p.Options()})
	candidates, err := s.candidates(ctx, m, area)
	for _, c := range candidates {
		places = append(places, patterns.Match{Rect: c.extent(m)})
	}
	return places, err
}

func (s *Screen) candidates(ctx context.Context, m *meaning, area image.Rectangle) (all []candidate, err error) {
	add := func(place image.Rectangle, score float64, doubt string) {
		c := candidate{Place: Place{patterns.Match{Score: score, Variant: m.Variant, Engine: Engine}, doubt}, found: []image.Rectangle{place}}
		was := m.things[0]
		c.scale = math.Sqrt(float64(place.Dx()*place.Dy()) / float64(was.Dx()*was.Dy()))
		if len(m.Captions) == 0 {
			c.scale = float64(side(place)) / float64(side(was))
		}
		drift := 1.0
		if m.TextHeight > 0 && s.textHeight > 0 {
			drift = c.scale * float64(m.TextHeight) / float64(s.textHeight)
		}
		if c.scale >= smallestScale && c.scale <= largestScale && max(drift, 1/drift) <= widestDrift {
			all = append(all, c)
		}
	}
	for _, caption := range m.Captions {
		places, err := s.page.Find(ctx, text.Phrase{Words: caption.Text}, area)
		places = slices.DeleteFunc(slices.Clone(places), func(p text.Place) bool { return !s.sameCaption(caption, p) })
		if err != nil || len(places) == 0 {
			return nil, err
		}
		m.words = append(m.words, places)
	}
	if len(m.Captions) > 0 {
		for _, p := range m.words[0] {
			add(p.Rect, 1, p.Doubt)
		}
		return all, nil
	}
	for _, c := range s.clusters() {
		scale := float64(side(c.rect)) / float64(side(m.things[0]))
		if !c.rect.Overlaps(area) || scale < smallestScale || scale > largestScale {
			continue
		}
		if place, score, alike := m.shapes[0].resembles(c); alike && (m.Icons[0].Lettering || !s.isWords(c.rect)) && s.vicinity(place).isWhole(c.over(place), m.Icons[0]) {
			add(place, score, "")
		}
	}
	return all, nil
}

// sameCaption reports whether some words stand in their line, and are drawn, as a caption was.
func (s *Screen) sameCaption(was patterns.Caption, is text.Place) bool {
	follows, precedes := s.neighbours(is.Rect)
	if follows && !was.Follows || precedes && !was.Precedes {
		return false
	}
	ground, groundBefore := groundOfWords(s.picture, is.Rect), toneOf(was.Ground)
	ink, inkBefore := inkOf(s.picture, is.Rect, ground), toneOf(was.Ink)
	// Thin strokes take on much of a coloured ground's chroma.
	if !sameHue(inkBefore, ink) && inkBefore.hueDistance(ink) >= ground.chroma()*0.6 {
		return false
	}
	contrast := contrasts(inkBefore.y-groundBefore.y, groundBefore, ink.y-ground.y, ground)
	if was.Greyed != is.Greyed {
		return contrast >= closeContrast // both are at the edge of what counts as greyed
	}
	// A theme leaves coloured words their colour, and so changes their contrast.
	return contrast >= leastContrast || inkBefore.chroma() >= coloured && ground.dark() != groundBefore.dark()
}
