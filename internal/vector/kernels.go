//go:build amd64 || arm64

package vector

//go:noescape
func threshold(dst *uint32, step int, row *byte, words int, level uint8)

//go:noescape
func sieve(tiles *Tile, count, column int, probes *[2]BitProbe, all uint32) (kept int)

//go:noescape
func narrow(dst, src *Word, count int, a, b *byte, last int, bounds uint32) (took, kept int)

//go:noescape
func stack(dst, below, pixels *byte, cells int, flip, level uint8) (occupied uint64)

//go:noescape
func sift(cells *Cell, at *uint32, count int, planes *byte, offsets *uint32, passes int, fresh bool) (kept int)

//go:noescape
func widen(dst *int16, pixels *byte, hidden *int16, vectors int)

//go:noescape
func dot(a, b *int16, vectors int) int64

//go:noescape
func filter(dst, src *int16, across, down int, taps *[9]int16, offset int16, vectors int)

//go:noescape
func excess(dst, samples, expected, radius, hidden *int16, vectors int)

//go:noescape
func peak(samples, allowance *int16, vectors int) int

//go:noescape
func clippedSum(samples *int16, limit int16, vectors int) int64

//go:noescape
func ycbcr(y, cb, cr, rgba *byte, vectors int)

//go:noescape
func convolve(dst, residual *byte, dstStep int, src *byte, srcStep int, offsets *int32, groups int, weights *Weights, factors *Factors)

//go:noescape
func convolveWide(dst, residual *byte, dstStep int, src *byte, srcStep int, offsets *int32, groups int, weights *Weights, factors *Factors)

//go:noescape
func differ(dst *Difference, a *byte, aStride int, b *byte, bStride, height, vectors int)
