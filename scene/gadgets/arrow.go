package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// unframedAfter returns a drop-down that has no frame: the next words after a caption, and an arrow close behind them.
func (s *Screen) unframedAfter(caption image.Rectangle) image.Rectangle {
	h := caption.Dy()
	row := image.Rect(caption.Max.X+h, caption.Min.Y-h/2, s.picture.Rect.Max.X, caption.Max.Y+h/2)
	words, arrow, found := s.wordsAndArrow(row, s.groundOf(caption), 3*h/2)
	if !found || words.Empty() || arrow.Min.X-words.Max.X < h/2 {
		return image.Rectangle{}
	}
	return image.Rect(words.Min.X-h/2, row.Min.Y-h/4, arrow.Max.X+h/2, row.Max.Y+h/4)
}

// endsInArrow tells a drop-down from a button.
func (s *Screen) endsInArrow(box image.Rectangle) bool {
	end := image.Rect(box.Max.X-box.Dy(), box.Min.Y, box.Max.X, box.Max.Y).Inset(box.Dy() / 8)
	_, _, found := s.wordsAndArrow(end, s.ground(end), end.Dx())
	return found
}

// wordsAndArrow follows the ink of a row up to a gap or a wall, and reports whether the last of it is an arrow.
func (s *Screen) wordsAndArrow(row image.Rectangle, ground colour, gap int) (words, last image.Rectangle, found bool) {
	const contrast = 3 * ink / 2 // beyond the ripples of compression
	for x := row.Min.X; x < row.Max.X && (last.Empty() || x < last.Max.X+gap); x++ {
		column := s.inkIn(image.Rect(x, row.Min.Y, x+1, row.Max.Y), ground, contrast)
		if column.Dy() == row.Dy() {
			break
		}
		if !column.Empty() && x > last.Max.X {
			words, last = words.Union(last), image.Rectangle{}
		}
		last = last.Union(column)
	}
	// A triangle or a chevron that points down is flatter than the letter v.
	line := func(y int) image.Rectangle {
		return s.inkIn(image.Rect(last.Min.X, y, last.Max.X, y+1), ground, contrast)
	}
	base, tip, wide, high := line(last.Min.Y).Union(line(last.Min.Y+1)), line(last.Max.Y-1), last.Dx(), last.Dy()
	return words, last, high >= 3 && 3*wide >= 4*high && wide <= 3*high &&
		5*base.Dx() >= 4*wide && 2*tip.Dx() <= wide && 6*geom.Abs(geom.Centre(tip).X-geom.Centre(last).X) <= wide
}
