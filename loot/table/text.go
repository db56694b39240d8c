package table

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/lootrig/lootrig/internal/textfile"
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// excelText is how exporters keep Excel from dropping the zeros of 007.
	excelText = regexp.MustCompile(`^="([^"]*)"$`)
	// codeFence is around a table that was copied from Markdown.
	codeFence = regexp.MustCompile("(?s)^```\\w*(\\n.*\\n)```\\s*$")
	// separatorLine is Excel's way to name the separator.
	separatorLine = regexp.MustCompile(`^"?sep=(.)"?\n`)
)

// loadText tries each separator, and keeps the one that gives the best header.
func loadText(path string, needed []string) (*Table, error) {
	text, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	text, separators := lineEnds.Replace(text), ",;\t|"
	if strings.Count(text, "\n") > maxRows {
		return nil, fmt.Errorf("%s: longer than the limit of %d lines", path, maxRows)
	}
	if fenced := codeFence.FindStringSubmatch(text); fenced != nil {
		text = fenced[1]
	}
	if named := separatorLine.FindStringSubmatch(text); named != nil {
		text, separators = text[len(named[0])-1:], named[1]
	}
	for _, separator := range separators {
		if strings.Count(text, string(separator)) > maxCells {
			return nil, fmt.Errorf("%s: %w", path, errTooLarge)
		}
	}
	// The top of the file is enough to tell which separators could be meant.
	lines, bestRank := strings.Split(text, "\n"), -1
	var likeliest []rune
	for _, separator := range separators {
		rows, err := split(path, text, lines, separator, maxTitleRows+1, false)
		if errors.Is(err, errTooLarge) {
			return nil, err
		}
		t, _ := build(path, rows, needed)
		switch rank := rank(t, needed); {
		case rank > bestRank:
			likeliest, bestRank = []rune{separator}, rank
		case rank == bestRank:
			likeliest = append(likeliest, separator)
		}
	}
	var firstErr error
	for _, separator := range likeliest {
		rows, err := split(path, text, lines, separator, maxRows+1, false)
		if err == nil {
			var t *Table
			if t, err = build(path, rows, needed); err == nil {
				return t, nil
			}
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, firstErr
}

// rank orders readings of a file: by having the needed columns, then by the
// number of columns. Being free of mistakes counts only among equals, so that a
// mistake is reported and not read as a table of one column.
func rank(t *Table, needed []string) (rank int) {
	if t == nil {
		return 0
	}
	if len(Row{Cells: t.Columns}.lacks(needed)) == 0 {
		rank = 1 << 30
	}
	return rank + len(t.Columns)
}

// split returns the rows that are not empty, up to a count or the first mistake.
// With loose set it takes a quote inside a value, as in 3.5" disk.
func split(path, text string, lines []string, separator rune, count int, loose bool) (rows []Row, err error) {
	reader, total := csv.NewReader(strings.NewReader(text)), 0
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, loose, separator != '\t'
	for len(rows) < count {
		cells, err := reader.Read()
		switch mistake, _ := errors.AsType[*csv.ParseError](err); {
		case errors.Is(err, io.EOF):
			return rows, nil
		case errors.Is(err, csv.ErrBareQuote):
			return split(path, text, lines, separator, count, true)
		case mistake != nil:
			return rows, unclosed(path, mistake.StartLine)
		case err != nil:
			return rows, fmt.Errorf("%s: %w", path, err)
		}
		if total += len(cells); total > maxCells || len(cells) > maxColumns {
			return rows, fmt.Errorf("%s: %w", path, errTooLarge)
		}
		row := Row{Cells: cells}
		row.Line, _ = reader.FieldPos(0)
		for i, cell := range cells {
			line, column := reader.FieldPos(i)
			switch quoted := strings.HasPrefix(lines[line-1][min(column-1, len(lines[line-1])):], `"`); {
			case !quoted:
				cells[i] = strings.TrimSpace(cell)
			case loose && !strings.HasPrefix(strings.Join(lines[line-1:min(line+strings.Count(cell, "\n"), len(lines))], "\n")[column-1:], quote(cell)):
				return rows, unclosed(path, line)
			}
			if strings.HasPrefix(cells[i], `="`) {
				cells[i] = excelText.ReplaceAllString(cells[i], "$1")
			}
		}
		if row.width() > 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func quote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

func unclosed(path string, line int) error {
	return fmt.Errorf(`%s:%d: a value in quotes does not end just before a separator; close it, and write a quote inside it as ""`, path, line)
}
