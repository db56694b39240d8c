package gadgets

import "image"

// FollowsIcon reports whether something just before a caption reaches both above and below it, as no letter or sign does.
func (s *Screen) FollowsIcon(caption image.Rectangle) bool {
	// The icon may have made the line seem taller.
	caption = s.Inked(caption)
	h, ground := caption.Dy(), s.groundOf(caption)
	isInked := func(y int) bool {
		for x := caption.Min.X - 3*h/2; x < caption.Min.X-1; x++ {
			if s.at(x, y).from(ground) >= ink {
				return true
			}
		}
		return false
	}
	return isInked(caption.Min.Y-2) && isInked(caption.Max.Y)
}
