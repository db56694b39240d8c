package correlate

import (
	"math/bits"

	"github.com/lootrig/lootrig/internal/vector"
)

// cellMask has a word for each row of a block's cells.
type cellMask [blockHeight / vector.CellRows]uint32

// narrow drops the cells in which a probe has nothing to find. It is written out, as it runs for every template in every block.
func (m *cellMask) narrow(p *plane, row, shift uint8) {
	const down = vector.CellRows
	rows := (*[blockHeight]uint64)(p.occupied[row%tallestInBatch:])
	shift %= 64
	m[0] &= uint32(rows[0] >> shift)
	m[1] &= uint32(rows[down] >> shift)
	m[2] &= uint32(rows[2*down] >> shift)
	m[3] &= uint32(rows[3*down] >> shift)
	m[4] &= uint32(rows[4*down] >> shift)
	m[5] &= uint32(rows[5*down] >> shift)
	m[6] &= uint32(rows[6*down] >> shift)
	m[7] &= uint32(rows[7*down] >> shift)
}

// cellOffsets lists, for each four bits of a cellMask, the offsets of their cells.
var cellOffsets = func() (table [16]struct {
	offsets [4]uint32
	count   uint32
}) {
	for i := range table {
		for rest := uint(i); rest != 0; rest &= rest - 1 {
			table[i].offsets[table[i].count] = uint32(bits.TrailingZeros(rest) * vector.WordBits)
			table[i].count++
		}
	}
	return table
}()

// list writes each cell's offset in a plane. It takes four at a time, since a branch for each could not be predicted.
func (m *cellMask) list(at *[blockCells + 4]uint32) int {
	var count uint32
	for row, word := range m {
		for start := uint32(row * vector.CellRows * planeStride); word != 0; word, start = word>>4, start+4*vector.WordBits {
			four, to := &cellOffsets[word%16], (*[4]uint32)(at[count%blockCells:])
			to[0], to[1], to[2], to[3] = start+four.offsets[0], start+four.offsets[1], start+four.offsets[2], start+four.offsets[3]
			count += four.count
		}
	}
	return int(count)
}
