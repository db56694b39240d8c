package text

import (
	"image"
	"math"

	"github.com/lootrig/lootrig/scene/convnet"
)

// The detector answers for each cell of a block: whether it is on the core of a line, how far
// it is from that line's middle, and how high the line's capitals are. train/samples.py defines them.
const (
	blockSide                 = 8
	cellWidth, cellHeight     = 4, 2
	cellsAcross, cellsDown    = blockSide / cellWidth, blockSide / cellHeight
	cellsInBlock              = cellsAcross * cellsDown
	detectorZero, detectorOne = 128, 16

	// A core is cells whose log-odds are above onCore, and one of them above atPeak. A missed line
	// is a false "not there", while the recogniser reads nothing in an icon, so both are low.
	onCore, atPeak = detectorZero - 1.25*detectorOne, detectorZero - 0.5*detectorOne
)

// Larger text is found in reduced pictures. Each has the least height of capitals that it answers for.
var reductions = []struct {
	factor   int
	leastCap float64
}{{1, 0}, {3, 21}, {9, 66}}

// halo is how much of its surroundings the detector needs to see a line.
var halo = image.Pt(32, 16)

// detect returns the pieces of lines in and around an area, which it sees reduced by a factor.
func detect(luma *image.Gray, area image.Rectangle, factor int) (found []geometry) {
	// Windows keep to one grid, so that a line is seen alike in whichever it is.
	unit := blockSide * factor
	window := image.Rectangle{area.Min.Sub(halo.Mul(factor)), area.Max.Add(halo.Mul(factor))}.Intersect(luma.Rect)
	window.Min = window.Min.Sub(window.Min.Sub(luma.Rect.Min).Mod(image.Rect(0, 0, unit, unit)))
	small := reduce(luma.SubImage(window).(*image.Gray), factor)
	if small.Rect.Empty() {
		return nil
	}
	size := image.Pt(convnet.RoundUp(small.Rect.Dx(), blockSide), convnet.RoundUp(small.Rect.Dy(), blockSide))
	trained().Detector.Run(size, func(in *convnet.Tensor) { writeEdges(in, small) }, func(answers *convnet.Tensor) {
		for _, g := range cores(answers) {
			found = append(found, g.scaled(float64(factor)).moved(window.Min))
		}
	})
	return found
}

// reduce averages squares of pixels.
func reduce(from *image.Gray, factor int) *image.Gray {
	if factor == 1 {
		return from
	}
	to := image.NewGray(image.Rectangle{Max: from.Rect.Size().Div(factor)})
	sums, share := make([]uint16, to.Rect.Dx()*factor), 1<<16/(factor*factor)
	for y := range to.Rect.Dy() {
		clear(sums)
		for i := range factor {
			for x, level := range from.Pix[(y*factor+i)*from.Stride:][:len(sums)] {
				sums[x] += uint16(level)
			}
		}
		row := to.Pix[y*to.Stride:][:to.Stride]
		for x := range row {
			total := 0
			for _, sum := range sums[x*factor:][:factor] {
				total += int(sum)
			}
			row[x] = byte((total*share + 1<<15) >> 16)
		}
	}
	return to
}

// companded makes faint differences larger. It is indexed by a difference's low ten bits.
var companded = func() (table [1024]byte) {
	for step := range 511 {
		size := byte(math.Sqrt(float64(31 * step)))
		table[step], table[-step&1023] = detectorZero+size, detectorZero-size
	}
	return table
}()

// writeEdges gives the detector each pixel against its left and upper neighbours.
func writeEdges(in *convnet.Tensor, luma *image.Gray) {
	size := luma.Rect.Size()
	for y := range size.Y {
		row, above, edges := luma.Pix[y*luma.Stride:][:size.X], luma.Pix[max(y-1, 0)*luma.Stride:][:size.X], in.Row(y)
		convnet.Fill(edges[size.X:], detectorZero)
		edges = edges[:len(row)]
		left := int(row[0])
		for x, level := range row {
			edges[x] = companded[(2*int(level)-left-int(above[x]))&1023]
			left = int(level)
		}
	}
	for y := size.Y; y < in.Size.Y; y++ {
		convnet.Fill(in.Row(y), detectorZero)
	}
}

// cellAt returns a cell's three answers, which lie cellsInBlock apart.
func cellAt(answers *convnet.Tensor, p image.Point) []byte {
	return answers.From(p.X/cellsAcross, p.Y/cellsDown)[p.Y%cellsDown*cellsAcross+p.X%cellsAcross:]
}

func answer(level byte) float64 { return (float64(level) - detectorZero) / detectorOne }

// cores gathers neighbouring cells that tell of the same line. It uses the answers up.
func cores(answers *convnet.Tensor) (found []geometry) {
	for y := range answers.Size.Y {
		for x := range answers.Size.X {
			block := answers.From(x, y)[:cellsInBlock]
			for i := range block {
				if block[i] > atPeak {
					found = append(found, flood(answers, image.Pt(x*cellsAcross+i%cellsAcross, y*cellsDown+i/cellsAcross)))
				}
			}
		}
	}
	return found
}

func flood(answers *convnet.Tensor, start image.Point) geometry {
	// Two lines whose cores touch are told apart by their middles, which differ by more pixels than this.
	const sameMiddle = 2.5
	middleAt := func(p image.Point) float64 {
		return (float64(p.Y)+0.5)*cellHeight + 4*answer(cellAt(answers, p)[cellsInBlock])
	}
	bounds := image.Rect(0, 0, answers.Size.X*cellsAcross, answers.Size.Y*cellsDown)
	var g geometry
	var waiting []image.Point
	left, right := start.X, start.X
	take := func(p image.Point) {
		cell := cellAt(answers, p)
		weight := min(float64(cell[0]-onCore)/(4*detectorOne), 1)
		g.weight, g.middle, g.cap = g.weight+weight, g.middle+weight*middleAt(p), g.cap+weight*answer(cell[2*cellsInBlock])
		left, right, waiting, cell[0] = min(left, p.X), max(right, p.X), append(waiting, p), 0
	}
	for take(start); len(waiting) > 0; {
		p := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if next := p.Add(step); next.In(bounds) && cellAt(answers, next)[0] > onCore && math.Abs(middleAt(next)-middleAt(p)) < sameMiddle {
				take(next)
			}
		}
	}
	g.left, g.right, g.middle, g.cap = left*cellWidth, (right+1)*cellWidth, g.middle/g.weight, 10*math.Exp(g.cap/g.weight/2)
	return g
}
