package vector

import (
	"encoding/binary"
	"math/bits"
)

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

// CellProbes are the offsets at which Sift reads the planes. Their number must be a multiple of SiftProbes. The zero value has none.
type CellProbes struct {
	offsets  []uint32
	furthest uint32
}

// Add appends a probe.
func (p *CellProbes) Add(offset uint32) {
	p.offsets, p.furthest = append(p.offsets, offset), max(p.furthest, offset)
}

// Reset removes all probes.
func (p *CellProbes) Reset() { p.offsets, p.furthest = p.offsets[:0], 0 }

// Sift keeps the positions of each cell that pass every probe. A probe of cell i reads the planes from at[i] plus its offset,
// and at is in rising order. If fresh, cells begin with every position. It drops the emptied cells, and returns how many are left.
func Sift(cells []Cell, at []uint32, fresh bool, planes []byte, probes *CellProbes) (kept int) {
	if len(at) == 0 || len(probes.offsets) == 0 {
		return len(at)
	}
	cells = cells[:len(at)]
	_, _ = planes[int(at[len(at)-1])+int(probes.furthest)+WordBits-1], probes.offsets[SiftProbes-1]
	if Enabled {
		return sift(&cells[0], &at[0], len(at), &planes[0], &probes.offsets[0], len(probes.offsets)/SiftProbes, fresh)
	}
	for cell, start := range at {
		var alive uint64
		for x := 0; x < WordBits; x += 8 {
			columns := ^uint64(0)
			if !fresh {
				columns = binary.LittleEndian.Uint64(cells[cell][x:])
			}
			for i := 0; i < len(probes.offsets) && columns != 0; i++ {
				columns &= binary.LittleEndian.Uint64(planes[int(start+probes.offsets[i])+x:])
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

// Veto is Sift for one test, which drops the positions that pass both of two probes.
func Veto(cells []Cell, at []uint32, planes []byte, probes [2]uint32) (kept int) {
	for i, start := range at {
		a, b, from, to := (*Cell)(planes[start+probes[0]:]), (*Cell)(planes[start+probes[1]:]), &cells[i], &cells[kept]
		var alive uint64
		for x := 0; x < WordBits; x += 8 {
			columns := binary.LittleEndian.Uint64(from[x:]) &^ (binary.LittleEndian.Uint64(a[x:]) & binary.LittleEndian.Uint64(b[x:]))
			binary.LittleEndian.PutUint64(to[x:], columns)
			alive |= columns
		}
		at[kept] = start
		kept += int(min(alive, 1))
	}
	return kept
}

// Rows yields each row of the cell that has any position, as a word.
func (c *Cell) Rows(yield func(row int, positions uint32) bool) {
	const lowBits, gather = 0x0101010101010101, 0x0102040810204080
	var eighths [WordBits / 8]uint64
	var some uint64
	for i := range eighths {
		eighths[i] = binary.LittleEndian.Uint64(c[8*i:])
		some |= eighths[i]
	}
	some |= some >> 32
	some |= some >> 16
	for rest := uint8(some | some>>8); rest != 0; rest &= rest - 1 {
		row, positions := bits.TrailingZeros8(rest), uint32(0)
		for i, columns := range eighths {
			positions |= uint32(columns>>row&lowBits*gather>>56) << (8 * i)
		}
		if !yield(row, positions) {
			return
		}
	}
}
