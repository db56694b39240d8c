package likeness

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/lootrig/lootrig/frame"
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

// meaning is a Likeness, ready to be searched for.
type meaning struct {
	patterns.Alike
	things []image.Rectangle
	shapes []*shape
	// fills are the median colours of the icons.
	fills []tone
	// words has the places of each caption on the screen.
	words [][]text.Place
}

func newMeaning(alike patterns.Alike) *meaning {
	m := &meaning{Alike: alike, things: thingsOf(alike.Likeness)}
	for _, icon := range m.Icons {
		// What does not count in the picture is ground.
		const margin = 4
		around := image.NewRGBA(icon.Rect.Inset(-margin))
		draw.Draw(around, around.Rect, image.NewUniform(icon.Ground), image.Point{}, draw.Src)
		draw.Draw(around, around.Rect, m.Picture, around.Rect.Min, draw.Over)
		picture, place := frame.FromImage(around), icon.Rect.Sub(around.Rect.Min)
		m.shapes = append(m.shapes, newShape(picture, place, toneOf(icon.Ground), m.Picture.Rect.Sub(around.Rect.Min)))
		m.fills = append(m.fills, median(picture, place))
	}
	return m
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
		if score, alike := m.shapes[0].resembles(c); alike && !s.isWords(c.rect) && s.vicinity(c.rect).isWhole(c, m.Icons[0]) {
			add(c.rect, score, "")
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

// confirm looks for the rest of the things, and for anything that the picture did not have.
func (s *Screen) confirm(m *meaning, c *candidate) bool {
	for len(c.found) < len(m.Captions) {
		places := m.words[len(c.found)]
		at := slices.IndexFunc(places, func(p text.Place) bool { return c.near(m, p.Rect) })
		if at < 0 {
			return false
		}
		c.found, c.Doubt = append(c.found, places[at].Rect), cmp.Or(c.Doubt, places[at].Doubt)
	}
	near := s.vicinity(c.extent(m).Union(union(c.found)))
	clusters := findClusters(s.picture, near.blots)
	for len(c.found) < len(m.things) {
		wanted := m.shapes[len(c.found)-len(m.Captions)]
		at := slices.IndexFunc(clusters, func(i cluster) bool {
			if !c.near(m, i.rect) {
				return false
			}
			score, alike := wanted.resembles(i)
			if alike {
				c.Score = min(c.Score, score)
			}
			return alike && near.isWhole(i, m.Icons[len(c.found)-len(m.Captions)])
		})
		box, same, differs := s.sameTickBox(m, c)
		if differs || at < 0 && !same {
			return false
		}
		if at >= 0 {
			box = clusters[at].rect
		}
		c.found = append(c.found, box)
	}
	c.Rect = c.extent(m)
	var grounds []tone
	for i, element := range m.Elements() {
		was, is := settingOf(element), s.setting(c.found[i], i < len(m.Captions))
		if was.ground.distance(is.ground) > groundNoise && (element.Around.A == 0 || !was.sameState(is)) {
			return false
		}
		grounds = append(grounds, is.ground)
	}
	if c.Rect.Empty() || !s.nothingElse(m, c, near.icons, grounds) {
		return false
	}
	if len(m.Captions) > 0 {
		same, doubt := s.sameRole(m.Captions[0], c.found[0])
		if !same {
			return false
		}
		c.Doubt = cmp.Or(c.Doubt, doubt)
	}
	c.Rect = c.Rect.Intersect(s.picture.Rect)
	return s.aim(m, c)
}

// nothingElse reports whether a candidate has only the picture's things where the picture counts. A tick or a value there is another state.
func (s *Screen) nothingElse(m *meaning, c *candidate, icons []icon, grounds []tone) bool {
	shown := func(at image.Point) bool {
		at = at.Sub(c.Rect.Min)
		return counts(m.Picture, m.Options, image.Pt(at.X*m.Picture.Rect.Dx()/c.Rect.Dx(), at.Y*m.Picture.Rect.Dy()/c.Rect.Dy()))
	}
	within := func(r image.Rectangle) bool { return 4*area(r.Intersect(c.Rect)) >= 3*area(r) }
	extra := func(r image.Rectangle) bool {
		return shown(geom.Centre(r)) && !slices.ContainsFunc(c.found, func(known image.Rectangle) bool { return geom.Centre(r).In(known.Inset(-2)) })
	}
	for _, line := range s.captions {
		for _, w := range line {
			if within(w.Rect) && extra(w.Rect) {
				return false
			}
		}
	}
	body := c.Rect
	for _, i := range icons {
		if first := c.found[0]; len(m.Captions) == 0 && !i.frame && i.peak >= 3*faintestEdge && encloses(i.rect, first) && side(i.rect) < 3*side(first) {
			return false // the icon is only the sign within a larger one
		}
		if i.frame && geom.Centre(c.Rect).In(i.rect) {
			body = body.Intersect(i.rect)
		} else if !i.frame && i.notable() && slices.ContainsFunc(i.parts, func(part image.Rectangle) bool { return side(part) > 3 && within(part) && extra(part) }) {
			return false
		}
	}
	return s.plainBetween(interior(body), append(badges(icons, c.found), c.found...), grounds, shown)
}

// aim places the click, and reports whether it could.
func (s *Screen) aim(m *meaning, c *candidate) bool {
	if m.ClicksField {
		field, found := s.Gadgets().Field(c.found[0])
		c.Click = geom.Centre(field)
		return found
	}
	click := geom.Centre(m.Picture.Rect)
	if m.Options.Click != nil {
		click = *m.Options.Click
	}
	c.Click = c.place(m, click)
	return c.Click.In(s.picture.Rect)
}
