package likeness

import (
	"image"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/lootrig/lootrig/patterns"
	"github.com/lootrig/lootrig/scene/text"
)

// largestIcon is the longest side of an icon, in pixels.
const largestIcon = 200

// icon is blots that stand close together, and are no part of any words.
type icon struct {
	blot
	// frame marks the outline of a button or a field, which a theme may draw in any way, or not at all.
	frame bool
	// parts are the places of its blots.
	parts []image.Rectangle
}

// loose finds the blots of an area that are no part of any sure words. words has the places of all, sure or not.
func (s *Screen) loose(area image.Rectangle) (blots []blot, words []image.Rectangle) {
	var sure []image.Rectangle
	for _, line := range s.captions {
		rect := line.Rect()
		if !rect.Overlaps(area) {
			continue
		}
		words = append(words, rect)
		// One sign alone may be a part of an icon.
		if utf8.RuneCountInString(line.String()) > 1 && slices.ContainsFunc(line, func(w text.Word) bool { return w.Sure }) {
			sure = append(sure, rect)
		}
	}
	// What runs on beyond the area has no known extent.
	beyond := func(b blot) bool { return !b.rect.Inset(-2).Intersect(s.picture.Rect).In(area) }
	return slices.DeleteFunc(findBlots(s.picture, area), func(b blot) bool { return beyond(b) || slices.ContainsFunc(sure, b.belongsTo) }), words
}

// vicinity is what is drawn in and around an area, besides words.
type vicinity struct {
	blots []blot
	// icons are the blots as a person would group them. What lies within a blot is an icon of its own too.
	icons []icon
}

func (s *Screen) vicinity(area image.Rectangle) vicinity {
	const margin = 24
	// A flat area may be one stroke of a square icon.
	blots, words := s.loose(area.Inset(-margin - max(area.Dy()/2, min(area.Dx(), margin))))
	var icons []icon
	slices.SortStableFunc(blots, func(a, b blot) int { return side(a.rect) - side(b.rect) })
	for _, b := range blots {
		if slices.ContainsFunc(words, b.belongsTo) {
			continue
		}
		next := icon{blot: b, parts: []image.Rectangle{b.rect}}
		next.frame = b.hollow && side(b.rect) > largestIcon/4 && 5*side(b.rect) > 8*min(b.rect.Dx(), b.rect.Dy()) ||
			slices.ContainsFunc(words, func(w image.Rectangle) bool { return w.Inset(2).In(b.rect) })
		for _, inner := range icons {
			next.frame = next.frame || b.hollow && encloses(b.rect, inner.rect) && 2*int(b.peak) < int(inner.peak)
		}
		for at := 0; !next.frame && at < len(icons); at++ {
			if other := icons[at]; !other.frame && next.joins(other.blot, s.unit()) {
				next.rect, next.peak, next.parts = next.rect.Union(other.rect), max(next.peak, other.peak), append(next.parts, other.parts...)
				icons, at = slices.Delete(icons, at, at+1), -1
			}
		}
		icons = append(icons, next)
	}
	return vicinity{blots, icons}
}

// belongsTo is true of a letter of some words, and of their underline or caret.
func (b blot) belongsTo(words image.Rectangle) bool {
	height := words.Dy()
	reach := image.Rect(words.Min.X-height/3-1, words.Min.Y-height/2-1, words.Max.X+height/3+1, words.Max.Y+height/2+1)
	if !b.rect.Overlaps(reach.Inset(-height)) {
		return false
	}
	caret := b.rect.Dx() <= 2+height/8 && b.rect.Dy() >= height || b.rect.Dy() <= 2+height/8 && b.rect.Min.Y >= words.Max.Y-height/3
	// A caret that touches the last letter is one blot with it.
	withCaret := b.rect.Overlaps(words) && b.rect.Dx() <= 3*height/2 && b.rect.Min.X >= reach.Min.X && b.rect.Max.X <= reach.Max.X && b.rect.Dy() <= 9*height/4
	return (b.rect.In(reach) || withCaret) && !encloses(b.rect, words) || caret && b.rect.Overlaps(reach.Inset(-height/3))
}

func encloses(outer, inner image.Rectangle) bool { return inner.Inset(-1).In(outer) }

// joins reports whether two blots are strokes of one icon. unit is the height of text.
func (b blot) joins(other blot, unit int) bool {
	long, both := max(side(b.rect), side(other.rect)), b.rect.Union(other.rect)
	reach := max(long/3, min(long, unit/4))
	// A speck is no icon by itself.
	if 2*min(side(b.rect), side(other.rect)) < unit && side(both) <= 2*unit {
		reach = max(reach, unit/2)
	}
	// The icons of a tool bar stand about as close as the strokes of one, but together they make a long row.
	if side(both) > 2*unit && 5*side(both) > 7*min(both.Dx(), both.Dy()) {
		reach = min(both.Dx(), both.Dy()) / 6
	}
	return gap(b.rect, other.rect) <= min(reach, 2*min(side(b.rect), side(other.rect)), unit) && b.suits(other, evenStrokes) && !b.isRuleBeside(other) && !other.isRuleBeside(b)
}

// isRuleBeside is true of a separator, which is long and faint beside an icon.
func (b blot) isRuleBeside(icon blot) bool {
	return min(b.rect.Dx(), b.rect.Dy()) <= 3 && 2*side(b.rect) > 3*side(icon.rect) && 4*int(b.peak) < 3*int(icon.peak)
}

// The strokes of an icon are seldom evenStrokes times as strong as one another.
const evenStrokes = 3

// suits reports whether two blots could be strokes of one icon, if they were close enough. One must be less than some times as strong as the other.
func (b blot) suits(other blot, times int) bool {
	asStrong := times*int(min(b.peak, other.peak)) > int(max(b.peak, other.peak))
	return asStrong && side(b.rect.Union(other.rect)) <= largestIcon && !encloses(b.rect, other.rect) && !encloses(other.rect, b.rect)
}

// gap is the free pixels between two areas.
func gap(a, b image.Rectangle) int {
	return max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y, 0)
}

// neighbours are the blots that could be further strokes of an icon, however faint.
func (v vicinity) neighbours(icon blot) (places []image.Rectangle) {
	for _, b := range v.blots {
		// A faint frame may be traced only in part.
		frame := encloses(b.rect, icon.rect) || b.hollow && b.peak < 3*faintestEdge && side(b.rect) > side(icon.rect)
		outside := !frame && !b.rect.In(icon.rect.Inset(-1)) && side(b.rect.Union(icon.rect)) <= largestIcon
		if outside && (b.notable() || b.peak > icon.peak/2) && 5*int(b.peak) > int(icon.peak) && !b.isRuleBeside(icon) {
			places = append(places, b.rect)
		}
	}
	return places
}

// clearance is the free space around an icon, up to half of its size.
func (v vicinity) clearance(icon blot) int {
	free := side(icon.rect) / 2
	for _, other := range v.neighbours(icon) {
		free = min(free, gap(icon.rect, other))
	}
	return free
}

// isWhole reports whether a blot has about the free space that an icon had. The bar of a division sign has less than a minus.
func (v vicinity) isWhole(c blot, was patterns.Element) bool {
	const leastShare = 0.6
	free := float64(was.Clear*side(c.rect)) / float64(side(was.Rect))
	return !slices.ContainsFunc(v.neighbours(c), func(other image.Rectangle) bool {
		// What fills up a narrow icon's square is more of that icon.
		if 2*side(other.Union(c.rect)) <= 3*side(c.rect) {
			return float64(gap(c.rect, other)) < free-1
		}
		return float64(gap(c.rect, other)) < math.Floor(leastShare*free)
	})
}

func side(r image.Rectangle) int { return max(r.Dx(), r.Dy()) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
