package text

import (
	"image"
	"math"

	"golang.org/x/image/draw"

	"github.com/lootrig/lootrig/scene/convnet"
)

// render draws a caption alone, black on white, and says which area of the page that stands for.
func (p *Page) render(s *segment, c span, capHeight, height float64) (*image.Gray, image.Rectangle) {
	const beside, above = 0.25, 0.9
	box := func(across, down float64) image.Rectangle {
		return image.Rect(s.left+int(float64(c.left)-across*s.cap), int(math.Round(s.middle-down*s.cap)),
			s.left+int(float64(c.right)+across*s.cap)+1, int(math.Round(s.middle+down*s.cap)))
	}
	sh, _ := p.shadeOf(s, c)
	line, inked := image.NewGray(box(2*beside, height/2)), box(beside, above).Intersect(p.luma.Rect)
	convnet.Fill(line.Pix, 255)
	for y := inked.Min.Y; y < inked.Max.Y; y++ {
		for x, level := range rowOf(p.luma, inked, y) {
			rowOf(line, inked, y)[x] = uint8(255 * min(max((float64(level)-sh.ink)/(sh.ground-sh.ink+0.5), 0), 1))
		}
	}
	eraseCaret(line)
	scale := capHeight / s.cap
	large := image.NewGray(image.Rect(0, 0, int(float64(line.Rect.Dx())*scale)+1, int(float64(line.Rect.Dy())*scale)+1))
	draw.CatmullRom.Scale(large, large.Rect, line, line.Rect, draw.Src, nil)
	return large, line.Rect
}

// eraseCaret whitens a thin upright at either end of a line, if it reaches above and below all the rest.
func eraseCaret(line *image.Gray) {
	const dark, widest = 128, 3
	extent := func(left, right int) (ink image.Rectangle) {
		for y := line.Rect.Min.Y; y < line.Rect.Max.Y; y++ {
			for x := left; x < right; x++ {
				if line.GrayAt(x, y).Y < dark {
					ink = ink.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		return ink
	}
	all := extent(line.Rect.Min.X, line.Rect.Max.X)
	for width := 1; width <= widest; width++ {
		for _, parts := range [][2]image.Rectangle{
			{extent(all.Min.X, all.Min.X+width), extent(all.Min.X+width, all.Max.X)},
			{extent(all.Max.X-width, all.Max.X), extent(all.Min.X, all.Max.X-width)},
		} {
			if bar, rest := parts[0], parts[1]; !rest.Empty() && bar.Min.Y < rest.Min.Y && bar.Max.Y > rest.Max.Y {
				draw.Draw(line, bar.Inset(-1), image.White, image.Point{}, draw.Src)
				return
			}
		}
	}
}
