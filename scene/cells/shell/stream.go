package shell

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// char is a character of what was written to a console.
type char struct {
	rune
	// logged is whether it is in a line with the kernel's time stamp, and stamp that time in seconds.
	logged bool
	stamp  float64
	// unsure marks a line end that may have been a space at the edge of the screen.
	unsure bool
}

var (
	stamp      = regexp.MustCompile(`\[ *(\d+\.\d{6})\]`)
	stampedRow = regexp.MustCompile(`^` + stamp.String())
)

// streamOf undoes the wrapping of rows. A row that is full goes on in the next, unless that is a message or a prompt.
func streamOf(rows [][]rune, width int, prompt string) (stream []char) {
	var line []rune
	for i, row := range rows {
		line = append(line, row...)
		next := ""
		if i+1 < len(rows) {
			next = string(rows[i+1])
		}
		fresh := i+1 == len(rows) || stampedRow.MatchString(next) || next == prompt && prompt != ""
		nearlyFull := len(row) == width-1 && next != "" && !fresh
		switch {
		case len(row) >= width && !fresh:
		case nearlyFull && stamp.MatchString(string(line)):
			line = append(line, ' ')
		default:
			stream, line = append(stream, charsOf(string(line), nearlyFull)...), nil
		}
	}
	return stream
}

// charsOf adds the line's end. A message may begin anywhere in a line, and takes the rest.
func charsOf(line string, unsure bool) []char {
	var chars []char
	for _, r := range line + "\n" {
		chars = append(chars, char{rune: r})
	}
	chars[len(chars)-1].unsure = unsure
	if found := stamp.FindStringSubmatchIndex(line); found != nil {
		seconds, _ := strconv.ParseFloat(line[found[2]:found[3]], 64) // it is all digits
		for i := utf8.RuneCountInString(line[:found[0]]); i < len(chars); i++ {
			chars[i].logged, chars[i].stamp = true, seconds
		}
	}
	return chars
}

// isInk is false of spacing and of the kernel's messages.
func isInk(c char) bool { return !c.logged && c.rune != ' ' && c.rune != '\n' }

func textOf(stream []char) string {
	var text strings.Builder
	for _, c := range stream {
		text.WriteRune(c.rune)
	}
	return text.String()
}

// lastLine returns the last line that has more than messages, and where it begins.
func lastLine(stream []char) (line string, start int) {
	end := len(stream)
	for end > 0 && !isInk(stream[end-1]) {
		end--
	}
	start = end
	for start > 0 && stream[start-1].rune != '\n' {
		start--
	}
	return textOf(stream[start:end]), start
}
