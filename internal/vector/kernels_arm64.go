package vector

import "golang.org/x/sys/cpu"

const instructions = "neon"

// Every arm64 processor has NEON.
func available() bool { return true }

func hasDotProduct() bool { return cpu.ARM64.HasASIMDDP }

// tables has 128 times the sum of each channel's weights.
type tables [Channels]int32

func newTables(weights []Weights) (excess tables) {
	for g := range weights {
		for k, w := range &weights[g] {
			excess[k] += 128 * (int32(w[0]) + int32(w[1]) + int32(w[2]) + int32(w[3]))
		}
	}
	return excess
}
