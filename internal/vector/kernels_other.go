//go:build !amd64 && !arm64

package vector

const instructions = "portable"

func available() bool     { return false }
func hasDotProduct() bool { return false }

type tables struct{}

func newTables([]Weights) tables { return tables{} }

// These are never called where nothing is available.

func threshold(*uint32, int, *byte, int, uint8)                        {}
func sieve(*Tile, int, int, *[2]BitProbe, uint32) int                  { return 0 }
func narrow(_, _ *Word, _ int, _, _ *byte, _ int, _ uint32) (_, _ int) { return 0, 0 }
func stack(_, _, _ *byte, _ int, _, _ uint8) uint64                    { return 0 }
func widen(*int16, *byte, *int16, int)                                 {}
func dot(_, _ *int16, _ int) int64                                     { return 0 }
func filter(_, _ *int16, _, _ int, _ *[9]int16, _ int16, _ int)        {}
func excess(_, _, _, _, _ *int16, _ int)                               {}
func peak(_, _ *int16, _ int) int                                      { return 0 }
func clippedSum(*int16, int16, int) int64                              { return 0 }
func ycbcr(_, _, _, _ *byte, _ int)                                    {}

func sift(*Cell, *uint32, int, *byte, *uint32, int, bool) int                                 { return 0 }
func convolve(_, _ *byte, _ int, _ *byte, _ int, _ *int32, _ int, _ *Weights, _ *Factors)     {}
func convolveWide(_, _ *byte, _ int, _ *byte, _ int, _ *int32, _ int, _ *Weights, _ *Factors) {}
func differ(_ *Difference, _ *byte, _ int, _ *byte, _, _, _ int)                              {}
