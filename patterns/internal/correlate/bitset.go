package correlate

import "math/bits"

type bitset []uint64

// reset makes room for length clear bits, and for reading a word beyond them.
func (b *bitset) reset(length int) {
	*b = resized(*b, length/64+2)
	clear(*b)
}

func (b bitset) has(i int) bool { return b[i/64]>>(i%64)&1 != 0 }

func (b bitset) count() (ones int) {
	for _, word := range b {
		ones += bits.OnesCount64(word)
	}
	return ones
}

// word is the 32 bits from i on.
func (b bitset) word(i int) uint32 { return uint32(b[i/64]>>(i%64) | b[i/64+1]<<(64-i%64)) }

func (b bitset) setRange(from, to int) {
	for ; from < to; from = from | 63 + 1 {
		b[from/64] |= ^uint64(0) >> (64 - min(to-from, 64)) << (from % 64)
	}
}

// orShifted sets bit i wherever src, which may be b itself, has bit i+by.
func (b bitset) orShifted(src bitset, by int) {
	src = src[min(by/64, len(src)):]
	down, up := uint(by)%64, 63-uint(by)%64
	for i := 1; i < len(src); i++ {
		b[i-1] |= src[i-1]>>down | src[i]<<1<<(up%64)
	}
}
