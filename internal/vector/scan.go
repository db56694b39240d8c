// Package vector holds the inner loops of the frame path. Each has a portable form,
// and AVX2 and NEON forms that give the same result bit for bit. The exported
// functions check every bound, so the assembly checks none.
package vector

import "math/bits"

//go:generate go run -C gen . -out ../kernels_amd64.s -pkg vector

// Enabled is true when the processor has the vector instructions. Tests and
// benchmarks clear it to reach the portable forms.
var Enabled = available()

// Engine names the instructions in use.
func Engine() string {
	if Enabled {
		return instructions
	}
	return "portable"
}

// A tile is WordBits positions across and TileRows down.
const (
	WordBits = 32
	TileRows = 16
)

// Threshold packs one row into words that lie step apart in dst. A bit is set
// where the pixel is at least level.
func Threshold(dst []uint32, step int, row []byte, level uint8) {
	done := 0
	if words := len(row) / WordBits; Enabled && words > 0 {
		_ = dst[(words-1)*step]
		threshold(&dst[0], step, &row[0], words, level)
		done = words
	}
	for ; done*WordBits < len(row); done++ {
		var word uint32
		for bit, pixel := range row[done*WordBits : min(len(row), (done+1)*WordBits)] {
			word |= uint32(int32(level)-1-int32(pixel)) >> 31 << bit
		}
		dst[done*step] = word
	}
}

// BitProbe asks for one bit of a bitmap that is stored a column of words at a time.
type BitProbe struct {
	// Words begins at the word that the probe reads for position 0,0.
	Words []uint32
	Shift uint32
	// Flip is all ones to ask for a clear bit.
	Flip uint32
}

// Tile holds the surviving positions of one tile.
type Tile struct {
	Rows [TileRows]uint32
	// At indexes the tile's first word in a bitmap.
	At int32
	_  [7]int32 // so that no vector of rows lies across two cache lines
}

// Sieve clears the positions that fail either probe, and drops the emptied tiles.
// Tiles are in rising order, and column is the length of a bitmap's column. If
// fresh, they begin with every position, whatever their Rows say.
func Sieve(tiles []Tile, fresh bool, column int, probes *[2]BitProbe) []Tile {
	if len(tiles) == 0 {
		return tiles
	}
	var all uint32
	if fresh {
		all = ^all
	}
	if Enabled {
		end := int(tiles[len(tiles)-1].At) + column + TileRows - 1
		_, _ = probes[0].Words[end], probes[1].Words[end]
		return tiles[:sieve(&tiles[0], len(tiles), column, probes, all)]
	}
	kept := tiles[:0]
	for _, tile := range tiles {
		var alive uint32
		for row := range tile.Rows {
			at := int(tile.At) + row
			tile.Rows[row] = (tile.Rows[row] | all) & probes[0].read(at, column) & probes[1].read(at, column)
			alive |= tile.Rows[row]
		}
		if alive != 0 {
			kept = append(kept, tile)
		}
	}
	return kept
}

func (p *BitProbe) read(at, column int) uint32 {
	return uint32((uint64(p.Words[at+column])<<WordBits|uint64(p.Words[at]))>>(p.Shift%WordBits)) ^ p.Flip
}

// Word holds the surviving positions among 32 that lie side by side.
type Word struct {
	// At is the offset of the first position in a plane of bytes.
	At   uint32
	Bits uint32
}

// ByteProbe bounds plane[at+A] - plane[at+B]&Keep, with a difference below zero
// taken as zero. Keep is 255 to compare two pixels and 0 to bound one.
type ByteProbe struct {
	A, B            int
	Keep, Low, High uint8
}

// Passes applies the probe to one position.
func (p ByteProbe) Passes(plane []byte, at int) bool {
	difference := max(0, int(plane[at+p.A])-int(plane[at+p.B]&p.Keep))
	return uint(difference-int(p.Low)) <= uint(p.High-p.Low)
}

// Narrow clears the positions that fail the probe, and drops the emptied words.
func Narrow(words []Word, plane []byte, probe ByteProbe) []Word {
	// A word beyond last would have the vector form read past the plane's end.
	last := len(plane) - WordBits - max(probe.A, probe.B)
	kept := 0
	for read := 0; read < len(words); read++ {
		if Enabled && int(words[read].At) <= last {
			bounds := uint32(probe.Keep) | uint32(probe.Low)<<8 | uint32(probe.High-probe.Low)<<16
			took, left := narrow(&words[kept], &words[read], len(words)-read, &plane[probe.A], &plane[probe.B], last, bounds)
			read, kept = read+took-1, kept+left
			continue
		}
		word := words[read]
		for rest := word.Bits; rest != 0; rest &= rest - 1 {
			if bit := bits.TrailingZeros32(rest); !probe.Passes(plane, int(word.At)+bit) {
				word.Bits &^= 1 << bit
			}
		}
		if word.Bits != 0 {
			words[kept] = word
			kept++
		}
	}
	return words[:kept]
}
