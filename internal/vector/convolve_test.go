package vector

import (
	"bytes"
	"slices"
	"testing"
)

func TestConvolve(t *testing.T) {
	defer func(was bool) { Wide = was }(Wide)
	for _, Wide = range []bool{Wide, false} {
		agree(t, func(s *source) func() []byte {
			var factors Factors
			for k := range Channels {
				factors.Scale[k], factors.Bias[k], factors.Carry[k] = s.Float32()/200, float32(s.IntN(512))/2, s.Float32()
			}
			weights, spread := make([]Weights, 1+s.IntN(20)), []int{100, 30, 8}[s.IntN(3)]
			offsets := make([]int32, len(weights))
			for g := range weights {
				offsets[g] = offsets[max(g-1, 0)] + s.Int32N(9)
				for i := range Channels * Group {
					weights[g][i/Group][i%Group] = int8(min(max(s.IntN(2*spread)-spread, -MaxWeight), MaxWeight))
				}
			}
			pixels, srcStep, dstStep := Pixels*(1+s.IntN(3)), s.IntN(70), Channels+s.IntN(40)
			src, residual := s.bytes((pixels-1)*srcStep+int(offsets[len(offsets)-1])+Group), s.bytes((pixels-1)*dstStep+Channels)
			if s.IntN(2) == 0 {
				residual = nil
			}
			return func() []byte {
				dst := guarded(t, (pixels-1)*dstStep+Channels)
				Convolve(dst, residual, dstStep, src, srcStep, offsets, NewFilters(factors, weights), pixels)
				return dst
			}
		})
	}
}

// The largest inputs under weights of one sign are what a sum of 16 bits cannot hold for long.
func TestConvolveDoesNotOverflow(t *testing.T) {
	defer func(was bool) { Wide = was }(Wide)
	Wide = false
	agree(t, func(s *source) func() []byte {
		const groups = 300
		weight := int8(s.IntN(2*MaxWeight+1) - MaxWeight)
		var factors Factors
		var group Weights
		for k := range group {
			group[k] = [Group]int8{weight, weight, 0, weight}
			factors.Scale[k], factors.Bias[k] = 1.0/(6*groups*MaxWeight), 128
		}
		return func() []byte {
			dst := make([]byte, Pixels*Channels)
			Convolve(dst, nil, Channels, bytes.Repeat([]byte{255}, Group), 0, make([]int32, groups), NewFilters(factors, slices.Repeat([]Weights{group}, groups)), Pixels)
			return dst
		}
	})
}

func TestDiffer(t *testing.T) {
	agree(t, func(s *source) func() []Difference {
		width, height, aStride, bStride := 1+s.IntN(100), 1+s.IntN(4), 100+s.IntN(9), 100+s.IntN(9)
		a, b := s.bytes((height-1)*aStride+width), s.bytes((height-1)*bStride+width)
		for i := range a {
			a[i] = a[i]/2 + 9
		}
		return func() []Difference {
			dst := make([]Difference, (width+Lanes-1)/Lanes)
			Differ(dst, a, aStride, b, bStride, width, height)
			return dst
		}
	})
}
