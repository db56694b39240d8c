package geom

import "iter"

// Runs yields the start and end of each stretch of numbers below count that are in, and bridges small gaps.
func Runs(count, gap int, in func(int) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < count; start++ {
			if !in(start) {
				continue
			}
			end := start + 1
			for i := end; i < min(count, end+gap); i++ {
				if in(i) {
					end = i + 1
				}
			}
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}
