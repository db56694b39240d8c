package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// ink is the least contrast of anything that is meant to be seen, greyed or not.
const ink = 32

// Around returns the frame that fits closely around a caption, as a button's does.
func (s *Screen) Around(caption image.Rectangle) (frame image.Rectangle, found bool) {
	h, centre := caption.Dy(), geom.Centre(caption)
	for _, r := range s.frames(image.Rect(centre.X, caption.Min.Y-2*h, centre.X+1, caption.Min.Y+1), h) {
		if caption.In(r.Inset(-1)) && r.Max.Y <= caption.Max.Y+2*h {
			frame, found = r, true
		}
	}
	return frame, found
}

// StandsIn tells a Button's caption from a Field's value. It gives Plain unless one of those is sure.
func (s *Screen) StandsIn(words image.Rectangle) Role {
	const sure = 0.9
	switch o := s.judge(words, words.Dy(), context+1); {
	case o.of(button) > sure:
		return Button
	case o.of(boxes...) > sure:
		return Field
	}
	return Plain
}

// Field returns the box that a caption labels: the one that follows it, or else the one just below.
// A box that is only an underline reaches two text heights above that.
func (s *Screen) Field(caption image.Rectangle) (image.Rectangle, bool) {
	right, below := s.fieldAfter(caption), s.fieldBelow(caption)
	h := caption.Dy()
	if right.Empty() {
		right = s.unframedAfter(caption)
	}
	if right.Empty() {
		// The network can take the gap above a box for another.
		if learnt := s.learntAfter(caption); !learnt.Overlaps(below.Sub(image.Pt(0, h/3))) {
			right = learnt
		}
	}
	if right.Empty() && below.Empty() {
		below = s.learntBelow(caption)
	}
	// What starts beyond the box below is in the page's next column.
	if below.Dx() >= max(caption.Dx(), 12*h) && right.Min.X >= below.Max.X && geom.Abs(below.Min.X-caption.Min.X) <= h && !s.isButton(below, h) {
		return below, true
	}
	// A square frame is mostly a button with an icon.
	likely := geom.Abs(geom.Centre(right).Y-geom.Centre(caption).Y) <= h && (2*right.Dx() > 3*right.Dy() || right.Dy() > 4*h)
	// Compression can close a frame between the box below and the one above.
	apart := right.Min.X-caption.Max.X > 2*h || right.Overlaps(below.Sub(image.Pt(0, h/3)))
	if right.Empty() || !below.Empty() && !likely && apart {
		return below, !below.Empty() && !s.isButton(below, h)
	}
	return right, true
}

func (s *Screen) fieldAfter(caption image.Rectangle) (box image.Rectangle) {
	const tallest = 12 // a caption may stand beside the middle of a list
	h, y := caption.Dy(), geom.Centre(caption).Y
	reach := s.clearAfter(caption)
	for _, r := range s.frames(image.Rect(caption.Max.X, y-tallest*h, reach+2*h, y), h) {
		// A web page stands a box of many lines on its caption's base line.
		level := r.Max.Y > y+h/2 && (y-r.Min.Y <= 3*h || geom.Abs(geom.Centre(r).Y-y) <= h) || geom.Abs(r.Max.Y-caption.Max.Y) <= h/2 && r.Min.X <= caption.Max.X+2*h
		beside := r.Min.X >= caption.Max.X && r.Min.X <= reach+h/2 && r.Dx() >= 2*h && level
		if beside && (box.Empty() || r.Min.X < box.Min.X-h/2 || r.Min.X <= box.Min.X+h/2 && (r.Dx() > box.Dx()+2*h || s.isLowerBox(r, box, caption))) {
			box = r
		}
	}
	if !box.Empty() {
		return box
	}
	for e := range s.edges(image.Rect(caption.Max.X, y+h/2, reach+h, y+5*h/2), 3*h) {
		if e.left >= caption.Max.X && s.isUnderline(e, h) {
			return image.Rect(e.left, min(2*y-e.y, e.y-3*h/2), e.right, e.y+1)
		}
	}
	return box
}

// isLowerBox reports whether a caption's own box is the lower part of a frame, as when compression has
// joined its sides to those of the box above. The highlighted row of a list is not.
func (s *Screen) isLowerBox(part, frame, caption image.Rectangle) bool {
	h := caption.Dy()
	return geom.Abs(geom.Centre(part).Y-geom.Centre(caption).Y) <= h/2 && part.Dy() <= 4*h && part.Min.Y > frame.Min.Y+h &&
		frame.Dy() <= 3*part.Dy() && s.ground(part).hueFrom(s.groundOf(caption)) < vivid
}

func (s *Screen) fieldBelow(caption image.Rectangle) image.Rectangle {
	h := caption.Dy()
	under := func(depth int) image.Rectangle {
		return image.Rect(caption.Min.X, caption.Max.Y, caption.Max.X+h, caption.Max.Y+depth)
	}
	var box image.Rectangle
	for _, r := range s.frames(under(5*h/2), h) {
		// Letters can close a small frame.
		if r.Dx() >= max(3*h, min(3*r.Dy()/2, 8*h)) && (box.Empty() || r.Overlaps(box) && r.Dx() > 2*box.Dx()) && s.isPlain(under(r.Min.Y-caption.Max.Y-h/3), h) {
			box = r
		}
	}
	if !box.Empty() {
		return s.withoutPage(box, caption)
	}
	for e := range s.edges(under(5*h), 3*h) {
		if e.y >= caption.Max.Y+3*h/2 && geom.Abs(e.left-caption.Min.X) <= h && s.isUnderline(e, h) {
			return image.Rect(e.left, max(e.y-5*h/2, caption.Max.Y+h/4), e.right, e.y+1)
		}
	}
	return image.Rectangle{}
}

// withoutPage gives the box below a caption. If its own sides hardly show, its top may have been joined to those of the page.
func (s *Screen) withoutPage(traced, caption image.Rectangle) image.Rectangle {
	h := caption.Dy()
	if traced.Dy() <= 4*h {
		return traced
	}
	learnt := s.learntBelow(caption)
	floor := image.Rect(learnt.Min.X, learnt.Max.Y-h/2, learnt.Max.X, learnt.Max.Y+h/2)
	if learnt.Min.X > traced.Min.X+h/3 && s.hasEdge(floor, learnt.Dx()*3/4, func(edge) bool { return true }) {
		return learnt
	}
	return traced
}

// isButton reports whether a frame is clearly a button's. The words above one are not its caption.
func (s *Screen) isButton(frame image.Rectangle, h int) bool {
	const clearly, tallest = 0.7, 4
	if frame.Dy() > tallest*h {
		return false
	}
	o := s.glanceAt(frame, h, context)
	return o.of(button) > clearly
}

// isPlain reports whether the area under a caption is free of other text.
func (s *Screen) isPlain(area image.Rectangle, h int) bool {
	ground, inked := s.ground(area), 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if geom.Abs(s.luma(x, y)-ground.y) >= ink {
				inked++
				break
			}
		}
	}
	return inked < h/2
}

// clearAfter is how far to its right a caption can have its gadget: up to the next words or wall.
// It passes a colon, a star or a small icon.
func (s *Screen) clearAfter(caption image.Rectangle) int {
	h, ground, inked, unbroken := caption.Dy(), s.groundOf(caption), 0, 0
	for x := caption.Max.X; x < s.picture.Rect.Max.X; x++ {
		rows := 0
		for y := caption.Min.Y; y < caption.Max.Y; y++ {
			if geom.Abs(s.luma(x, y)-ground.y) >= ink {
				rows++
			}
		}
		// An icon is wider than any letter, but counts as one.
		unbroken = count(rows > 0) * (unbroken + 1)
		inked += count(rows > 0 && (unbroken <= h || unbroken > 5*h/2))
		wall := func(y int) bool { return s.isWall(x, y, ink/2) }
		if inked > 3*h/2 || rows == h && wall(caption.Min.Y-h/4) && wall(caption.Min.Y+h/2) && wall(caption.Max.Y+h/4) {
			return x
		}
	}
	return s.picture.Rect.Max.X
}

// isUnderline reports whether an edge is the top of a thin line that is no side of a frame.
func (s *Screen) isUnderline(e edge, h int) bool {
	x := (e.left + e.right) / 2
	above, line := s.luma(x, e.y-2), s.luma(x, e.y)
	if geom.Abs(line-above) < ink/2 || geom.Abs(s.luma(x, e.y+max(2, h/4))-line) < ink/2 {
		return false
	}
	_, framed := s.frameUnder(e, h)
	return !framed
}

// Compartment is a box up to its first divider: without the buttons of a number, or the arrow of a list.
func (s *Screen) Compartment(box image.Rectangle) image.Rectangle {
	rim := max(2, box.Dy()/8)
	for x := box.Min.X + box.Dy(); x < box.Max.X-box.Dy()/2; x++ {
		y := box.Min.Y + rim
		for y < box.Max.Y-rim && geom.Abs(s.upright(x, y)) >= faintest && geom.Abs(s.upright(x, y)) < 3*ink {
			y++
		}
		if y == box.Max.Y-rim {
			box.Max.X = x
		}
	}
	return box
}
