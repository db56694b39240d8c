package censor

import (
	"slices"
	"strings"
)

// piece is a secret, or enough of a long one to know it by, as evened spells it.
type piece = string

// A secret under shortest characters would blank too much. A long one may wrap, so it is known by pieces of longest characters.
const shortest, longest = 4, 12

var twins = strings.NewReplacer(" ", "", "1", "l", "i", "l", "|", "l", "0", "o")

// evened leaves out what a reader is unsure of in an unknown word: spaces, case, and the difference of characters that look alike.
func evened(text string) []rune { return []rune(twins.Replace(strings.ToLower(text))) }

func piecesOf(secret string) (pieces []piece) {
	chars := evened(secret)
	if len(chars) < shortest {
		return nil
	}
	for from := 0; from+longest < len(chars); from += longest / 3 {
		pieces = append(pieces, string(chars[from:from+longest]))
	}
	return append(pieces, string(chars[max(len(chars)-longest, 0):]))
}

// shows allows for one misread character in five.
func shows(pieces []piece, line string) bool {
	chars := evened(line)
	return slices.ContainsFunc(pieces, func(p piece) bool {
		wanted := []rune(p)
		return distanceWithin(wanted, chars) <= len(wanted)/5
	})
}

// distanceWithin is the fewest edits that make some part of a line into the wanted characters (Sellers, 1980).
func distanceWithin(wanted, line []rune) int {
	column := make([]int, len(wanted)+1)
	for i := range column {
		column[i] = i
	}
	least := len(wanted)
	for _, char := range line {
		diagonal := 0
		for i, w := range wanted {
			if w != char {
				diagonal++
			}
			diagonal, column[i+1] = column[i+1], min(diagonal, column[i+1]+1, column[i]+1)
		}
		least = min(least, column[len(wanted)])
	}
	return least
}
