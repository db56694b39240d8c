package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// Holder returns the box of one line at whose start some words stand, as a placeholder does.
func (s *Screen) Holder(words image.Rectangle) (image.Rectangle, bool) {
	h := words.Dy()
	box, found := s.Around(words)
	if !found {
		box = s.underlineOf(words)
	}
	indent, spare := words.Min.X-box.Min.X, box.Max.X-words.Max.X
	return box, !box.Empty() && indent <= 4*h && spare >= indent+2*h && s.fieldAfter(words).Empty()
}

// underlineOf is the box that some words stand in, if it is only an underline. The top of a box below them is none.
func (s *Screen) underlineOf(words image.Rectangle) image.Rectangle {
	h := words.Dy()
	for e := range s.edges(image.Rect(words.Min.X, words.Max.Y+1, words.Max.X, words.Max.Y+3*h/2), words.Dx()+2*h) {
		if geom.Abs(e.left-words.Min.X) > h || !s.isUnderline(e, h) {
			continue
		}
		_, bottom := s.side(e.left, e.y, -1, h)
		if below, found := s.Field(words); bottom > e.y || found && below.Min.Y < e.y+h {
			break
		}
		return image.Rect(e.left, words.Min.Y+words.Max.Y-e.y, e.right, e.y+1)
	}
	return image.Rectangle{}
}

// FieldBefore returns the box of one line that a caption closely follows.
func (s *Screen) FieldBefore(caption image.Rectangle) (box image.Rectangle, found bool) {
	const widestGap, tallest = 2, 4
	h, y := caption.Dy(), geom.Centre(caption).Y
	for _, r := range s.frames(image.Rect(caption.Min.X-2*widestGap*h, y-tallest*h/2, caption.Min.X, y), h) {
		gap := caption.Min.X - r.Max.X
		if gap >= 0 && gap <= widestGap*h && r.Dy() <= tallest*h && geom.Abs(geom.Centre(r).Y-y) <= h/2 && r.Dx() > max(box.Dx(), 3*h/2) {
			box = r
		}
	}
	return box, !box.Empty() && !s.isButton(box, h)
}

// EndsRow reports whether nothing that could be a box follows a caption.
func (s *Screen) EndsRow(caption image.Rectangle) bool {
	h, y := caption.Dy(), geom.Centre(caption).Y
	beside := image.Rect(caption.Max.X, y-2*h, s.clearAfter(caption)+h, y+2*h)
	return s.learntAfter(caption).Empty() && !s.hasEdge(beside, 3*h, func(e edge) bool { return e.left >= caption.Max.X })
}
