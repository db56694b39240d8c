package record

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/capture/cut"
	"github.com/lootrig/lootrig/internal/geom"
	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/shapes"
)

// onIcon is for a click on an icon. It takes that one alone, and its likeness finds it in other looks.
func (s *session) onIcon(c click, on *cut.Screen) (target, bool) {
	icons, _ := on.Scene().Likeness.IconsAt(s.ctx, c.at) // it fails only if its context ends
	for _, icon := range first(icons, 3) {
		if label, has := s.labelOf(c, on, icon); has {
			return s.byCaption(label)
		}
		picture, err := on.Areas(nil, cut.Grow(icon, cut.IconMargin))
		if err != nil || isHidden(on, icon) || s.ticks(icon, c.seen) {
			continue
		}
		entry := s.library.Add(on, picture, cut.RoleIcon, func(_ *patterns.Pattern, m patterns.Match) bool { return m.Rect.In(picture.Rect.Inset(-2)) })
		if p, found := s.pinnedIcon(pictured(entry), on, icon); found && (s.Exact || entry.HasLikeness()) {
			t := at(p, on, picture.Rect)
			if !apart(c.at, geom.Centre(icon)) || !c.precise || s.Exact {
				return t, true
			}
			return beside(t, c.at), true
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
	inRow := slices.ContainsFunc(twins, func(twin image.Rectangle) bool { return geom.Distance(geom.Centre(icon), twin).Y <= icon.Dy() })
	for _, label := range first(keep(s.nearest(on, icon.Min), func(c caption) bool { return leftOf(c.rect, icon) && !c.isScrap() }), 3) {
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
		t.doubt = "its target is in several places, and is told from the others only by counting"
	}
	return t
}
