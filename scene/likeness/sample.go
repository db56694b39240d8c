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

// sample gives the mean of each cell. All beyond the table is 0.
func (s sums) sample(at placing) *grid {
	const lines = gridSize + 1
	cross := func(middle, pace float64, from, size int) (whole [lines]int, part [lines]float64) {
		for i := range lines {
			v := min(max(middle+pace*float64(i-gridSize/2)-float64(from), 0), float64(size))
			whole[i], part[i] = int(v), v-float64(int(v))
		}
		return whole, part
	}
	columns, partX := cross(at.x, at.paceX, s.rect.Min.X, s.rect.Dx())
	rows, partY := cross(at.y, at.paceY, s.rect.Min.Y, s.rect.Dy())
	stride, share := s.rect.Dx()+2, 1/(at.paceX*at.paceY)
	var g grid
	var above, below [lines]float64
	for y, row := range rows {
		upper, lower := s.table[row*stride:], s.table[(row+1)*stride:]
		for i, x := range columns {
			left, right := upper[x]+partY[y]*(lower[x]-upper[x]), upper[x+1]+partY[y]*(lower[x+1]-upper[x+1])
			below[i] = left + partX[i]*(right-left)
		}
		for x := 0; y > 0 && x < gridSize; x++ {
			g[(y-1)*gridSize+x] = (below[x+1] - below[x] - above[x+1] + above[x]) * share
		}
		above = below
	}
	return &g
}
