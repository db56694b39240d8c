// Package format lays out LOOT source, and helps programs write it.
//
// It sets indentation, spacing and the case of keywords. Line breaks and
// comments stay where their author put them, so a generator need only write
// one statement to a line.
package format

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/lootrig/lootrig/loot/syntax"
)

const indentation = "    "

// Source formats a script. name is for the *syntax.Error of one that does not parse.
func Source(name, source string) (string, error) {
	file, err := syntax.Parse(name, source)
	if err != nil {
		return "", err
	}
	end := "\n"
	if first, _, _ := strings.Cut(file.Source, "\n"); strings.HasSuffix(first, "\r") {
		end = "\r\n"
	}
	text := strings.ReplaceAll(render(arrange(classify(file))), "\n", end)
	if len(text) > syntax.MaxFileSize {
		return "", syntax.Errorf(syntax.Pos{Filename: name, Line: 1, Column: 1}, "once laid out, the script would be larger than the limit of %d MiB; split it", syntax.MaxFileSize>>20)
	}
	return text, nil
}

// line is a line of output. An empty one has no words.
type line struct {
	depth int
	words []word
}

// arrange deals words into lines, and indents each.
func arrange(words []word) iter.Seq[line] {
	return func(yield func(line) bool) {
		var brackets []int // the depth of the line on which each was opened
		for len(words) > 0 {
			depth, n := words[0].lineDepth(brackets), 0
			for ; n == 0 || n < len(words) && words[n].line <= words[n-1].lastLine; n++ {
				if words[n].opens() {
					brackets = append(brackets, depth)
				} else if words[n].closes() {
					brackets = brackets[:len(brackets)-1]
				}
			}
			gap := n < len(words) && words[n].line > words[n-1].lastLine+1
			if !yield(line{depth, words[:n]}) || gap && !yield(line{}) {
				return
			}
			words = words[n:]
		}
	}
}

func (w word) lineDepth(brackets []int) int {
	switch {
	case len(brackets) > 0 && w.closes():
		return brackets[len(brackets)-1]
	case len(brackets) > 0:
		return brackets[len(brackets)-1] + 1
	case w.is(continues):
		return int(w.depth) + 1
	}
	return int(w.depth)
}

// split returns the line's code and the comment that trails it.
func (l line) split() (code, comment string) {
	var text strings.Builder
	text.WriteString(strings.Repeat(indentation, l.depth))
	for i, w := range l.words {
		if i > 0 && i == len(l.words)-1 && strings.HasPrefix(w.Text, "//") {
			return text.String(), w.Text
		}
		if i > 0 && spaced(l.words[i-1], w) {
			text.WriteByte(' ')
		}
		text.WriteString(w.Text)
	}
	return text.String(), ""
}

// render writes the lines, with the comments that trail neighbouring ones in a column.
// It stops soon after the text has passed the limit of a file.
func render(lines iter.Seq[line]) string {
	var text strings.Builder
	var codes, comments []string
	width, waiting := 0, 0
	flush := func() {
		for i := 0; i < len(codes) && text.Len() <= syntax.MaxFileSize; i++ {
			text.WriteString(codes[i] + strings.Repeat(" ", width+1-lastWidth(codes[i])) + comments[i] + "\n")
		}
		codes, comments, width, waiting = nil, nil, 0, 0
	}
	for l := range lines {
		if code, comment := l.split(); comment != "" {
			codes, comments = append(codes, code), append(comments, comment)
			width, waiting = max(width, lastWidth(code)), waiting+len(code)
		} else {
			flush()
			text.WriteString(code + "\n")
		}
		if text.Len()+waiting > syntax.MaxFileSize {
			break
		}
	}
	flush()
	return text.String()
}

func lastWidth(code string) int {
	return utf8.RuneCountInString(code[strings.LastIndexByte(code, '\n')+1:])
}

func spaced(before, after word) bool {
	switch {
	case before.Kind == syntax.Comment || after.Kind == syntax.Comment:
		return true
	case before.opens() || before.Text == "." || before.is(sign):
		return false
	case after.opens():
		return !before.is(name) && !before.closes() && before.Kind != syntax.Quoted
	}
	switch after.Text {
	case ")", "]", ",", ";", ":", ".", "...":
		return false
	}
	return true
}
