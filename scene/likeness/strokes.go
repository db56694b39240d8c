package likeness

import (
	"image"
	"math"
)

// strokes has where a picture has edges and which way they run, whichever side is the lighter and almost however faint they are.
// A theme or a scale that redraws an icon keeps those. It is a summed-area table.
type strokes struct {
	size  image.Point
	table []stroke
}

// stroke is an edge's strength, and its direction as a vector at twice its angle. Sums may wrap around, as only their differences count.
type stroke [3]int16

func strokesOf(picture *image.YCbCr) *strokes {
	const faintest = 10
	size := picture.Rect.Size()
	s := &strokes{size, make([]stroke, size.X*size.Y)}
	left, top := picture.Rect.Min.X, picture.Rect.Min.Y
	for y := 1; y < size.Y; y++ {
		var row stroke
		for x := 1; x < size.X; x++ {
			var across, down, both int
			add := func(plane []byte, offset func(x, y int) int) {
				a, b := int(plane[offset(left+x-1, top+y-1)]), int(plane[offset(left+x, top+y-1)])
				c, d := int(plane[offset(left+x-1, top+y)]), int(plane[offset(left+x, top+y)])
				right, below := b+d-a-c, c+d-a-b
				across, down, both = across+right*right, down+below*below, both+right*below
			}
			add(picture.Y, picture.YOffset)
			if across+down > 0 {
				add(picture.Cb, picture.COffset)
				add(picture.Cr, picture.COffset)
			}
			if energy := float64(across + down); energy >= 4*faintest*faintest {
				strength := math.Sqrt(math.Sqrt(energy))
				row[0] += int16(strength)
				row[1] += int16(strength * float64(across-down) / energy)
				row[2] += int16(strength * float64(2*both) / energy)
			}
			for k, above := range s.table[(y-1)*size.X+x] {
				s.table[y*size.X+x][k] = above + row[k]
			}
		}
	}
	return s
}

// sketch is the strokes of a square, on a coarse grid. Its length is 1, or 0 if the square is blank.
type sketch [sketchSide * sketchSide * len(stroke{})]float32

const sketchSide = 9

// square is a place that is sketched: its middle, and its side.
type square struct{ x, y, side float64 }

// sketch lets each cell overlap the next by half, so that a stroke may move a little.
func (s *strokes) sketch(of square) (k sketch) {
	const lines = sketchSide + 2
	var columns, rows [lines]int
	for i := range lines {
		way := of.side*(float64(i)/(lines-1)-0.5) + 0.01
		columns[i], rows[i] = min(max(int(of.x+way), 0), s.size.X-1), min(max(int(of.y+way), 0), s.size.Y-1)*s.size.X
	}
	var mean, squares float32
	for i := range sketchSide * sketchSide {
		left, right, top, bottom := columns[i%sketchSide], columns[i%sketchSide+2], rows[i/sketchSide], rows[i/sketchSide+2]
		a, b, c, d := s.table[top+left], s.table[top+right], s.table[bottom+left], s.table[bottom+right]
		for n := range a {
			k[3*i+n] = float32(d[n] - c[n] - b[n] + a[n])
		}
		mean += k[3*i] / (sketchSide * sketchSide)
	}
	for i := range k {
		if i%3 == 0 {
			k[i] -= mean
		}
		squares += k[i] * k[i]
	}
	share := float32(1 / math.Sqrt(float64(squares)+1))
	for i := range k {
		k[i] *= share
	}
	return k
}

// strength adds up the strokes of a square.
func (s *strokes) strength(of square) (sum float64) {
	place := image.Rect(int(of.x-of.side/2), int(of.y-of.side/2), int(of.x+of.side/2), int(of.y+of.side/2)).Intersect(image.Rectangle{Max: s.size.Sub(image.Pt(1, 1))})
	// Row by row, no difference wraps around.
	for y := place.Min.Y; y < place.Max.Y; y++ {
		above, below := s.table[y*s.size.X:], s.table[(y+1)*s.size.X:]
		sum += float64(below[place.Max.X][0] - below[place.Min.X][0] - above[place.Max.X][0] + above[place.Min.X][0])
	}
	return sum
}

// cosine is 1 for the same strokes, and about 0 for others.
func (k *sketch) cosine(other *sketch) float64 {
	var sum float32
	for i := range k {
		sum += k[i] * other[i]
	}
	return float64(sum)
}

// climb moves a square by ever smaller steps to where it is most like a sketch. It may change its side by a share.
func (s *strokes) climb(wanted *sketch, from square, growth float64) (best square, cosine float64) {
	const mostMoves = 3
	try := func(next square) bool {
		k := s.sketch(next)
		fit := wanted.cosine(&k)
		better := fit > cosine
		if better {
			best, cosine = next, fit
		}
		return better
	}
	best, cosine = from, -1
	try(from)
	for _, share := range [...]float64{1, 0.5} {
		pace := share * from.side / 12
		for range mostMoves {
			at, moved := best, false
			for _, way := range [...]square{{pace, 0, 0}, {-pace, 0, 0}, {0, pace, 0}, {0, -pace, 0}, {0, 0, share * growth}, {0, 0, -share * growth}} {
				moved = way != square{} && try(square{at.x + way.x, at.y + way.y, at.side * (1 + way.side)}) || moved
			}
			if !moved {
				break
			}
		}
	}
	return best, cosine
}
