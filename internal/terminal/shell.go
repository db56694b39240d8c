package terminal

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
)

// Command is a command for a POSIX shell, between marks that its echo does not contain.
type Command struct {
	// Typed is what to send.
	Typed string
	// Begin matches the line before the command's output, and End what follows it, with the exit status as its group.
	Begin, End *regexp.Regexp
}

// longestLine, with the marks, stays within the 255 bytes that POSIX promises for a line of a terminal.
const longestLine = 100

// catcher prints the word before eval that keeps an error from dropping the rest of the line. POSIX has command for
// that. zsh needs none, and its command runs only programs. mksh and the other heirs of pdksh need a function.
const catcher = `$(case ${ZSH_VERSION+zsh}${KSH_VERSION-} in (zsh*) ;; (*\ KSH\ *) echo loot_try;; (*) echo command;; esac)`

// NewCommand wraps a command, which then runs in the shell itself, so that cd and export last.
func NewCommand(command string) Command {
	const markLength = 8
	mark := rand.Text()[:markLength]
	typed := `loot_try() { "$@"; }; echo loot""` + mark + `; ` + catcher + " \\\neval '" + quote(command) + `'; echo "loot""` + mark + `:$?:"` + "\n"
	return Command{typed, regexp.MustCompile(`loot` + mark + `\n`), regexp.MustCompile(`loot` + mark + `:(\d+):\n`)}
}

// quote returns what stands for text between single quotes, in short lines of ASCII.
func quote(text string) string {
	var quoted strings.Builder
	width := 0
	for _, piece := range strings.Split(text, "") {
		switch r := piece[0]; {
		case r == '\'':
			piece = `'\''`
		case r == '\n':
			width = 0
		case r < ' ' || r > '~': // a line editor would act on it
			piece = `'"$(printf '` + octal(piece) + `')"'`
		}
		if width >= longestLine {
			piece, width = "'\\\n'"+piece, 0
		}
		width += len(piece)
		quoted.WriteString(piece)
	}
	return quoted.String()
}

// octal spells all the bytes of a character for one printf, since yash drops a part of one.
func octal(character string) string {
	var spelt strings.Builder
	for _, b := range []byte(character) {
		fmt.Fprintf(&spelt, `\%03o`, b)
	}
	return spelt.String()
}
