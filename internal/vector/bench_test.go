package vector

import "testing"

// BenchmarkKernels gives each kernel the work that docs/correlator.md lists for it. count-neon runs each once.
func BenchmarkKernels(b *testing.B) {
	const n, groups = 2048, 3 * 3 * Channels / Group
	pixels, out := make([]byte, 4*n), make([]byte, 3*n)
	samples, result, bitmap := make([]int16, 2*n), make([]int16, n), make([]uint32, n)
	tiles, words, differences := make([]Tile, n/WordBits/TileRows), make([]Word, n/WordBits), make([]Difference, n/Lanes)
	cells, at := make([]Cell, n/WordBits/CellRows), make([]uint32, n/WordBits/CellRows)
	probes := CellProbes{offsets: make([]uint32, SiftProbes)}
	convolution := func(wide bool) func() {
		defer func(was bool) { Wide = was }(Wide)
		Wide = Wide && wide
		filters, offsets := NewFilters(Factors{}, make([]Weights, groups)), make([]int32, groups)
		return func() { Convolve(out, nil, Channels, pixels, Channels, offsets, filters, Pixels) }
	}
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"ycbcr", func() { YCbCr(out[:n], out[n:], out[2*n:], pixels) }},
		{"differ", func() { Differ(differences, pixels, n/Lanes, out, n/Lanes, n/Lanes, Lanes) }},
		{"threshold", func() { Threshold(bitmap, 1, pixels[:n], 128) }},
		{"stack", func() { Stack(out, out, pixels[:n], 0, 128) }},
		{"sieve", func() { Sieve(tiles, true, TileRows, &[2]BitProbe{{Words: bitmap}, {Words: bitmap}}) }},
		{"sift", func() { Sift(cells, at, true, pixels, &probes) }},
		{"narrow", func() { Narrow(words, pixels, ByteProbe{}) }},
		{"widen", func() { Widen(result, pixels, samples) }},
		{"dot", func() { Dot(result, samples) }},
		{"filter", func() { Filter(result, samples, 1, 64, &[9]int16{}, 0) }},
		{"excess", func() { Excess(result, samples, samples, samples, samples) }},
		{"peak", func() { Peak(result, samples) }},
		{"clippedSum", func() { ClippedSum(result, 1) }},
		{"convolve", convolution(false)},
		{"convolveWide", convolution(true)},
	} {
		b.Run(kernel.name, func(b *testing.B) {
			for b.Loop() {
				kernel.run()
			}
		})
	}
}
