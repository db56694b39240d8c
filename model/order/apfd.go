package order

import (
	"encoding/json"
	"fmt"

	"github.com/lootrig/lootrig/internal/textfile"
)

const maxFaultsSize = 8 << 20

// APFD is the average percentage of faults detected, from 0 to 1, of running tests
// in that order. Each fault lists the tests that reveal it; one that none of them reveals scores nothing.
func APFD(ranked []Ranked, faults [][]int) float64 {
	position := map[int]int{}
	for i, test := range ranked {
		position[test.Index] = i + 1
	}
	sum, n := 0.0, float64(len(ranked))
	for _, revealing := range faults {
		best := 0.0
		for _, test := range revealing {
			if at, runs := position[test]; runs {
				best = max(best, 1-(float64(at)-0.5)/n)
			}
		}
		sum += best
	}
	return sum / float64(max(len(faults), 1))
}

// ReadFaults reads a JSON object that gives each fault the numbers, from 1, of the tests which reveal it.
func ReadFaults(path string, tests int) (faults [][]int, _ error) {
	text, err := textfile.Read(path, maxFaultsSize)
	if err != nil {
		return nil, err
	}
	var named map[string][]int
	if err := json.Unmarshal([]byte(text), &named); err != nil {
		return nil, fmt.Errorf(`%s: expected {"a fault": [1, 4], ...}: %w`, path, err)
	}
	for name, numbers := range named {
		for i, number := range numbers {
			if numbers[i]--; number < 1 || number > tests {
				return nil, fmt.Errorf("%s: %s names case %d, and there are %d", path, name, number, tests)
			}
		}
		faults = append(faults, numbers)
	}
	return faults, nil
}
