package record

import (
	"image"
	"iter"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/locate"
)

// places is what a run would find of a phrase on a screen. A nil screen has no signal.
func (s *session) places(p phrase, on *cut.Screen) []locate.Place {
	if on == nil {
		return nil
	}
	answers, err := locate.Find(s.ctx, on.Scene(), p.inAnyLook())
	if err != nil {
		return []locate.Place{{Verdict: locate.Perhaps}} // so it is neither there nor absent
	}
	return answers[0].Places
}

// only gives the place of a phrase, if it is surely in one and can be in no other.
func (s *session) only(p phrase, on *cut.Screen) (locate.Place, bool) {
	places := s.places(p, on)
	if len(places) != 1 {
		return locate.Place{}, false
	}
	return places[0], places[0].Verdict == locate.There
}

// coincide reports whether two areas are of one thing. Either may be only a part of it.
func coincide(a, b image.Rectangle) bool { return geom.Centre(a).In(b) || geom.Centre(b).In(a) }

// isAt reports whether a phrase is surely at a place, whatever others it has.
func (s *session) isAt(p phrase, on *cut.Screen, place image.Rectangle) bool {
	return slices.ContainsFunc(s.places(p, on), func(found locate.Place) bool { return found.Verdict == locate.There && coincide(found.Rect, place) })
}

// isOnlyAt reports whether a phrase is surely at a place, and can be in no other.
func (s *session) isOnlyAt(p phrase, on *cut.Screen, place image.Rectangle) bool {
	found, one := s.only(p, on)
	return one && coincide(found.Rect, place)
}

// isAbsent reports whether a wait for a phrase would surely go on. What is greyed out does not end one,
// but what a menu covers does, as the menu closes before its item has any effect.
func (s *session) isAbsent(p phrase, on *cut.Screen) bool {
	shows := slices.ContainsFunc(s.places(p, on), func(found locate.Place) bool { return found.Verdict != locate.Refused })
	return !shows && (on == nil || on.Beneath == nil || s.isAbsent(p, on.Beneath))
}

// isGone reports whether a wait for a phrase to go would end. One that passes over doubts proves nothing.
func (s *session) isGone(p phrase, on *cut.Screen) bool {
	return !p.skipsDoubts && len(s.places(p, on)) == 0
}

// quote is the strictest phrase that finds a caption. It is zero if the words cannot be found for sure.
func (s *session) quote(c caption) phrase {
	forms := []phrase{words(c.line.String())}
	if c.whole {
		forms = []phrase{words(c.words()).caption(), forms[0]}
	}
	// A number is never found within another, but a letter or two may be anywhere.
	if c.whole && c.isScrap() && (digits(c) == 0 || c.isSingle()) {
		forms = forms[:1]
	}
	for _, p := range forms {
		if !c.isDim() && s.isAt(p, c.on, c.rect) {
			return p
		}
		if s.isAt(p.orGreyed(), c.on, c.rect) {
			return p.orGreyed()
		}
	}
	return phrase{}
}

// narrowings yields a phrase for a place, and then ways to tell that place from others by the captions around it.
// They hold in any font: a neighbour in the row, one in the column, or the title of the window.
func (s *session) narrowings(p phrase, on *cut.Screen, place image.Rectangle) iter.Seq[phrase] {
	const tried, farthestLeft, farthestAbove, farthestInColumn = 3, 14, 4, 20
	h, middle, window := place.Dy(), geom.Centre(place), on.Window(place)
	inRow, inColumn := s.rivals(p, on, place)
	ways := []struct {
		fits   func(image.Rectangle) bool
		narrow func(phrase) phrase
	}{
		{func(r image.Rectangle) bool { return !inRow && leftOf(r, place) }, p.rightOf},
		{func(r image.Rectangle) bool {
			overlap := min(r.Max.X, place.Max.X) - max(r.Min.X, place.Min.X)
			aligned := min(geom.Abs(r.Min.X-place.Min.X), geom.Abs(geom.Centre(r).X-middle.X)) <= h/2
			return !inColumn && r.Max.Y <= place.Min.Y && (aligned && place.Min.Y-r.Max.Y <= farthestInColumn*h || overlap >= 2*h && place.Min.Y-r.Max.Y <= farthestAbove*h)
		}, p.below},
		// Another theme may give a pane no frame, and a tooltip may not show.
		{func(r image.Rectangle) bool { return on.Window(r) == window && s.isTitle(on, r) }, func(id phrase) phrase { return p.inside(id.window()) }},
	}
	return func(yield func(phrase) bool) {
		if p.isZero() || !yield(p) {
			return
		}
		neighbours := keep(s.nearest(on, middle), func(c caption) bool { return !c.isScrap() && !c.rect.Overlaps(place) })
		for _, way := range ways {
			for _, c := range first(keep(neighbours, func(c caption) bool {
				// Across panes, a far caption is in line only by chance.
				gap := geom.Distance(middle, c.rect).Sub(place.Size().Div(2))
				near := gap.X <= farthestLeft*h && gap.Y <= farthestAbove*h
				adjacent := gap.X <= 0 && gap.Y <= h && !on.Parted(image.Pt(middle.X, c.rect.Max.Y), place)
				return way.fits(c.rect) && (adjacent || on.Window(c.rect) == window || near && s.together(on, c.rect, place))
			}), tried) {
				anchor := s.quote(c)
				if !anchor.isZero() && s.isAt(way.narrow(anchor), on, place) && !yield(way.narrow(anchor)) {
					return
				}
			}
		}
	}
}

// rivals reports whether a relation would take another place, further right or further down, if it missed its own.
// Whole words are at worst in doubt, but an icon or a sign can be missed.
func (s *session) rivals(p phrase, on *cut.Screen, own image.Rectangle) (inRow, inColumn bool) {
	if s.Exact || p.isZero() || p.locator.HasWords() && !p.skipsDoubts && own.Dx() > 3*own.Dy()/2 {
		return false, false
	}
	for _, found := range s.places(p, on) {
		away := geom.Distance(geom.Centre(own), found.Rect)
		inRow = inRow || found.Rect.Min.X >= own.Max.X && away.Y <= own.Dy()
		inColumn = inColumn || found.Rect.Min.Y >= own.Max.Y && away.X <= own.Dx()
	}
	return inRow, inColumn
}

// leftOf reports whether some words stand before a place, in its row.
func leftOf(words, place image.Rectangle) bool {
	return words.Max.X <= place.Min.X && geom.Abs(geom.Centre(words).Y-geom.Centre(place).Y) <= place.Dy()/3
}

// pinned narrows a phrase until it is only at a place.
func (s *session) pinned(p phrase, on *cut.Screen, place image.Rectangle) (phrase, bool) {
	for narrowed := range s.narrowings(p, on, place) {
		if s.isOnlyAt(narrowed, on, place) {
			return narrowed, true
		}
	}
	return phrase{}, false
}

// nearest lists a screen's captions by their distance from a point.
func (s *session) nearest(on *cut.Screen, at image.Point) []caption {
	away := func(c caption) int {
		d := geom.Distance(at, c.rect)
		return d.X + 2*d.Y
	}
	return slices.SortedStableFunc(slices.Values(s.captions(on)), func(a, b caption) int { return away(a) - away(b) })
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !wanted(one) })
}

func first[T any](all []T, most int) []T { return all[:min(len(all), most)] }
