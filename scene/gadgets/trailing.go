package gadgets

import (
	"image"

	"github.com/lootrig/lootrig/internal/geom"
)

// trailing finds a tick box that follows its caption, as in a form with two columns. The network knows
// tick boxes with words behind them, so it is shown the two the other way round.
func (s *Screen) trailing(caption image.Rectangle) (piece, bool) {
	h := caption.Dy()
	box := s.squareAfter(caption)
	if box.Empty() || s.hasWordsBehind(box, caption) {
		return piece{}, false
	}
	margin, ground := (context+2)*h, s.groundOf(caption)
	boxAt := image.Rect(margin, box.Min.Y, margin+box.Dx(), box.Max.Y)
	wordsAt := caption.Add(image.Pt(boxAt.Max.X+h/2-caption.Min.X, 0))
	swapped := image.NewYCbCr(image.Rect(0, box.Min.Y-3*h, wordsAt.Max.X+margin, box.Max.Y+3*h), image.YCbCrSubsampleRatio444)
	for y := swapped.Rect.Min.Y; y < swapped.Rect.Max.Y; y++ {
		for x := range swapped.Rect.Max.X {
			c, at := ground, swapped.YOffset(x, y)
			if p := image.Pt(x, y); p.In(boxAt.Inset(-1)) {
				c = s.at(x-boxAt.Min.X+box.Min.X, y)
			} else if p.In(wordsAt) {
				c = s.at(x-wordsAt.Min.X+caption.Min.X, y)
			}
			swapped.Y[at], swapped.Cb[at], swapped.Cr[at] = uint8(c.y), uint8(c.cb), uint8(c.cr)
		}
	}
	p := piece{New(swapped).judge(boxAt, indicatorHeight(box, h), context+1), box}
	return p, p.of(tickBox) >= surelyIndicator
}

// squareAfter is the first thing beyond a caption and its colon, if that is a square of about its height.
func (s *Screen) squareAfter(caption image.Rectangle) image.Rectangle {
	h, y, ground := caption.Dy(), geom.Centre(caption).Y, s.groundOf(caption)
	for x := caption.Max.X + h/2; x < s.picture.Rect.Max.X; x++ {
		if s.at(x, y).from(ground) < ink*2/3 {
			continue
		}
		r := s.island(image.Pt(x, y), image.Rect(x-h/2, y-3*h/2, x+3*h, y+3*h/2), ground, ink*2/3)
		if r.Dy() >= h && 8*geom.Abs(r.Dx()-r.Dy()) <= r.Dy() {
			return r
		}
		if x > caption.Max.X+h { // too far off for a colon
			break
		}
	}
	return image.Rectangle{}
}
