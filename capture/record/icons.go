package record

import (
	"image"
	"regexp"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/likeness"
	"github.com/lootrig/lootrig/scene/shapes"
	"github.com/lootrig/lootrig/scene/text"
)

// iconsAt lists the icons that a click may be on. A drawing beyond the edge of the clicked gadget is no part of it.
func (s *session) iconsAt(point image.Point, on *cut.Screen) []image.Rectangle {
	icons, _ := on.Scene().Likeness.IconsAt(s.ctx, point) // it fails only if its context ends
	return keep(icons, func(icon image.Rectangle) bool {
		return point.In(icon.Inset(-2)) || point.In(icon.Inset(-textHeight(on))) && icon.Inset(-2).Overlaps(on.Room(point))
	})
}

// isOnDrawing reports whether a point is on something of an icon's size that is not words.
func (s *session) isOnDrawing(point image.Point, on *cut.Screen) bool {
	const largest = 3 // text heights
	h := textHeight(on)
	return slices.ContainsFunc(s.iconsAt(point, on), func(icon image.Rectangle) bool {
		return point.In(icon.Inset(-h/3)) && max(icon.Dx(), icon.Dy()) <= largest*h
	})
}

// onIcon is for a click on an icon. It takes that one alone, and its likeness finds it in other looks.
func (s *session) onIcon(c click, on *cut.Screen) (target, bool) {
	for _, icon := range append(s.namedIconAt(c.at, on), first(s.iconsAt(c.at, on), 3)...) {
		if label, has := s.labelOf(c, on, icon); has {
			return s.byCaption(label)
		}
		if label, has := s.nameUnder(on, icon); has {
			t, found := s.byCaption(label)
			return beside(at(t.anchor, on, label.rect), geom.Centre(icon)), found
		}
		t, found := s.byIcon(on, icon)
		if !found {
			continue
		}
		if apart(c.at, geom.Centre(icon)) && c.precise && !s.Exact {
			t = beside(t, c.at)
		}
		return t, true
	}
	return target{}, false
}

// namedIconAt finds a large icon by the name under it, and so also one that is too pale to be traced.
func (s *session) namedIconAt(point image.Point, on *cut.Screen) []image.Rectangle {
	const tallest, widest = 7, 4 // text heights; the second to each side
	h := textHeight(on)
	for _, name := range s.nearest(on, point) {
		middle := geom.Centre(name.rect).X
		above := image.Rect(middle-widest*h, name.rect.Min.Y-tallest*h, middle+widest*h, name.rect.Min.Y-h/3)
		if !point.In(above) {
			continue
		}
		icon, found := on.DrawingAt(image.Pt(middle, point.Y), above)
		// The pointer on a row's words is as tall as an icon.
		if !found || isHidden(on, icon) || slices.ContainsFunc(s.captions(on), func(c caption) bool { return c.rect.Overlaps(icon) }) {
			continue
		}
		if label, has := s.nameUnder(on, icon); has && label.rect == name.rect && point.In(icon) {
			return []image.Rectangle{icon}
		}
	}
	return nil
}

// nameUnder finds the name of a large icon, as of a file. Many have one picture, and they flow into other rows in another look.
func (s *session) nameUnder(on *cut.Screen, icon image.Rectangle) (caption, bool) {
	foot := image.Pt(geom.Centre(icon).X, icon.Max.Y)
	for _, near := range first(s.nearest(on, foot), 1) {
		h, gap := near.height(), near.rect.Min.Y-foot.Y
		return near, icon.Dy() >= 2*h && gap >= 0 && gap <= 2*h && geom.Abs(geom.Centre(near.rect).X-foot.X) <= h/2 && !near.isScrap()
	}
	return caption{}, false
}

// byIcon aims at the middle of an icon.
func (s *session) byIcon(on *cut.Screen, icon image.Rectangle) (target, bool) {
	picture, err := on.Areas(nil, cut.Grow(icon, cut.IconMargin))
	if err != nil || isHidden(on, icon) {
		return target{}, false
	}
	picture.Pinned = true
	entry := s.library.Add(on, picture, cut.RoleIcon, func(p *patterns.Pattern, m patterns.Match) bool {
		return m.Rect.In(picture.Rect.Inset(-2)) && (s.Exact || p.HasLikeness())
	})
	p, found := s.pinnedIcon(pictured(entry), on, icon)
	if !found {
		return target{}, false
	}
	if seated, fits := s.inItsRow(p, on, picture.Rect); fits {
		return at(seated, on, picture.Rect), true
	}
	return at(p, on, picture.Rect), s.Exact || entry.HasLikeness()
}

// inItsRow adds to a picture one of what stands beside it, or else above and below, if that tells its place from all others.
func (s *session) inItsRow(p phrase, on *cut.Screen, place image.Rectangle) (phrase, bool) {
	const neighbours = 3
	if s.Exact {
		return p, false
	}
	masks := slices.Clone(on.Masks)
	for _, line := range keep(s.lines(on), func(l text.Line) bool { return !s.mayQuote(l) }) {
		masks = append(masks, line.Rect().Inset(-2))
	}
	middle, side := geom.Centre(place), max(place.Dx(), place.Dy())
	square := image.Rect(0, 0, side, side).Add(middle.Sub(image.Pt(side/2, side/2)))
	reach := neighbours * max(side, 3*textHeight(on)/2)
	for _, reach := range []image.Point{{reach, 0}, {0, reach}} {
		row, err := on.Under(masks...).Areas(&middle, cut.Grow(square, reach))
		if err != nil {
			continue
		}
		seats, _ := on.Scene().Likeness.FindSeats(s.ctx, row.Pattern, place.Size(), p.isNarrowed()) // it fails only if its context ends
		if !slices.ContainsFunc(seats, func(seat likeness.Seat) bool { return seat.Click.In(place) }) {
			continue
		}
		seated := p.among(s.library.Add(on, row.Exact(), cut.RoleRow, func(_ *patterns.Pattern, m patterns.Match) bool { return m.Click == middle }))
		return seated, s.isOnlyAt(seated, on, place)
	}
	return p, false
}

// onPatch is for a click on something that is traced neither as words nor as an icon. It takes a square around the point, in its row.
func (s *session) onPatch(c click, on *cut.Screen) (target, bool) {
	patch := image.Rectangle{c.at, c.at}.Inset(-textHeight(on))
	picture, err := on.Areas(nil, patch)
	if err != nil || s.Exact || picture.Rect != patch || isHidden(on, patch) || s.ticks(patch, c.seen) {
		return target{}, false
	}
	entry := s.library.Add(on, picture.Exact(), cut.RoleTarget, func(_ *patterns.Pattern, m patterns.Match) bool { return m.Rect == patch })
	p, found := s.inItsRow(pictured(entry), on, patch)
	return at(p, on, patch), found
}

// buttonSign matches the characters that are drawn on buttons. Any small mark can read as a full stop.
var buttonSign = regexp.MustCompile(`^[\pL\pN+×?-]$`)

// onSign is for an icon that reads as a letter or a sign, such as the B of bold or a plus.
func (s *session) onSign(c click, on *cut.Screen) (target, bool) {
	for _, w := range slices.Concat(s.lines(on)...) {
		if s.Exact || !buttonSign.MatchString(w.Text) || !c.at.In(w.Rect.Inset(-textHeight(on)/2)) || isHidden(on, w.Rect) {
			continue
		}
		sign := words(w.Text).orGreyed()
		for _, p := range []phrase{sign, sign.sure()} {
			if p, found := s.pinned(p, on, w.Rect); found {
				return at(p, on, w.Rect), true
			}
		}
	}
	return target{}, false
}

// pinnedIcon is pinned for an icon. If only its ground tells it from another of its shape, as one close button
// from the next, it needs a caption that is in line with it and not with the other. Without one it stays exact.
func (s *session) pinnedIcon(p phrase, on *cut.Screen, icon image.Rectangle) (phrase, bool) {
	twins, _ := on.Scene().Likeness.Twins(s.ctx, icon) // it fails only if its context ends
	twins = keep(twins, func(twin image.Rectangle) bool { return !s.isAt(p, on, twin) })
	if len(twins) == 0 || s.Exact {
		return s.pinned(p, on, icon)
	}
	for _, label := range first(keep(s.nearest(on, icon.Min), func(c caption) bool { return leftOf(c.rect, icon) && !c.isScrap() }), 3) {
		inRow := slices.ContainsFunc(twins, func(twin image.Rectangle) bool {
			return twin.Max.X > label.rect.Min.X && geom.Distance(geom.Centre(icon), twin).Y <= icon.Dy()
		})
		if anchor := s.quote(label); !inRow && !anchor.isZero() && s.together(on, label.rect, icon) && s.isOnlyAt(p.rightOf(anchor), on, icon) {
			return p.rightOf(anchor), true
		}
	}
	exact := p.member("Exactly", p.locator.Exactly())
	return exact, s.isOnlyAt(exact, on, icon)
}

// onPicture cuts the line at a point or, failing that, what is near it.
func (s *session) onPicture(c click, screen *cut.Screen) target {
	picture, err := screen.Aim(c.at, func(l shapes.Line) bool {
		area := l.Rect.Intersect(screen.Bounds())
		// A line away from the point must be neither passing nor lit up by the pointer.
		kept := hovers(c.at, area) || !differ(s.film.crop(c.seen, area), s.film.crop(c.pressed, area), screen.Masks) || s.hovered(area, c.pressed)
		return kept && !s.ticks(area, c.seen)
	})
	if err != nil {
		return position(c.at)
	}
	// The middle of a caption will do, and needs no side file. That of a row of icons will not.
	onText := slices.ContainsFunc(screen.Lines, func(l shapes.Line) bool {
		return l.Rect.In(picture.Label) && l.IsText() && 2*l.Rect.Dx() < 3*len(l.Glyphs)*l.Rect.Dy()/2
	})
	anywhere := !c.precise && onText && c.at.In(picture.Label)
	if anywhere && picture.Rect == picture.Label && picture.Nth == 0 {
		picture, _ = screen.Areas(nil, picture.Rect) // it has just compiled
	}
	entry := s.library.Add(screen, picture, cut.RoleTarget, func(p *patterns.Pattern, m patterns.Match) bool {
		lands := !apart(m.Click, c.at) || anywhere && m.Click.In(picture.Label)
		return lands && picture.Nth == 0 && screen.Count(p) == 1
	})
	t := at(pictured(entry), screen, picture.Rect)
	if picture.Nth > 0 {
		t = at(t.anchor.nth(picture.Nth), screen, picture.Rect)
		t.doubt = counting
	}
	return t
}
