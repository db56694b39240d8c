// Package syntax turns LOOT source into a tree, by recursive descent. The source
// is parsed as it is scanned and nothing backtracks, so time and memory grow with its length.
package syntax

import (
	"fmt"
	"strings"
)

// Pos is a place in a file. Line and Column count from 1, Column in characters.
type Pos struct {
	Filename string
	Offset   int
	Line     int
	Column   int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.Filename, p.Line, p.Column) }

// LineIn returns the line of source that holds p.
func (p Pos) LineIn(source string) string {
	at := min(p.Offset, len(source))
	line, _, _ := strings.Cut(source[strings.LastIndexByte(source[:at], '\n')+1:], "\n")
	return strings.TrimRight(line, "\r")
}

// Error is a mistake at a place in a script.
type Error struct {
	Pos     Pos
	Message string
	// Unfinished means that the source ended too soon, so more text could mend it.
	Unfinished bool
	// TooLarge means that MaxSize was passed here.
	TooLarge bool
	// lacks is a keyword or a bracket that belongs at Pos, if the parser knows of one.
	lacks string
}

// Errorf formats an Error.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Message }
