package vector

import (
	"math"
	"slices"
)

// Convolve makes Channels outputs for each of a multiple of Pixels pixels, and reads its inputs in groups of Group bytes.
const (
	Channels = 32
	Pixels   = 8
	Group    = 4
	// MaxWeight keeps the sum of two products within 16 bits.
	MaxWeight = 63
)

// Factors turn a channel's sum into its output: sum*Scale + Bias + residual*Carry, rounded and kept within a byte.
type Factors struct{ Scale, Bias, Carry [Channels]float32 }

// Weights are those of one group of inputs. None is beyond ±MaxWeight.
type Weights [Channels][Group]int8

// Filters are a block of a neural network's layer.
type Filters struct {
	factors Factors
	// tables follow the factors, where the kernels look for them.
	tables  tables
	weights []Weights
	wide    bool
}

// NewFilters keeps the weights, which must not change.
func NewFilters(factors Factors, weights []Weights) *Filters {
	return &Filters{factors, newTables(weights), weights, Wide}
}

// Wide is true when the processor has an instruction for the sums of Convolve. Tests clear it.
var Wide = hasDotProduct()

// Convolve applies filters along a row. Pixel i has its groups of inputs at src[i*srcStep+offset], for ascending
// offsets, and its outputs at dst[i*dstStep]. residual is nil, or laid out as dst is.
func Convolve(dst, residual []byte, dstStep int, src []byte, srcStep int, offsets []int32, f *Filters, pixels int) {
	if pixels%Pixels != 0 || len(offsets) != len(f.weights) || offsets[0] < 0 || !slices.IsSorted(offsets) || min(dstStep, srcStep) < 0 {
		panic("vector: bad convolution")
	}
	_, _ = dst[(pixels-1)*dstStep+Channels-1], src[(pixels-1)*srcStep+int(offsets[len(offsets)-1])+Group-1]
	if residual != nil {
		_ = residual[(pixels-1)*dstStep+Channels-1]
	}
	if !Enabled {
		convolvePortably(dst, residual, dstStep, src, srcStep, offsets, f, pixels)
		return
	}
	kernel := convolve
	if f.wide {
		kernel = convolveWide
	}
	for i := 0; i < pixels; i += Pixels {
		var added *byte
		if residual != nil {
			added = &residual[i*dstStep]
		}
		kernel(&dst[i*dstStep], added, dstStep, &src[i*srcStep], srcStep, &offsets[0], len(offsets), &f.weights[0], &f.factors)
	}
}

func convolvePortably(dst, residual []byte, dstStep int, src []byte, srcStep int, offsets []int32, f *Filters, pixels int) {
	for i := range pixels {
		var sums [Channels]int32
		for g, offset := range offsets {
			in := src[i*srcStep+int(offset):][:Group]
			a, b, c, d := int32(in[0]), int32(in[1]), int32(in[2]), int32(in[3])
			if a|b|c|d == 0 {
				continue
			}
			for k := range sums {
				w := &f.weights[g][k]
				sums[k] += a*int32(w[0]) + b*int32(w[1]) + c*int32(w[2]) + d*int32(w[3])
			}
		}
		for k, sum := range sums {
			// The conversions forbid fused multiplication, which would round otherwise.
			value := float32(float32(sum)*f.factors.Scale[k]) + f.factors.Bias[k]
			if residual != nil {
				value += float32(float32(residual[i*dstStep+k]) * f.factors.Carry[k])
			}
			dst[i*dstStep+k] = byte(min(max(math.RoundToEven(float64(value)), 0), 255))
		}
	}
}
