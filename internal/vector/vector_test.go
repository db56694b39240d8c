package vector

import (
	"reflect"
	"slices"
	"testing"
)

// agree checks that the vector and portable forms give one result.
func agree[T any](t *testing.T, prepare func(*source) func() T) {
	if !Enabled {
		t.Skip("this processor has only the portable form")
	}
	defer func() { Enabled = true }()
	for seed := range uint64(400) {
		run := prepare(newSource(t, seed))
		Enabled = false
		want := run()
		Enabled = true
		if got := run(); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %s gave %v, and the portable form %v", seed, Engine(), got, want)
		}
	}
}

func TestThreshold(t *testing.T) {
	agree(t, func(s *source) func() []uint32 {
		row, step, level := s.bytes(1+s.IntN(200)), 1+s.IntN(5), s.level()
		return func() []uint32 {
			dst := make([]uint32, 7*step)
			Threshold(dst, step, row, level)
			return dst
		}
	})
}

func TestSieve(t *testing.T) {
	agree(t, func(s *source) func() []Tile {
		const column = 3 * TileRows
		bitmap := make([]uint32, 6*column)
		for i := range bitmap {
			bitmap[i] = s.Uint32()
		}
		var probes [2]BitProbe
		for i := range probes {
			probes[i] = BitProbe{bitmap[s.IntN(2*column):], s.Uint32N(WordBits), -s.Uint32N(2)}
		}
		tiles, fresh := make([]Tile, s.IntN(10)), s.IntN(3) == 0
		for i := range tiles {
			tiles[i].At = int32(i * TileRows)
			tiles[i].Rows[s.IntN(TileRows)] = s.Uint32() & s.Uint32() & s.Uint32()
		}
		return func() []Tile { return Sieve(slices.Clone(tiles), fresh, column, &probes) }
	})
}

func TestNarrowUpToThePlanesLastByte(t *testing.T) {
	agree(t, func(s *source) func() []Word {
		plane := s.bytes(40 + s.IntN(200))
		bounds := []uint8{s.level(), s.level()}
		probe := ByteProbe{s.IntN(40), s.IntN(40), -uint8(s.IntN(2)), slices.Min(bounds), slices.Max(bounds)}
		positions := len(plane) - max(probe.A, probe.B)
		words := make([]Word, s.IntN(30))
		for i := range words {
			at := s.IntN(positions)
			words[i] = Word{uint32(at), s.Uint32() & s.Uint32() >> max(0, at+WordBits-positions)}
		}
		return func() []Word { return Narrow(slices.Clone(words), plane, probe) }
	})
}

func TestStack(t *testing.T) {
	agree(t, func(s *source) func() [2]any {
		n, flip, level := 1+s.IntN(400), -uint8(s.IntN(2)), s.level()
		below, pixels := s.bytes(n), s.bytes(n)
		blank := s.IntN(n)
		for x := blank; x < min(blank+100, n); x++ {
			below[x], pixels[x] = 0x80, flip
		}
		return func() [2]any {
			dst := make([]byte, n)
			return [2]any{Stack(dst, below, pixels, flip, level), dst}
		}
	})
}

func TestSiftUpToThePlanesLastByte(t *testing.T) {
	agree(t, func(s *source) func() [2]any {
		var probes CellProbes
		for range SiftProbes * (1 + s.IntN(5)) {
			probes.Add(s.Uint32N(99))
		}
		cells, at, fresh := make([]Cell, 1+s.IntN(12)), []uint32{}, s.IntN(2) == 0
		for i := range cells {
			cells[i][s.IntN(WordBits)], at = s.level(), append(at, uint32(40*i+s.IntN(40)))
		}
		planes := s.bytes(int(at[len(at)-1]+probes.furthest) + WordBits)
		return func() [2]any {
			cells, at := slices.Clone(cells), slices.Clone(at)
			kept := Sift(cells, at, fresh, planes, &probes)
			return [2]any{cells[:kept], at[:kept]}
		}
	})
}

func TestWiden(t *testing.T) {
	agree(t, func(s *source) func() []int16 {
		n := s.length()
		pixels, hidden := s.bytes(n), s.mask(n)
		return filled(n, func(dst []int16) { Widen(dst, pixels, hidden) })
	})
}

func TestFilter(t *testing.T) {
	agree(t, func(s *source) func() []int16 {
		n, across, down := s.length(), 1+s.IntN(2), 3+s.IntN(40)
		src, taps, offset := s.samples(n+2*(across+down), Hidden), [9]int16(s.samples(9, TapUnit*3/2)), s.samples(1, 500)[0]
		return filled(n, func(dst []int16) { Filter(dst, src, across, down, &taps, offset) })
	})
}

func TestExcess(t *testing.T) {
	agree(t, func(s *source) func() []int16 {
		n := s.length()
		samples, expected, radius, hidden := s.samples(n, White), s.samples(n, 2*White), s.samples(n, 900), s.mask(n)
		return filled(n, func(dst []int16) { Excess(dst, samples, expected, radius, hidden) })
	})
}

func TestSums(t *testing.T) {
	agree(t, func(s *source) func() [3]int64 {
		n := s.length()
		a, b := s.samples(n, Hidden), s.samples(n, Hidden)
		return func() [3]int64 { return [3]int64{Dot(a, b), int64(Peak(a, b)), ClippedSum(a, max(b[0], -b[0]))} }
	})
}

func TestSumsDoNotOverflow(t *testing.T) {
	const n = 1 << 23
	full := slices.Repeat([]int16{-Hidden}, n)
	if got := Dot(full, full); got != n*Hidden*Hidden {
		t.Errorf("Dot = %d", got)
	}
	if got := ClippedSum(full, Hidden); got != n*Hidden {
		t.Errorf("ClippedSum = %d", got)
	}
}

func TestYCbCr(t *testing.T) {
	agree(t, func(s *source) func() []byte {
		n := 1 + s.IntN(300)
		rgba := s.bytes(4 * n)
		return filled(3*n, func(dst []byte) { YCbCr(dst[:n], dst[n:], dst[2*n:], rgba) })
	})
}

func filled[T any](n int, fill func([]T)) func() []T {
	return func() []T {
		dst := make([]T, n)
		fill(dst)
		return dst
	}
}
