package likeness

import (
	"image"
)

// placing is where a grid lies on a picture: its middle, and the size of a cell.
type placing struct{ x, y, paceX, paceY float64 }

func placingOf(r image.Rectangle, paceX, paceY float64) placing {
	return placing{float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2, paceX, paceY}
}

// moved has one of an icon's four edges further out, by some cells.
func (p placing) moved(edge int, cells float64) placing {
	middle, pace := &p.x, &p.paceX
	if edge%2 == 1 {
		middle, pace = &p.y, &p.paceY
	}
	*middle += float64(edge/2*2-1) * cells * *pace / 2
	*pace *= 1 + cells/gridSide
	return p
}

// fitted moves each edge until a misfit is least, since an extent is known only to a pixel. It takes
// ever smaller steps, and gives up before each size of step if the misfit is above what is hopeless for that.
func (p placing) fitted(hopeless [3]float64, misfit func(placing) float64) (best placing, least float64) {
	const mostMoves = 3
	best, least = p, misfit(p)
	follow := func(edge int, cells float64) (moved bool) {
		for range mostMoves {
			next := best.moved(edge, cells)
			left := misfit(next)
			if left >= least {
				break
			}
			best, least, moved = next, left, true
		}
		return moved
	}
	for round, cells := range [...]float64{1, 0.5, 0.25} {
		for edge := 0; edge < 4 && least <= hopeless[round]; edge++ {
			if !follow(edge, cells) {
				follow(edge, -cells)
			}
		}
	}
	return best, least
}

// isStretched reports whether its cells are further from square than a dongle makes them.
func (p placing) isStretched() bool { return max(p.paceX/p.paceY, p.paceY/p.paceX) > widestStretch }

// sums is a summed-area table. It gives the exact mean of any rectangle, also between pixels.
type sums struct {
	rect  image.Rectangle
	table []float64
}

func newSums(rect image.Rectangle, levels []float64) sums {
	width, stride := rect.Dx(), rect.Dx()+2
	table := make([]float64, stride*(rect.Dy()+2))
	for y := range rect.Dy() {
		row := 0.0
		for x, level := range levels[y*width:][:width] {
			row += level
			table[(y+1)*stride+x+1] = table[y*stride+x+1] + row
		}
	}
	return sums{rect, table}
}

func (s sums) total() float64 { return s.table[s.rect.Dy()*(s.rect.Dx()+2)+s.rect.Dx()] }

// thumbnail is the sums of a few cells that cover an icon. It rules out most others at little cost.
type thumbnail [thumbnailSide * thumbnailSide]float64

const thumbnailSide = 5

func (s sums) thumbnail(r image.Rectangle) (t thumbnail) {
	const lines = thumbnailSide + 1
	var corners [lines][lines]float64
	stride, from := s.rect.Dx()+2, r.Min.Sub(s.rect.Min)
	for i := range lines * lines {
		x, partX := cross(float64(from.X)+float64(i%lines*r.Dx())/thumbnailSide, s.rect.Dx())
		y, partY := cross(float64(from.Y)+float64(i/lines*r.Dy())/thumbnailSide, s.rect.Dy())
		upper, lower := s.table[y*stride+x:], s.table[(y+1)*stride+x:]
		corners[i/lines][i%lines] = between(between(upper[0], lower[0], partY), between(upper[1], lower[1], partY), partX)
	}
	for i := range t {
		x, y := i%thumbnailSide, i/thumbnailSide
		t[i] = corners[y+1][x+1] - corners[y+1][x] - corners[y][x+1] + corners[y][x]
	}
	return t
}

// cross splits a position within a size into whole pixels and the rest.
func cross(at float64, size int) (whole int, part float64) {
	if at <= 0 {
		return 0, 0
	}
	if at >= float64(size) {
		return size, 0
	}
	return int(at), at - float64(int(at))
}

func between(a, b, part float64) float64 { return a + part*(b-a) }

// sample gives the mean of each cell. All beyond the table is 0.
func (s sums) sample(at placing) (g grid) {
	const lines = gridSize + 1
	crossings := func(middle, pace float64, from, size int) (whole [lines]int, part [lines]float64) {
		for i := range lines {
			whole[i], part[i] = cross(middle+pace*float64(i-gridSize/2)-float64(from), size)
		}
		return whole, part
	}
	columns, partX := crossings(at.x, at.paceX, s.rect.Min.X, s.rect.Dx())
	rows, partY := crossings(at.y, at.paceY, s.rect.Min.Y, s.rect.Dy())
	stride, share := s.rect.Dx()+2, 1/(at.paceX*at.paceY)
	var above, below [lines]float64
	for y, row := range rows {
		upper, lower := s.table[row*stride:], s.table[(row+1)*stride:]
		for i, x := range columns {
			below[i] = between(between(upper[x], lower[x], partY[y]), between(upper[x+1], lower[x+1], partY[y]), partX[i])
		}
		for x := 0; y > 0 && x < gridSize; x++ {
			g[(y-1)*gridSize+x] = (below[x+1] - below[x] - above[x+1] + above[x]) * share
		}
		above = below
	}
	return g
}
