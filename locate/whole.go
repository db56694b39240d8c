package locate

import (
	"cmp"
	"image"
	"strings"
	"unicode/utf8"
)

// wholeCaptions keeps the places where some words are all of a caption.
func (s *search) wholeCaptions(of Locator, area image.Rectangle) Answer {
	// Longer captions are taken for text even where an icon touches them.
	const short = 4
	words := of.tree.Value()
	found := filter(s.find(of, area), func(p Place) (Place, bool) { return s.asCaption(words, p) })
	if len(found.Places) == 0 {
		for _, lines := range s.wrapped(words, area) {
			found.Places = append(found.Places, s.asOneLine(lines))
		}
	}
	if len(found.Places) > 0 || utf8.RuneCountInString(words.phrase.Words) > short {
		return found
	}
	for _, ink := range s.Gadgets().AfterIcons(area) {
		if p, there := s.alone(words, ink, ink.Min.X-1, ink.Max.X+1); there {
			found.Places = append(found.Places, p)
		}
	}
	return found
}

// alone looks for a whole caption at a place, with all that is outside two columns painted out.
func (s *search) alone(words node, place image.Rectangle, left, right int) (Place, bool) {
	words.phrase.Whole = true
	part, origin := s.Isolated(place, left, right)
	answers, err := Find(s.ctx, part, words.locator())
	s.err = cmp.Or(s.err, err)
	for _, p := range answers[0].Places {
		p.Rect, p.Click = p.Rect.Add(origin), p.Click.Add(origin)
		if p.Rect.Overlaps(place) {
			return p, true
		}
	}
	return Place{}, false
}

// asWhole judges a place by whether some words are a whole caption in an area.
func (s *search) asWhole(words node, area image.Rectangle, p Place) (Place, bool) {
	words.phrase.Whole, words.orGreyed = true, true
	for _, whole := range s.find(words.locator(), area.Inset(-p.Rect.Dy()/2)).Places {
		if whole.Rect.Overlaps(p.Rect) {
			return p.given(whole), true
		}
	}
	return p, false
}

func (s *search) asLabel(words node, p Place) (Place, bool) {
	// A status line may hold several captions, each with its value.
	before, own, _ := s.around(p.Rect)
	starts := !isWordy(before.String()) || strings.Contains(before.String(), ":") && isCapital(own.String()) && !isCapital(before[len(before)-1].Text)
	if starts && strings.HasSuffix(own.String(), ":") {
		return p, true
	}
	return s.asWhole(words, p.Rect, p)
}

func (s *search) asCaption(words node, p Place) (Place, bool) {
	whole, isWhole := s.asWhole(words, p.Rect, p)
	if isWhole && whole.Verdict == There && !whole.Alike {
		return whole, true
	}
	left, right, has := s.clearOfMarks(p.Rect)
	if !has {
		return whole, isWhole
	}
	words.orGreyed = true
	if again, there := s.alone(words, p.Rect, left, right); there && (!isWhole || again.Verdict <= whole.Verdict) {
		p.Verdict, p.Cause, p.Alike = again.Verdict, again.Cause, again.Alike
		return p, true
	}
	return whole, isWhole
}

// clearOfMarks gives the columns between which a caption is clear of indicators, its icon and a focus ring, if it has any.
func (s *search) clearOfMarks(caption image.Rectangle) (left, right int, has bool) {
	left, right, has = s.Gadgets().Fenced(caption)
	if next, follows := s.Gadgets().NextIndicator(caption); follows {
		right, has = min(right, next.Min.X-1), true
	}
	if g, found := s.Gadgets().Indicator(caption); found && !g.Unsure && g.Rect.Max.X <= caption.Min.X+Slack && s.Gadgets().StandsAlone(g.Rect) {
		return max(left, min(g.Rect.Max.X+1, caption.Min.X)), right, true
	}
	before, own, _ := s.around(caption)
	// Beside an icon, a short caption may not have been read as a line at all.
	starts := before == nil && (own == nil || own.Rect().Min.X >= caption.Min.X-Slack)
	// A low icon is known by its colours.
	lead := image.Rect(caption.Min.X-3*caption.Dy()/2, caption.Min.Y, caption.Min.X-1, caption.Max.Y)
	if starts && (s.Gadgets().FollowsIcon(caption) || !s.Gadgets().SameStyle(caption, lead)) {
		return caption.Min.X - 1, right, true
	}
	return left, right, has
}
