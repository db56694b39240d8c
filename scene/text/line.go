// Package text reads the text on a screen. One small network finds its lines, and another gives
// the chance of each way to read a line. A search checks the wanted words against all those ways.
// The folder train has the code that makes both networks.
package text

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/geom"
)

// Word is characters between spaces.
type Word struct {
	Text string
	Rect image.Rectangle
	// Sure is false for a best guess.
	Sure bool
	// hedged is Text with U+FFFD for what is in doubt, if it is a number or a code that is not sure.
	hedged string
}

// Line is words that follow each other closely: a caption, a cell or a line of a paragraph.
type Line []Word

// Rect encloses the line.
func (l Line) Rect() (rect image.Rectangle) {
	for _, w := range l {
		rect = rect.Union(w.Rect)
	}
	return rect
}

func (l Line) String() string {
	words := make([]string, len(l))
	for i, w := range l {
		words[i] = w.Text
	}
	return strings.Join(words, " ")
}

func rows(lines []Line) [][]Line { return rowsOf(lines, Line.Rect) }

// rowsOf groups things that stand side by side, and sorts all into reading order.
func rowsOf[T any](things []T, rect func(T) image.Rectangle) (all [][]T) {
	beside := func(a, b image.Rectangle) bool {
		return 2*(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y)) >= min(a.Dy(), b.Dy())
	}
	for _, thing := range slices.SortedFunc(slices.Values(things), func(a, b T) int { return geom.Centre(rect(a)).Y - geom.Centre(rect(b)).Y }) {
		if last := len(all) - 1; last >= 0 && beside(rect(all[last][0]), rect(thing)) {
			all[last] = append(all[last], thing)
		} else {
			all = append(all, []T{thing})
		}
	}
	for _, row := range all {
		slices.SortFunc(row, func(a, b T) int { return cmp.Compare(rect(a).Min.X, rect(b).Min.X) })
	}
	return all
}

// Hedge replaces the doubtful characters of numbers and codes by U+FFFD. No spelling backs a guess at those.
func Hedge(lines []Line) []Line {
	for _, line := range lines {
		for i, w := range line {
			line[i].Text = cmp.Or(w.hedged, w.Text)
		}
	}
	return lines
}

// Join gives lines as text: those side by side with a space between them, and rows with a line feed.
func Join(lines []Line) string {
	var text []string
	for _, row := range rows(lines) {
		text = append(text, slices.Concat(row...).String())
	}
	return strings.Join(text, "\n")
}
