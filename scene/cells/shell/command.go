// Package shell follows a command on a console that is seen as character
// cells, from its echo to the next prompt, and works out what it printed.
package shell

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/lootrig/lootrig/scene/cells"
)

// Screen is one picture of a console.
type Screen struct {
	Grid    *cells.Grid
	Colours func(row int) []cells.Colours
}

// Command is one line typed at a prompt. Type each piece that NextKeys gives, and give each picture
// to Echoed until the piece shows. Then, once Enter has been pressed, give them to Ended.
type Command struct {
	line, prompt string
	margin       int
	width        int
	// typed counts the characters of the line that have been typed, and seen those before the last piece.
	typed, seen int
	// isEcho reports whether a row is the echo's last, of which the editor may change what was not typed.
	isEcho func(known, row []rune) bool
	// refused is whether the shell wants more than the line.
	refused bool
	// rows is all that has been seen. The echo ends before row fixed, and the screen now begins at row top.
	rows       [][]rune
	fixed, top int
	// echoed counts the characters up to the end of the echo, without spacing and messages.
	echoed int
	// lost is why the output is not known, if it is not.
	lost error
	// settled is the last picture's text, and quiet the number of pictures in a row that have had it.
	settled string
	quiet   int
	output  []char
	code    *int64
}

// New begins to follow a line.
func New(line string) (*Command, error) {
	if strings.ContainsFunc(line, unicode.IsControl) {
		return nil, errors.New("a command must be one line, with no tab or other control character")
	}
	return &Command{line: line, lost: errors.New("it has not ended")}, nil
}

// Prompt is the one at which the line was typed, until the command has ended. Then it is the next one.
func (c *Command) Prompt() string { return c.prompt }

var (
	errScrolled = errors.New("it scrolled off the screen faster than it could be read; send it to a file, and show that in parts")
	errMerged   = errors.New("its last line cannot be told from the new prompt")
	errRepeats  = errors.New("it repeats itself, so that the rows which scrolled off cannot be counted")
)

// Refused reports whether it ended with the shell waiting for the rest of the line, or for a correction.
func (c *Command) Refused() bool { return c.refused }

// Ended reports whether a prompt has come back, and has stayed for two pictures.
func (c *Command) Ended(screen Screen) bool {
	v := viewOf(screen.Grid, c.margin)
	rest, lost := c.follow(v)
	text := textOf(slices.DeleteFunc(slices.Clone(rest), func(c char) bool { return c.logged }))
	if text != c.settled {
		c.settled, c.quiet = text, 0
	}
	c.quiet++
	if c.wantsMore(rest, v) {
		c.refused = true
		return true
	}
	prompt, start, found := c.promptIn(rest, v)
	if !found || c.quiet < 2 {
		return false
	}
	if prompt != c.prompt && len([]rune(prompt)) >= c.width {
		lost = errMerged
	}
	c.prompt, c.output, c.lost = prompt, withoutMark(rest[:start], screen, v.last-1), lost
	return true
}

// follow adds a view to the rows, and returns what has been written since the echo. A view
// that fits nowhere is not kept, as it may have been caught in the middle of scrolling.
func (c *Command) follow(v view) (rest []char, lost error) {
	places := c.places(v)
	if len(places) > 1 {
		// The screen is full of earlier runs of the same command, of which none is this one's output.
		echo := c.rows[c.fixed-1]
		places = slices.DeleteFunc(places, func(top int) bool {
			after := v.rows[min(max(c.fixed-top, 0), len(v.rows)):]
			return len(after) == 0 || slices.ContainsFunc(after, func(row []rune) bool { return slices.Equal(withoutScrollMark(row), echo) })
		})
	}
	whole := streamOf(v.rows, v.width, c.prompt)
	switch {
	case len(places) == 0 && c.stillEchoing(v):
		return nil, nil
	case len(places) == 0 && v.roomy:
		return whole, nil // the command has cleared the screen
	case len(places) == 0:
		return whole, errScrolled
	case len(places) > 1:
		return whole, errRepeats
	}
	echo := c.rows[c.fixed-1]
	c.top, c.rows = places[0], slices.Concat(c.rows[:places[0]], v.rows)
	if !agree(echo, c.rows[c.fixed-1]) && c.isEcho(echo, c.rows[c.fixed-1]) {
		c.rows[c.fixed-1] = echo
	}
	return c.afterEcho(), nil
}

// stillEchoing reports whether nothing has followed the echo yet.
func (c *Command) stillEchoing(v view) bool {
	return len(c.rows) == c.fixed && slices.EqualFunc(c.rows, v.rows, agree)
}

// afterEcho is the stream from the line end of the Enter key on.
func (c *Command) afterEcho() []char {
	stream := streamOf(c.rows, c.width, c.prompt)
	at := 0
	for left := c.echoed; at < len(stream) && left > 0; at++ {
		if isInk(stream[at]) {
			left--
		}
	}
	// A line that just fills its row has no end of its own.
	end := at
	for end < len(stream) && (stream[end].logged || stream[end].rune == ' ') {
		end++
	}
	if end < len(stream) && stream[end].rune == '\n' {
		return stream[end+1:]
	}
	return stream[at:]
}
