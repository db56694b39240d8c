package shell

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/scene/cells"
)

const (
	// pieceLength characters are typed at a time, so that all are seen in an editor that scrolls its line sideways.
	pieceLength = 24
	// overlap is how many characters before a piece must show with it there.
	overlap = 4
)

// An editor that scrolls sideways says so at one end of the row: the Korn shells on the right, and Readline on the left.
var scrollMark = regexp.MustCompile(`^<|  [<*+]$`)

// NextKeys gives the next piece of the line to type, and "" once there is no more.
func (c *Command) NextKeys() string {
	line := []rune(c.line)
	c.seen, c.typed = c.typed, min(c.typed+pieceLength, len(line))
	return string(line[c.seen:c.typed])
}

// Echoed reports whether the screen ends with what has been typed, and takes what stands before that as the prompt.
func (c *Command) Echoed(screen Screen) bool {
	c.margin = marginOf(screen.Grid)
	v := viewOf(screen.Grid, c.margin)
	if len(v.rows) == 0 {
		return false
	}
	for _, rows := range append([][][]rune{v.rows}, v.upToCursors...) {
		stream := streamOf(rows, v.width, "")
		if start, found := ending(stream, string([]rune(c.line)[:c.typed])); found {
			c.prompt, _ = lastLine(stream[:start])
			c.keepEcho(rows, v.width, agree)
			if len(rows) < len(v.rows) || len(rows[len(rows)-1]) < len(v.rows[len(rows)-1]) {
				c.isEcho = begins
			}
			return true
		}
	}
	if !c.showsScrolled(v.rows[len(v.rows)-1]) {
		return false
	}
	last := len(v.rows) - 1
	v.rows[last] = withoutScrollMark(v.rows[last])
	c.keepEcho(v.rows, v.width, func(_, row []rune) bool { return c.showsScrolled(row) })
	return true
}

func (c *Command) keepEcho(rows [][]rune, width int, isEcho func(known, row []rune) bool) {
	c.rows, c.width, c.fixed, c.top, c.isEcho = rows, width, len(rows), 0, isEcho
	c.echoed = len(slices.DeleteFunc(streamOf(rows, width, ""), func(c char) bool { return !isInk(c) }))
}

// showsScrolled reports whether a row has scrolled sideways, and ends with the last piece.
func (c *Command) showsScrolled(row []rune) bool {
	end := c.typed
	from := max(min(c.seen, end-pieceLength)-overlap, 0)
	_, found := ending(charsOf(string(withoutScrollMark(row)), false), string([]rune(c.line)[from:end]))
	return found && scrollMark.MatchString(string(row))
}

func withoutScrollMark(row []rune) []rune {
	return []rune(strings.TrimRight(scrollMark.ReplaceAllString(string(row), ""), " "))
}

// shows reports whether a cell can be the echo of a character. A console may have no glyph for one beyond ASCII.
func shows(cell, typed rune) bool {
	return cell == typed || cell == cells.Unknown || typed > unicode.MaxASCII
}

// ending returns where some text begins, if the stream ends with it. Spacing and messages do not count.
func ending(stream []char, text string) (start int, found bool) {
	wanted := []rune(strings.Join(strings.Fields(text), ""))
	start = len(stream)
	for _, r := range slices.Backward(wanted) {
		start--
		for start >= 0 && !isInk(stream[start]) {
			start--
		}
		if start < 0 || !shows(stream[start].rune, r) {
			return 0, false
		}
	}
	return start, true
}
