package cells

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/lootrig/lootrig/internal/geom"
)

// Colours are those of a cell. In a blank one, or one that was not read, Ink is the same as Paper.
type Colours struct{ Ink, Paper color.YCbCr }

// Colours gives those of each cell of a row, from the picture that the grid was read from.
func (g *Grid) Colours(picture *image.YCbCr, row int) []Colours {
	r, place := newReader(g.layout, picture), g.source(row, 0, len(g.Rows[row]))
	luma := r.resample(picture, place.Inset(-1))
	all := make([]Colours, len(g.Rows[row]))
	for column, character := range g.Rows[row] {
		r.cell.take(luma, g.source(row, column, column+1).Min)
		all[column] = r.colours(character)
	}
	return all
}

func (r *reader) colours(character rune) Colours {
	m := r.model
	if character == ' ' || character == Unknown {
		paper := r.paper()
		return Colours{paper, paper}
	}
	m.prepare(r.stretch)
	var best candidate
	for _, g := range r.glyphs.folded[Fold(character)] {
		if f := m.fit(g.ink); best.ink == nil || f.misfit < best.misfit {
			best = candidate{glyph: g, fit: f}
		}
	}
	inkBlue, paperBlue := r.unmix(r.picture.Cb, best.ink)
	inkRed, paperRed := r.unmix(r.picture.Cr, best.ink)
	// The fit takes some of a smoothed edge for paper.
	paper := r.cell.commonest()
	if geom.Abs(float32(paper)-best.paper) > geom.Abs(best.contrast)/4 {
		paper = clip(best.paper)
	}
	return Colours{color.YCbCr{Y: clip(best.paper + best.contrast), Cb: inkBlue, Cr: inkRed}, color.YCbCr{Y: paper, Cb: paperBlue, Cr: paperRed}}
}

// paper is the colour of a pixel with the cell's commonest luma, near the middle, where no other cell's colours reach.
func (r *reader) paper() color.YCbCr {
	size, luma := r.cell.size, r.cell.commonest()
	middle, nearest, least := size.Div(2), image.Point{}, math.MaxInt
	for y := range size.Y {
		for x, pixel := range r.cell.row(y) {
			off := image.Pt(x, y).Sub(middle)
			if cost := off.X*off.X + off.Y*off.Y + 4*int(max(pixel, luma)-min(pixel, luma)); cost < least {
				nearest, least = image.Pt(x, y), cost
			}
		}
	}
	at := r.chromaAt(nearest.X, nearest.Y)
	return color.YCbCr{Y: luma, Cb: r.picture.Cb[at], Cr: r.picture.Cr[at]}
}

// commonest is the luma that most pixels are near to.
func (c *cell) commonest() uint8 {
	const noise = 4
	var counts [256]int
	for y := range c.size.Y {
		for _, pixel := range c.row(y) {
			counts[pixel]++
		}
	}
	best, most := c.low, 0
	for level := int(c.low); level <= int(c.high); level++ {
		near := counts[level] // twice, so that an exact level wins
		for _, count := range counts[max(level-noise, 0):min(level+noise+1, len(counts))] {
			near += count
		}
		if near > most {
			best, most = uint8(level), near
		}
	}
	return best
}

// chromaAt is the offset of the chroma of a pixel of the cell.
func (r *reader) chromaAt(x, y int) int {
	bounds := r.picture.Rect
	across, _ := r.x.centre(r.cell.corner.X + x)
	down, _ := r.y.centre(r.cell.corner.Y + y)
	return r.picture.COffset(min(max(across, bounds.Min.X), bounds.Max.X-1), min(max(down, bounds.Min.Y), bounds.Max.Y-1))
}

// unmix gives a glyph's two levels in a plane of chroma. Video smears that over several pixels,
// but keeps its sum: all that is not paper belongs to the ink.
func (r *reader) unmix(plane []uint8, glyph bitmap) (ink, paper uint8) {
	size := r.cell.size
	var levels []uint8
	var sum, pixels, inked int
	// The first and the last row take on the colours of the rows of cells beside them.
	for i := size.X; i < size.X*(size.Y-1); i++ {
		level := plane[r.chromaAt(i%size.X, i/size.X)]
		sum, pixels = sum+int(level), pixels+1
		if glyph.has(i) {
			inked++
		} else {
			levels = append(levels, level)
		}
	}
	if inked == 0 || levels == nil {
		return uint8(sum / pixels), uint8(sum / pixels)
	}
	// The purest paper is that on the far side from the ink.
	slices.Sort(levels)
	paper = levels[len(levels)/4]
	var onPaper int
	for _, level := range levels {
		onPaper += int(level)
	}
	if (sum-onPaper)*len(levels) < onPaper*inked {
		paper = levels[len(levels)-1-len(levels)/4]
	}
	return clip(float32(paper) + float32(sum-pixels*int(paper))/float32(inked)), paper
}

func clip(level float32) uint8 { return uint8(min(max(level+0.5, 0), 255)) }
