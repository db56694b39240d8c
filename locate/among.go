package locate

import (
	"cmp"
	"image"
	"slices"

	"github.com/lootrig/lootrig/patterns"
)

// Among finds the icon of l by its neighbours too. row is a picture of it with them, whose click point is the icon's middle.
func (l Locator) Among(row *patterns.Pattern) Locator {
	return node{kind: among, of: l, look: row}.locator()
}

// among lets a row choose among several places of an icon, and find one that another look has redrawn.
func (s *search) among(n *node, area image.Rectangle) Answer {
	of, icon := s.find(n.of, area), n.of.root()
	if icon.kind != picture || len(of.Places) == 1 && !of.Places[0].Alike || len(of.Places) == 0 && n.exactly {
		return of
	}
	seats, err := s.Likeness.FindSeats(s.ctx, n.look, icon.picture.Size(), n.of.Unnarrowed() != n.of)
	s.err = cmp.Or(s.err, err)
	var seated Answer
	for _, seat := range seats {
		known := s.find(icon.locator(), area).With(There)
		switch at := slices.IndexFunc(known, func(p Place) bool { return seat.Click.In(p.Rect) }); {
		case at >= 0:
			seated.Places = append(seated.Places, known[at])
		case !seat.SameLook && !n.exactly: // in the same look, an icon that differs is another icon
			seated.Places = append(seated.Places, Place{Match: seat.Match, Alike: true})
		}
	}
	if len(seated.Places) == 0 {
		return of
	}
	// What narrows the icon holds for its seats too.
	narrowing := s.on(s.Scene)
	narrowing.answers[question{icon.locator(), area}] = seated.tidy()
	seated = narrowing.find(n.of, area)
	s.err = cmp.Or(s.err, narrowing.err)
	if len(seated.Places) == 0 {
		return of
	}
	return seated
}
