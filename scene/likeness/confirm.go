package likeness

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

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
	near := s.vicinity(c.extent(m).Union(geom.Union(c.found)))
	clusters := findClusters(s.picture, near.blots)
	for len(c.found) < len(m.things) {
		place, found := s.nextIcon(m, c, near, clusters)
		if !found {
			return false
		}
		if i := len(c.found) - len(m.Captions); m.Icons[i].Roles != nil && m.fills[i].mayDiffer(fillingOf(s.picture, place), gadgets.State(m.Icons[i].State), m.isGreyed()) {
			c.Doubt = cmp.Or(c.Doubt, unclearState)
		}
		c.found = append(c.found, place)
	}
	c.Rect = c.extent(m)
	var grounds []tone
	for i, element := range m.Elements() {
		was, is := settingOf(element), s.setting(c.found[i], i < len(m.Captions))
		if was.ground.distance(is.ground) > groundNoise && (element.Around.A == 0 || !was.sameState(is)) {
			return false
		}
		if was.ofButton && isPressedOtherwise(was, is) {
			return false
		}
		grounds = append(grounds, is.ground)
	}
	if c.Rect.Empty() || !s.nothingElse(m, c, near.icons, grounds) {
		return false
	}
	if len(m.Captions) > 0 {
		same, doubt := s.sameRole(m.Captions[0], c.found[0], len(m.Icons) > 0)
		if !same {
			return false
		}
		c.Doubt = cmp.Or(c.Doubt, doubt)
	}
	c.Rect = c.Rect.Intersect(s.picture.Rect)
	return s.aim(m, c)
}

// nextIcon looks among some clusters for the first icon that a candidate still lacks.
func (s *Screen) nextIcon(m *meaning, c *candidate, near vicinity, clusters []cluster) (place image.Rectangle, found bool) {
	i := len(c.found) - len(m.Captions)
	wanted, was := m.shapes[i], m.Icons[i]
	box, same, differs := s.sameTickBox(m, c)
	// The network may misread a lamp, whose shape and colour are sure.
	if differs && m.fills[i].colour.chroma() < coloured {
		return place, false
	}
	// Faint strokes are traced differently each time, so the place where it should be is tried too.
	from := c.nearest(m, geom.Centre(was.Rect))
	due := image.Rectangle{c.project(m, from, was.Rect.Min), c.project(m, from, was.Rect.Max)}
	if !due.Empty() && due.In(s.picture.Rect) {
		clusters = append(slices.Clip(clusters), newCluster(s.picture, blot{rect: due, peak: level(math.Abs(wanted.step))}))
	}
	for _, other := range clusters {
		if !c.near(m, other.rect) {
			continue
		}
		if place, score, alike := wanted.resembles(other); alike && near.isWhole(other.over(place), was) {
			c.Score = min(c.Score, score)
			return place, true
		}
	}
	return box, same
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
