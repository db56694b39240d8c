// Package suggest proposes what a misspelt name was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name closest to name, if one is close enough to be meant.
func Nearest(name string, known []string) (string, bool) {
	const longest = 100
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	if length > longest {
		return "", false
	}
	best, least := "", max(2, 2*length/5)+1
	for _, candidate := range known {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) > least {
			continue
		}
		distance := slips(name, strings.ToLower(candidate))
		if (distance == 1 || 2*distance <= len(candidate)) && distance < len(candidate) && (distance < least || distance == least && best != "" && candidate < best) {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

// slips counts the edits between two names; two letters swapped are one.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}

// Hint returns " (did you mean X?)" to end a message with, or nothing.
func Hint(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf(" (did you mean %s?)", nearest)
	}
	return ""
}
