package likeness

import (
	"image"
	"slices"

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

// findIcons groups the blots of an area. What lies within a blot is an icon of its own too.
func findIcons(picture *image.YCbCr, area image.Rectangle, lines []text.Line) (icons []icon) {
	var words []image.Rectangle
	for _, line := range lines {
		if rect := line.Rect(); rect.Overlaps(area) {
			words = append(words, rect)
		}
	}
	// What runs on beyond the area has no known extent.
	beyond := func(b blot) bool { return !b.rect.Inset(-2).Intersect(picture.Rect).In(area) }
	blots := slices.DeleteFunc(findBlots(picture, area), func(b blot) bool { return beyond(b) || slices.ContainsFunc(words, b.belongsTo) })
	slices.SortFunc(blots, func(a, b blot) int { return side(a.rect) - side(b.rect) })
	for _, b := range blots {
		next := icon{blot: b, parts: []image.Rectangle{b.rect}}
		next.frame = b.hollow && side(b.rect) > largestIcon/4 && 5*side(b.rect) > 8*min(b.rect.Dx(), b.rect.Dy()) ||
			slices.ContainsFunc(words, func(w image.Rectangle) bool { return w.Inset(2).In(b.rect) })
		for _, inner := range icons {
			next.frame = next.frame || encloses(b.rect, inner.rect) && 2*int(b.peak) < int(inner.peak)
		}
		for at := 0; !next.frame && at < len(icons); at++ {
			if other := icons[at]; !other.frame && next.joins(other.blot) {
				next.rect, next.peak, next.parts = next.rect.Union(other.rect), max(next.peak, other.peak), append(next.parts, other.parts...)
				icons, at = slices.Delete(icons, at, at+1), -1
			}
		}
		icons = append(icons, next)
	}
	return icons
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

// joins reports whether two blots are strokes of one icon.
func (b blot) joins(other blot) bool {
	const farthest = 9
	reach := min(max(side(b.rect), side(other.rect))/3, 2*min(side(b.rect), side(other.rect)), farthest) + 1
	if !b.rect.Inset(-reach).Overlaps(other.rect) || encloses(b.rect, other.rect) || encloses(other.rect, b.rect) {
		return false
	}
	// A rule or a separator is long and faint, beside an icon.
	weak, strong := b, other
	if weak.peak > strong.peak {
		weak, strong = strong, weak
	}
	thin := min(weak.rect.Dx(), weak.rect.Dy()) <= 3 && 2*side(weak.rect) > 3*side(strong.rect) && 4*int(weak.peak) < 3*int(strong.peak)
	return !thin && 3*int(weak.peak) > int(strong.peak) && side(b.rect.Union(other.rect)) <= largestIcon
}

func side(r image.Rectangle) int { return max(r.Dx(), r.Dy()) }

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
