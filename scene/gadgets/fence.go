package gadgets

import "image"

// Fenced returns the columns between which a caption is clear of any upright line close beside it, such as the side of a dotted focus ring.
func (s *Screen) Fenced(caption image.Rectangle) (left, right int, found bool) {
	h, ground := caption.Dy(), s.groundOf(caption)
	// Such a line reaches beyond the caption at both ends, as no letter does. It is inked in at least every other row.
	isLine := func(x int) bool {
		inked := func(y int) bool { return s.at(x, y).from(ground) >= ink }
		for y := caption.Min.Y - 3; y <= caption.Max.Y; y++ {
			if !inked(y) && !inked(y+1) {
				return false
			}
		}
		return true
	}
	left, right = s.picture.Rect.Min.X, s.picture.Rect.Max.X
	for out := h * 2 / 3; out >= 0; out-- {
		if x := caption.Min.X - 1 - out; isLine(x) {
			left, found = x+1, true
		}
		if x := caption.Max.X + out; isLine(x) {
			right, found = x, true
		}
	}
	return left, right, found
}
