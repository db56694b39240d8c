package vector

import "encoding/binary"

// CellRows is the height of a cell, which is WordBits positions across. A stacked plane has a byte for each pixel, whose bits say
// whether it and the seven pixels below it pass a test. So one load, at any position and with no shift, gives a cell.
const CellRows = 8

// Cell has a byte for each column, and in it a bit for each row.
type Cell [WordBits]byte

// Stack makes a row of a stacked plane from the row below it. A pixel passes if, after an exclusive or with flip, it is at least level.
// It returns a bit for each cell of the row that has any position. The row has at most 64.
func Stack(dst, below, pixels []byte, flip, level uint8) (occupied uint64) {
	dst, below = dst[:len(pixels)], below[:len(pixels)]
	done := 0
	if cells := len(pixels) / WordBits; Enabled && cells > 0 {
		occupied, done = stack(&dst[0], &below[0], &pixels[0], cells, flip, level), cells*WordBits
	}
	for x := done; x < len(pixels); x++ {
		dst[x] = below[x]<<1 | uint8(uint32(int32(level)-1-int32(pixels[x]^flip))>>31)
		occupied |= uint64(min(dst[x], 1)) << (x / WordBits)
	}
	return occupied
}

// SiftProbes is how many probes Sift takes at a time.
const SiftProbes = 4

var fullCell = func() (cell Cell) {
	for i := range cell {
		cell[i] = 0xff
	}
	return cell
}()

// Sift keeps the positions of each cell that pass every probe, drops the emptied cells, and returns how many are left.
// A probe of cell i reads the planes from at[i] plus its offset. at is in rising order. If fresh, cells begin with every position.
func Sift(cells []Cell, at []uint32, fresh bool, planes []byte, offsets *[SiftProbes]uint32) (kept int) {
	if len(at) == 0 {
		return 0
	}
	cells = cells[:len(at)]
	if Enabled {
		_ = planes[int(at[len(at)-1])+int(max(offsets[0], offsets[1], offsets[2], offsets[3]))+WordBits-1]
		if fresh {
			return sift(&cells[0], &fullCell, 0, &at[0], len(at), &planes[0], offsets)
		}
		return sift(&cells[0], &cells[0], len(fullCell), &at[0], len(at), &planes[0], offsets)
	}
	for i, start := range at {
		from, alive := &cells[i], uint64(0)
		if fresh {
			from = &fullCell
		}
		for x := 0; x < WordBits; x += 8 {
			columns := binary.LittleEndian.Uint64(from[x:])
			for _, offset := range offsets {
				columns &= binary.LittleEndian.Uint64(planes[int(start+offset)+x:])
			}
			binary.LittleEndian.PutUint64(cells[kept][x:], columns)
			alive |= columns
		}
		if alive != 0 {
			at[kept] = start
			kept++
		}
	}
	return kept
}

// Rows writes the cell's positions as a word for each row.
func (c *Cell) Rows(rows *[CellRows]uint32) {
	*rows = [CellRows]uint32{}
	for x := 0; x < WordBits; x += 8 {
		const lowBits, gather = 0x0101010101010101, 0x0102040810204080
		columns := binary.LittleEndian.Uint64(c[x:])
		for row := 0; row < CellRows && columns != 0; row++ {
			rows[row] |= uint32(columns>>row&lowBits*gather>>56) << x
		}
	}
}
