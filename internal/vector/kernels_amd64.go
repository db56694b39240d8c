package vector

import (
	"math"

	"golang.org/x/sys/cpu"
)

const instructions = "avx2"

func available() bool { return cpu.X86.HasAVX2 }

func hasDotProduct() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI }

// tables has the runs of each half of the channels, for the AVX2 kernel.
type tables [2][]uint8

func newTables(weights []Weights) tables {
	if Wide {
		return tables{}
	}
	return tables{runs(weights, 0), runs(weights, Channels/2)}
}

// runs counts the groups that follow each other and whose products fit 16 bits together, whatever the inputs are.
// The kernel widens its sums only after each run, which saves it most of its second multiplications.
func runs(weights []Weights, firstChannel int) (lengths []uint8) {
	const limit = math.MaxInt16 / math.MaxUint8
	// The kernel has a sum for each pair of a channel's weights.
	var positive, negative [Channels]int16
	add := func(group *Weights) bool {
		var largest int16
		for i := range positive {
			w := &group[firstChannel+i/2]
			a, b := int16(w[i%2*2]), int16(w[i%2*2+1])
			positive[i] += max(a, 0) + max(b, 0)
			negative[i] -= min(a, 0) + min(b, 0)
			largest = max(largest, positive[i], negative[i])
		}
		return largest <= limit
	}
	for g := range weights {
		if last := len(lengths) - 1; g > 0 && lengths[last] < math.MaxUint8 && add(&weights[g]) {
			lengths[last]++
			continue
		}
		clear(positive[:])
		clear(negative[:])
		add(&weights[g])
		lengths = append(lengths, 1)
	}
	return lengths
}
