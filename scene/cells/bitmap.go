package cells

import (
	"image"
	"math/bits"
)

// bitmap has a bit for each pixel of a glyph, row after row.
type bitmap []uint64

func newBitmap(size image.Point) bitmap { return make(bitmap, (size.X*size.Y+63)/64) }

func (b bitmap) set(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitmap) has(i int) bool { return b[i>>6]>>(i&63)&1 != 0 }

// setRow sets the bits of a row that is so many pixels wide.
func (b bitmap) setRow(y, width int, row uint32) {
	first, last := y*width, (y+1)*width-1
	b[first>>6] |= uint64(row) << (first & 63)
	b[last>>6] |= uint64(row) >> (64 - first&63)
}

func (b bitmap) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b bitmap) overlaps(other bitmap) bool {
	for i, word := range b {
		if word&other[i] != 0 {
			return true
		}
	}
	return false
}

// invert swaps ink and paper in a bitmap of a size.
func (b bitmap) invert(size image.Point) {
	for i := range b {
		b[i] = ^b[i]
	}
	if used := size.X * size.Y % 64; used != 0 {
		b[len(b)-1] &= 1<<used - 1
	}
}

func (b bitmap) hash() (sum uint64) {
	for _, word := range b {
		sum = mix(sum, word)
	}
	return sum
}

func mix(sum, word uint64) uint64 {
	high, low := bits.Mul64(sum^word^0xa0761d6478bd642f, 0xe7037ed1a0b428db)
	return high ^ low
}

// outline is the shape of some ink, wherever it lies: a hash, and the box around it.
// Each row has its leftmost pixel in the lowest bit.
func outline(rows []uint32) (shape uint64, box image.Rectangle) {
	var all uint32
	for y, row := range rows {
		if row == 0 {
			continue
		}
		if all == 0 {
			box.Min.Y = y
		}
		all, box.Max.Y = all|row, y+1
	}
	if all == 0 {
		return 0, image.Rectangle{}
	}
	box.Min.X, box.Max.X = bits.TrailingZeros32(all), bits.Len32(all)
	for _, row := range rows[box.Min.Y:box.Max.Y] {
		shape = mix(shape, uint64(row>>box.Min.X))
	}
	return shape, box
}

func (b bitmap) rows(size image.Point) []uint32 {
	rows := make([]uint32, size.Y)
	for y := range rows {
		first, last := y*size.X, (y+1)*size.X-1
		rows[y] = uint32((b[first>>6]>>(first&63) | b[last>>6]<<(64-first&63)) & (1<<size.X - 1))
	}
	return rows
}

// bar is a cursor: some whole rows.
func bar(size image.Point, from, to int) bitmap {
	b := newBitmap(size)
	for i := from * size.X; i < to*size.X; i++ {
		b.set(i)
	}
	return b
}
