package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/scene/cells"
)

// In so many pictures a cursor that blinks has shown itself.
const blinks = 20

var (
	// A prompt that has changed still ends in one of the usual marks. ## or 50% show progress.
	promptLike = regexp.MustCompile(`(.>|\$|(^|[^#])#|(^|\D)%)$`)
	// A shell asks for the rest of a command with a lone >, before which zsh names what is still open. tcsh has ? after a loop's name.
	continuation = regexp.MustCompile(`^((\w+ )*([bd]?quote|cmd(subst|and|or)|braceparam|(err)?pipe|heredocd?|(cur|sub)sh|math(subst)?|array|cond|` +
		`if|then|else|elif(-then)?|for(each)?|while|until|repeat|select|case|function))?>$|^(foreach|while|if)\?$`)
	changesFolder = regexp.MustCompile(`\b(cd|pushd|popd)\b`)
)

// promptIn finds a prompt at the end of the output.
func (c *Command) promptIn(rest []char, v view) (prompt string, start int, found bool) {
	line, start := lastLine(rest)
	end := start + len([]rune(line))
	// A message pushes the cursor away from the prompt.
	interrupted := slices.ContainsFunc(rest[end:min(end+2, len(rest))], func(c char) bool { return c.logged && c.rune == '[' }) && rest[end].rune != '\n'
	sure := v.prompting || interrupted
	// zsh and fish may have a second prompt, at the right edge.
	if v.leftPrompt != "" && strings.HasPrefix(line, v.leftPrompt) {
		line, sure = v.leftPrompt, true
	}
	switch {
	case line == "" || v.busy && !interrupted:
		return "", 0, false
	case line == c.prompt:
		return line, start, true
	case c.prompt != "" && strings.HasSuffix(line, c.prompt) && !changesFolder.MatchString(c.line):
		// The output has no line end of its own.
		return c.prompt, start + len([]rune(line)) - len([]rune(c.prompt)), sure || c.quiet > blinks
	}
	return line, start, sure && c.quiet > blinks/2 && promptLike.MatchString(line)
}

// wantsMore reports whether the shell has not taken the line: it asks for the rest, or offers it again to be corrected.
func (c *Command) wantsMore(rest []char, v view) bool {
	line, start := lastLine(rest)
	if c.quiet <= blinks/2 || line == c.prompt {
		return false
	}
	before, again := strings.CutSuffix(line, " "+c.line)
	return start == 0 && v.prompting && continuation.MatchString(line) || again && v.editing && promptLike.MatchString(before)
}

// Some shells end output that lacks a line end with a mark in other colours: zsh and yash in reverse video, and fish in dim ink.
var (
	reversedMarks = []string{"%", "#", "$"}
	dimMarks      = []string{"^J", "⏎", "¶"}
)

// withoutMark takes such a mark off the output. row is the one above the prompt.
func withoutMark(output []char, screen Screen, row int) []char {
	if row < 0 {
		return output
	}
	text := strings.TrimRight(string(screen.Grid.Rows[row]), " ")
	for _, mark := range slices.Concat(reversedMarks, dimMarks) {
		length := len([]rune(mark))
		at := len([]rune(text)) - length
		if at < 1 || !strings.HasSuffix(text, mark) || !strings.HasSuffix(textOf(output), mark+"\n") {
			continue
		}
		colours := screen.Colours(row)
		if isMarked(colours[at-1], colours[at], slices.Contains(dimMarks, mark)) {
			return output[:len(output)-len("\n")-length]
		}
	}
	return output
}

func isMarked(before, mark cells.Colours, dim bool) bool {
	const step = 40
	if dim {
		return before.Ink == before.Paper || int(before.Ink.Y)-int(mark.Ink.Y) > step
	}
	return int(mark.Paper.Y)-int(before.Paper.Y) > step || int(before.Paper.Y)-int(mark.Paper.Y) > step
}
