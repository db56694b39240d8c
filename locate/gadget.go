package locate

import (
	"image"

	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/shapes"
)

// reshape answers the relations that turn a place into a part of its gadget, or drop it.
func (s *search) reshape(k kind, p Place) (Place, bool) {
	on, shape, found := s.Gadgets(), p.Rect, true
	switch k {
	case box:
		shape = s.boxAround(p)
	case field:
		return s.field(p)
	case largestBox:
		shape, found = shapes.LargestBox(s.Picture, p.Rect)
	case indicator:
		var g gadgets.Gadget
		g, found = on.Indicator(s.caption(p))
		if found && on.MayBeIcon(s.caption(p)) {
			on.CompareIndicator(s.caption(p), s.nearby(p.Rect))
		}
		shape = g.Rect
	case ticked, mixed:
		return inState(k, p, on.State(p.Rect))
	case caret:
		shape, found = on.Caret(p.Rect)
	case compartment:
		shape = on.Compartment(p.Rect)
	case track:
		shape, found = on.Track(s.caption(p))
	case knob:
		shape, found = on.Knob(p.Rect)
	case filled:
		var sure bool
		shape, sure = on.Filled(p.Rect)
		if !sure {
			return p.given(doubt("a bar whose filled part cannot be told from the rest")), true
		}
		found = !shape.Empty()
	}
	return covering(shape).given(p), found
}

func doubt(cause string) Place { return Place{Verdict: Perhaps, Cause: cause} }

// caption is a place without the margin that a picture of words has.
func (s *search) caption(p Place) image.Rectangle {
	if p.Engine == textEngine {
		return p.Rect
	}
	return s.Gadgets().Inked(p.Rect)
}

func (s *search) boxAround(p Place) image.Rectangle {
	around, found := shapes.Box(s.Picture, p.Rect)
	if p.Engine != textEngine {
		return around
	}
	if fitting, fits := s.Gadgets().Around(p.Rect); fits && (!found || !shapes.Alike(around, fitting)) {
		return fitting
	}
	return around
}

func inState(k kind, p Place, state gadgets.State) (Place, bool) {
	switch {
	case state == gadgets.Unclear:
		return p.given(doubt("not clearly on or off")), true
	case k == mixed:
		return p, state == gadgets.Mixed
	case state == gadgets.Mixed:
		return p.given(doubt("mixed, so neither on nor off")), true
	}
	return p, state == gadgets.On
}

// root is the words or the picture that l starts from.
func (l Locator) root() node {
	n := l.tree.Value()
	for !n.of.IsZero() {
		n = n.of.tree.Value()
	}
	return n
}

func (s *search) enabled(n *node, area image.Rectangle) Answer {
	of := s.find(n.of, area)
	return filter(of, func(p Place) (Place, bool) {
		switch s.enabledState(n.of, p) {
		case gadgets.Unclear:
			if n.of.root().orLikely {
				return p.given(Place{Alike: true}), true
			}
			return p.given(doubt("not clearly enabled or disabled")), true
		case gadgets.On:
			return p, true
		}
		verdict := Refused
		if len(of.Places) > 1 {
			verdict = Perhaps // that the other is enabled does not make it the one that was meant
		}
		return p.given(Place{Verdict: verdict, Cause: "greyed out, and so disabled"}), true
	})
}

// enabledState is On for a place that can be used.
func (s *search) enabledState(l Locator, p Place) gadgets.State {
	on, kind := s.Gadgets(), l.tree.Value().kind
	if kind == track {
		return on.SliderEnabled(p.Rect)
	}
	strict := l.root()
	strict.orGreyed = false
	again := s.find(strict.locator(), p.Rect)
	if len(again.Places) == 0 {
		// The place of a wrapped caption may be between its lines, so the first is judged.
		for _, lines := range s.wrapped(strict, p.Rect.Inset(-3*p.Rect.Dy())) {
			again.Places, p.Rect = lines[:1], lines[0].Rect
		}
	}
	greyed := len(again.With(Refused)) > 0
	if p.Engine != textEngine {
		return gadgets.Ink{Greyed: greyed}.Enabled()
	}
	others := s.nearby(p.Rect)
	words := on.Ink(p.Rect, greyed, others)
	switch kind {
	case button:
		return on.ButtonEnabled(p.Rect, words, others)
	case indicated:
		return on.IndicatorEnabled(p.Rect, words, others)
	}
	return words.Enabled()
}

// nearby lists the captions with which one is compared.
func (s *search) nearby(caption image.Rectangle) []image.Rectangle {
	const reach = 12 // text heights
	return s.captions(caption.Inset(-reach * caption.Dy()))
}
