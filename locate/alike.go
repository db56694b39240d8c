package locate

import (
	"cmp"
	"image"

	"github.com/lootrig/lootrig/patterns"
)

// Exactly keeps all the pictures in l from being found by likeness.
func (l Locator) Exactly() Locator {
	return l.rewrite(func(n *node) { n.exactly = n.kind == picture || n.kind == among })
}

// OrAlike lets the pictures in l that have a likeness be found by it, where they show nowhere exactly. allowed may leave some out.
func (l Locator) OrAlike(allowed func(*patterns.Pattern) bool) Locator {
	return l.rewrite(func(n *node) {
		n.orAlike = n.kind == picture && !n.exactly && n.picture.HasLikeness() && allowed(n.picture)
	})
}

// rewrite returns l with each of its nodes changed.
func (l Locator) rewrite(change func(*node)) Locator {
	if l.IsZero() {
		return l
	}
	n := l.tree.Value()
	change(&n)
	n.of, n.other = n.of.rewrite(change), n.other.rewrite(change)
	return n.locator()
}

func (s *search) pictures(n *node, area image.Rectangle) (answer Answer) {
	// An exact match anywhere shows that the machine still has the look from which the picture was cut.
	if n.orAlike && len(s.find(Picture(n.picture), s.Bounds()).Places) == 0 {
		places, err := s.Likeness.Find(s.ctx, n.picture, area)
		s.err = cmp.Or(s.err, err)
		for _, place := range places {
			p := Place{Match: place.Match, Alike: true}
			if place.Doubt != "" {
				p.Verdict, p.Cause = Perhaps, place.Doubt
			}
			answer.Places = append(answer.Places, p)
		}
		return answer
	}
	for _, match := range s.Matches(n.picture, area.Inset(-Slack)) {
		answer.Places = append(answer.Places, Place{Match: match})
	}
	return answer
}
