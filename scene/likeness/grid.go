package likeness

import "math"

// An icon is compared on a grid of so many cells along its longer side, with a margin.
const gridSide, gridMargin, gridSize = 20, 2, gridSide + 2*gridMargin

type grid [gridSize * gridSize]float64

// beside is the cell so far right of and below another, or the last one on the way.
func (g *grid) beside(i, right, down int) float64 {
	return g[min(max(i/gridSize+down, 0), gridSize-1)*gridSize+min(max(i%gridSize+right, 0), gridSize-1)]
}

// slope is the largest difference of a cell from one next to it.
func (g *grid) slope(i int) (most float64) {
	for _, way := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		most = max(most, math.Abs(g.beside(i, way[0], way[1])-g[i]))
	}
	return most
}

// blurs is how often a soft grid is blurred again, if a cell is so many pixels. Blurred by about a pixel,
// a stroke that has moved by a fraction of one leaves little, and one that is missing still shows.
func blurs(pace float64) int {
	const pixels = 0.65
	return max(int(2*pixels*pixels/(pace*pace))-1, 1)
}

// blurred takes all beyond the grid as 0.
func (g *grid) blurred() (soft grid) {
	var across grid
	for row := 0; row < len(g); row += gridSize {
		before := 0.0
		for i := row; i < row+gridSize-1; i++ {
			across[i], before = (before+2*g[i]+g[i+1])/16, g[i]
		}
		across[row+gridSize-1] = (before + 2*g[row+gridSize-1]) / 16
	}
	for i, level := range &across {
		soft[i] += 2 * level
		if i >= gridSize {
			soft[i], soft[i-gridSize] = soft[i]+across[i-gridSize], soft[i-gridSize]+level
		}
	}
	return soft
}

// middle gives the mean of the middle half, and how far its cells stray from that, as a share of it.
func (g *grid) middle() (level, roughness float64) {
	const from, to, cells = gridMargin + gridSide/4, gridSize - gridMargin - gridSide/4, gridSide * gridSide / 4
	squares := 0.0
	for y := from; y < to; y++ {
		for _, cell := range g[y*gridSize:][from:to] {
			level, squares = level+cell/cells, squares+cell*cell/cells
		}
	}
	return level, math.Sqrt(max(squares/(level*level)-1, 0))
}

func correlation(a, b *grid) float64 {
	var sumA, sumB, aa, bb, ab float64
	for i := range a {
		sumA, sumB, aa, bb, ab = sumA+a[i], sumB+b[i], aa+a[i]*a[i], bb+b[i]*b[i], ab+a[i]*b[i]
	}
	n := float64(len(a))
	return (ab - sumA*sumB/n) / math.Sqrt((aa-sumA*sumA/n)*(bb-sumB*sumB/n))
}

// gain is how many times as strong another grid is.
func (g *grid) gain(other *grid) float64 {
	var own, others float64
	for i := range g {
		own, others = own+g[i]*g[i], others+other[i]*other[i]
	}
	return math.Sqrt(others / own)
}

// remove takes from a grid as much of another as fits it best. A part whose squares are under least is not blown up to fit.
func (g *grid) remove(part *grid, least float64) {
	shared, size := 0.0, least
	for i := range g {
		shared, size = shared+g[i]*part[i], size+part[i]*part[i]
	}
	share := shared / size
	for i := range g {
		g[i] -= share * part[i]
	}
}

// removeAll takes from a grid the best weighted sum of some parts, by Gram and Schmidt's method. It changes the parts.
func (g *grid) removeAll(parts []grid, least float64) {
	for k := range parts {
		for earlier := range k {
			parts[k].remove(&parts[earlier], least)
		}
		g.remove(&parts[k], least)
	}
}

// unexplained is the largest difference of two grids that is left by the best fit of their strength and line weight, and of their place, size and blur along each axis.
// Those change all of an icon alike, so a detail that differs stays whole.
func unexplained(a, b *grid) (worst float64) {
	var mean, difference grid
	for i := range a {
		mean[i], difference[i] = (a[i]+b[i])/2, a[i]-b[i]
	}
	var changes [8]grid
	for i, level := range mean {
		left, right, above, below := mean.beside(i, -1, 0), mean.beside(i, 1, 0), mean.beside(i, 0, -1), mean.beside(i, 0, 1)
		x, y := float64(2*(i%gridSize)+1-gridSize)/gridSide, float64(2*(i/gridSize)+1-gridSize)/gridSide
		slopeX, slopeY := (right-left)/2, (below-above)/2
		for k, change := range [...]float64{level, slopeX, slopeY, slopeX * x, slopeY * y, left + right - 2*level, above + below - 2*level, math.Hypot(slopeX, slopeY)} {
			changes[k][i] = change
		}
	}
	const least = 0.02
	difference.removeAll(changes[:], least)
	for _, rest := range difference {
		worst = max(worst, math.Abs(rest))
	}
	return worst
}
