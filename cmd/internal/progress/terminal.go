package progress

import (
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

// With wrapping off, a long line cannot throw out the count of lines to wipe.
const wrapOff, wrapOn, wipeLine = "\x1b[?7l", "\x1b[?7h", "\r\x1b[K"

// Interactive reports whether file is a terminal that can move its cursor.
func Interactive(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Coloured reports whether what is written to file may use colour.
func Coloured(file *os.File) bool { return Interactive(file) && os.Getenv("NO_COLOR") == "" }

// Printable keeps text from a screen or a table from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// everyTick calls draw ten times a second, and never after stop has returned.
func everyTick(draw func()) (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				draw()
			case <-stopped:
				return
			}
		}
	}()
	return func() { stopped <- struct{}{} }
}
