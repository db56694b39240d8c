package shell

import (
	"slices"
	"strings"

	"github.com/lootrig/lootrig/scene/cells"
)

// view is what a console shows, from its first row with text to its last, without margins and trailing spaces.
type view struct {
	rows  [][]rune
	width int
	// roomy is whether the text ends in the upper half of the screen.
	roomy bool
	// prompting is whether the cursor waits one space after the last row's text, and busy whether it is below that.
	prompting, busy bool
	// editing is whether it stands right after that text.
	editing bool
	// last is the screen's row that has the last text.
	last int
	// upToCursors has the rows up to each cursor that has text after it, such as a suggestion of the shell's.
	upToCursors [][][]rune
	// leftPrompt is the text before the cursor, if a wide gap parts that from the rest of the last row.
	leftPrompt string
}

// marginOf is the indentation of all text. Firmware centres its columns on a wider screen.
func marginOf(grid *cells.Grid) (margin int) {
	margin = -1
	for _, row := range grid.Rows {
		if at := slices.IndexFunc(row, func(r rune) bool { return r != ' ' }); at >= 0 && (margin < 0 || at < margin) {
			margin = at
		}
	}
	return max(margin, 0)
}

func viewOf(grid *cells.Grid, margin int) (v view) {
	last := -1
	for y, row := range grid.Rows {
		v.width = len(row) - 2*margin
		text := []rune(strings.TrimRight(string(row[min(margin, len(row)):]), " "))
		if len(text) > 0 {
			last = y
		}
		if last >= 0 {
			v.rows = append(v.rows, text)
		}
	}
	if last < 0 {
		return v
	}
	v.rows, v.roomy = v.rows[:len(v.rows)-(len(grid.Rows)-1-last)], last < len(grid.Rows)/2
	v.last = last
	for _, cursor := range grid.Cursors {
		v.noteCursor(cursor.X-margin, len(v.rows)-1+cursor.Y-last)
	}
	return v
}

func (v *view) noteCursor(x, y int) {
	last := len(v.rows) - 1
	v.busy = v.busy || y > last
	if x < 0 || y < 0 || y > last {
		return
	}
	row := v.rows[y]
	v.prompting = v.prompting || y == last && x == len(row)+1
	v.editing = v.editing || y == last && x == len(row)
	if x >= len(row) {
		return
	}
	before := strings.TrimRight(string(row[:x]), " ")
	v.upToCursors = append(v.upToCursors, append(slices.Clone(v.rows[:y]), []rune(before)))
	if y == last && len([]rune(before)) == x-1 && strings.HasPrefix(string(row[x:]), "  ") {
		v.leftPrompt = before
	}
}

// begins reports whether a row can be a known one with more after it.
func begins(known, row []rune) bool { return agree(known, row[:min(len(known), len(row))]) }

// agree reports whether two readings can be of the same row.
func agree(a, b []rune) bool {
	for i := range max(len(a), len(b)) {
		one, other := at(a, i), at(b, i)
		if one != other && one != cells.Unknown && other != cells.Unknown {
			return false
		}
	}
	return true
}

func at(row []rune, i int) rune {
	if i < len(row) {
		return row[i]
	}
	return ' '
}

// places lists the rows of the transcript at which a view can begin. The
// transcript's last row may have been rewritten since, unless it is the echo's.
func (c *Command) places(v view) (places []int) {
	const evidence = 2
	for top := c.top; top < len(c.rows); top++ {
		known := c.rows[top:]
		if len(v.rows) < len(known)-1 {
			continue
		}
		isEcho := func(i int) bool { return top+i == c.fixed-1 && c.isEcho(known[i], v.rows[i]) }
		last, agreeing, fits := len(known)-1, 0, true
		for i, row := range known[:last] {
			fits = fits && (agree(row, v.rows[i]) || isEcho(i))
			if len(row) > 0 {
				agreeing++
			}
		}
		grown := last < len(v.rows) && (begins(known[last], v.rows[last]) || isEcho(last))
		if grown {
			agreeing++
		}
		// A short overlap proves little, unless it has the command itself.
		enough := top < c.fixed || agreeing >= evidence
		if fits && enough && (grown || len(c.rows) > c.fixed) {
			places = append(places, top)
		}
	}
	return places
}
