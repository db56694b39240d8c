package locate

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/scene/gadgets"
	"github.com/lootrig/lootrig/scene/text"
)

// relateCaptions answers the relations that judge words by those around them.
func (s *search) relateCaptions(n *node, area image.Rectangle) Answer {
	switch n.kind {
	case enabled:
		return s.enabled(n, area)
	case expected:
		return s.expected(n, area)
	case button:
		return s.buttons(s.find(n.of, area))
	case marked:
		return s.wholeCaptions(n.of, area)
	case indicated:
		return s.find(n.of, area)
	case tab:
		return s.tabs(s.find(n.of, area))
	case labelling:
		return s.labelling(s.find(n.of, area))
	case cell:
		return s.cells(n, area)
	case child:
		return s.children(n, area)
	case fresh:
		return s.fresh(n, area)
	}
	return filter(s.find(n.of, area), func(p Place) (Place, bool) {
		switch n.kind {
		case certain:
			return p, p.Verdict != Perhaps
		case possible:
			if p.Verdict == Refused {
				return p, true
			}
			return Place{Match: p.Match}, true
		case label:
			return s.asLabel(n.of.root(), p)
		case link:
			return p, s.isLink(p.Rect)
		case inFront:
			return s.inFront(p, area)
		}
		return s.reshape(n.kind, p)
	})
}

func (s *search) fresh(n *node, area image.Rectangle) Answer {
	of := s.find(n.of, area)
	if n.of.IsZero() {
		for _, line := range s.lines(area) {
			of.Places = append(of.Places, covering(line.Rect()))
		}
	}
	return filter(of, func(p Place) (Place, bool) {
		return p, n.before.Bounds() != s.Bounds() || s.Gadgets().Differs(n.before.Gadgets(), p.Rect)
	})
}

// lines lists the lines in an area that have a letter or a digit, and so are no arrows.
func (s *search) lines(area image.Rectangle) []text.Line {
	lines, err := s.Text.Lines(s.ctx, area.Intersect(s.Bounds()))
	s.err = cmp.Or(s.err, err)
	return slices.DeleteFunc(lines, func(l text.Line) bool { return !isWordy(l.String()) })
}

func isWordy(words string) bool {
	return strings.ContainsFunc(words, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// row lists the captions in an area that are level with a place.
func (s *search) row(place, area image.Rectangle) []image.Rectangle {
	return s.captions(image.Rect(area.Min.X, place.Min.Y, area.Max.X, place.Max.Y))
}

func (s *search) captions(area image.Rectangle) (captions []image.Rectangle) {
	for _, line := range s.lines(area) {
		captions = append(captions, line.Rect())
	}
	return captions
}

// around parts the line at a place into the words before it, in it and after it.
func (s *search) around(place image.Rectangle) (before, own, after text.Line) {
	reach := 12 * place.Dy()
	for _, line := range s.lines(image.Rect(place.Min.X-reach, place.Min.Y, place.Max.X+reach, place.Max.Y)) {
		if !line.Rect().Overlaps(place) {
			continue
		}
		for _, word := range line {
			switch x := geom.Centre(word.Rect).X; {
			case x < place.Min.X:
				before = append(before, word)
			case x < place.Max.X:
				own = append(own, word)
			default:
				after = append(after, word)
			}
		}
	}
	return before, own, after
}

func isCapital(words string) bool { return strings.IndexFunc(words, unicode.IsUpper) == 0 }

func (s *search) isLink(place image.Rectangle) bool {
	before, _, after := s.around(place)
	neighbours := slices.Concat(before[max(len(before)-1, 0):], after[:min(len(after), 1)])
	return !slices.ContainsFunc(neighbours, func(w text.Word) bool { return isWordy(w.Text) && s.Gadgets().SameStyle(place, w.Rect) })
}

func (s *search) buttons(of Answer) Answer {
	isFramed := func(p Place) bool {
		_, framed := s.Gadgets().Around(p.Rect)
		return framed
	}
	oneIsFramed := slices.ContainsFunc(of.With(There), isFramed)
	oneIsButton := len(of.Places) > 1 && slices.ContainsFunc(of.With(There), func(p Place) bool { return s.Gadgets().StandsIn(p.Rect) == gadgets.Button })
	return filter(of, func(p Place) (Place, bool) {
		if isFramed(p) {
			return p, !oneIsButton || s.Gadgets().StandsIn(p.Rect) != gadgets.Field
		}
		_, own, _ := s.around(p.Rect)
		return p, !oneIsFramed && !strings.HasSuffix(own.String(), ":")
	})
}

// tabs chooses among like captions, as a page often repeats its tab's caption as a heading.
func (s *search) tabs(of Answer) Answer {
	// A place is dropped if another's odds are so many times better.
	const clearly = 20
	if len(of.Places) < 2 {
		return of
	}
	best := 0.0
	for _, p := range of.Places {
		best = max(best, s.Gadgets().TabOdds(p.Rect))
	}
	return filter(of, func(p Place) (Place, bool) { return p, best < 1 || clearly*s.Gadgets().TabOdds(p.Rect) > best })
}

// labelling chooses among like captions: those that label a box. Words above a tall box come last, as a list's heading is such.
func (s *search) labelling(of Answer) Answer {
	if len(of.Places) < 2 {
		return of
	}
	for _, orHeading := range []bool{false, true} {
		labels := filter(of, func(p Place) (Place, bool) {
			_, framed := s.Gadgets().Around(p.Rect)
			box, boxed := s.Gadgets().Field(p.Rect)
			heading := box.Dy() > 5*p.Rect.Dy() && box.Min.X < p.Rect.Max.X
			return p, boxed && !framed && (orHeading || !heading)
		})
		if len(labels.Places) > 0 {
			return labels
		}
	}
	return of
}

func (s *search) inFront(p Place, area image.Rectangle) (Place, bool) {
	own := s.caption(p)
	state := s.Gadgets().TabState(own, s.row(own, area), s.captions(image.Rect(own.Min.X, area.Min.Y, own.Max.X, area.Max.Y)))
	if state == gadgets.Unclear {
		return p.given(doubt("among tabs of which none stands out")), true
	}
	return p, state == gadgets.On
}
