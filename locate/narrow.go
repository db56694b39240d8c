package locate

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Narrow answers a locator that needs no scene, on a screen of some size.
// matches gives the places of each Picture in it, in reading order.
func (l Locator) Narrow(size image.Point, matches func(Locator) []Place) Answer {
	if l.IsZero() {
		return Answer{}
	}
	n := l.tree.Value()
	if n.kind == picture {
		return Answer{Places: matches(Picture(n.picture))}
	}
	return n.narrow(n.of.Narrow(size, matches), n.other.Narrow(size, matches), size)
}

func (n *node) narrow(of, anchors Answer, size image.Point) Answer {
	switch n.kind {
	case in:
		return Answer{within(of.Places, n.region), cmp.Or(OffScreen(n.region, size), of.Unseen)}
	case nth:
		return Answer{counted(of.Places, n.n), of.Unseen}
	}
	answer := Answer{Unseen: cmp.Or(of.Unseen, anchors.Unseen)}
	for _, anchor := range anchors.Places {
		for _, p := range counted(n.beside(anchor.Rect, of.Places), 1) {
			answer.Places = append(answer.Places, p.given(anchor))
		}
	}
	return answer.tidy()
}

// within keeps the places inside a region. The edges of a place in doubt are in doubt too.
func within(places []Place, region image.Rectangle) (kept []Place) {
	for _, p := range places {
		if p.Rect.In(region.Inset(-Slack)) || p.Verdict == Perhaps && p.Rect.Overlaps(region.Inset(Slack)) {
			kept = append(kept, p)
		}
	}
	return kept
}

// beside lists the places on the wanted side of an anchor, nearest first.
func (n *node) beside(anchor image.Rectangle, places []Place) []Place {
	turn := func(r image.Rectangle) image.Rectangle { return r }
	if n.kind == below {
		turn = func(r image.Rectangle) image.Rectangle { return image.Rect(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X) }
	}
	a := turn(anchor)
	places = slices.DeleteFunc(slices.Clone(places), func(p Place) bool {
		r := turn(p.Rect)
		return geom.Centre(r).X <= a.Max.X || r.Min.Y >= a.Max.Y || a.Min.Y >= r.Max.Y
	})
	slices.SortStableFunc(places, func(p, q Place) int { return turn(p.Rect).Min.X - turn(q.Rect).Min.X })
	return places
}

// counted keeps each place that may be the nth, counting from 1. None is sure to be once a place in doubt has come before it.
func counted(places []Place, n int) (kept []Place) {
	var sure, perhaps, refused int
	var rival Place
	for _, p := range places {
		least, most := sure+1, sure+perhaps+1
		if p.Verdict == Refused {
			most += refused
		}
		if least <= n && n <= most && perhaps > 0 {
			kept = append(kept, p.unless(rival))
		} else if least <= n && n <= most {
			kept = append(kept, p)
		}
		switch p.Verdict {
		case There:
			sure++
		case Perhaps:
			perhaps, rival = perhaps+1, p
		case Refused:
			refused++
		}
	}
	return kept
}
