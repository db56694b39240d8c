package gadgets

import (
	"image"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// FollowsIcon reports whether something just before a caption reaches both above and below it, as no letter or sign does.
func (s *Screen) FollowsIcon(caption image.Rectangle) bool {
	// The icon may have made the line seem taller.
	caption = s.Inked(caption)
	h, ground := caption.Dy(), s.groundOf(caption)
	isInked := func(y int) bool {
		return !s.inkIn(image.Rect(caption.Min.X-3*h/2, y, caption.Min.X-1, y+1), ground, ink).Empty()
	}
	return isInked(caption.Min.Y-2) && isInked(caption.Max.Y)
}

// AfterIcons lists what follows an icon in the middle of each small button of an area. A short caption there may not be taken for text.
func (s *Screen) AfterIcons(area image.Rectangle) (found []image.Rectangle) {
	const lowest, tallest, widest = 18, 72, 6 // pixels at 100% and at 200%, and heights of the button
	for top := range s.edges(area, 2*lowest) {
		if top.length() > widest*tallest {
			continue
		}
		face, closed := s.frameUnder(top, lowest*2/3)
		if !closed || face.Dy() < lowest || face.Dy() > tallest || face.Dx() > widest*face.Dy() {
			continue
		}
		if words := s.afterIcon(face.Inset(face.Dy() / 8)); !words.Empty() && !slices.ContainsFunc(found, words.Overlaps) {
			found = append(found, words)
		}
	}
	return found
}

// afterIcon is the ink of a face that follows its first blot, if that is the taller and both are in the middle.
func (s *Screen) afterIcon(face image.Rectangle) (words image.Rectangle) {
	var icon image.Rectangle
	ground := s.ground(face)
	for x := face.Min.X; x < face.Max.X; x++ {
		column := s.inkIn(image.Rect(x, face.Min.Y, x+1, face.Max.Y), ground, 2*ink)
		if icon.Empty() || icon.Max.X == x {
			icon = icon.Union(column)
		} else {
			words = words.Union(column)
		}
	}
	off := geom.Abs(geom.Centre(icon.Union(words)).X - geom.Centre(face).X)
	if off > face.Dy()/2 || words.Dy() >= icon.Dy() || 3*words.Dy() < face.Dy() {
		return image.Rectangle{}
	}
	return words
}
