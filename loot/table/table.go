// Package table reads the data of a test, from CSV and XLSX files as people save them.
package table

import (
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/internal/suggest"
)

const (
	maxFileSize = 16 << 20
	// The other limits bound memory, which a short row or cell takes far more of than its bytes.
	maxRows  = 500_000
	maxCells = 5_000_000
	// maxColumns is that of a spreadsheet.
	maxColumns = 16_384
	// maxTitleRows is how many rows that are not empty may stand above the header.
	maxTitleRows = 20
)

// Table is named columns of text. It does not change once loaded.
type Table struct {
	// Columns are spelt as in the file.
	Columns []string
	Rows    []Row

	path  string
	index map[string]int
}

// Row is a row of a table below its header.
type Row struct {
	// Line is its line in a text file, or its number in a sheet.
	Line int
	// Cells has one entry for each column.
	Cells []string

	table *Table
}

// Load reads a table. needed lists columns that it must have, which also tell
// its header from a title. Every error is a status.Wrong.
func Load(path string, needed []string) (*Table, error) {
	load := loadText
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".xlsx", ".xlsm":
		load = loadWorkbook
	case ".xls", ".ods", ".numbers":
		return nil, status.Wrong.Errorf("%s: %s files cannot be read; save it as .xlsx or .csv", path, extension)
	}
	t, err := load(path, needed)
	if err == nil && len(t.Rows) == 0 {
		err = fmt.Errorf("%s: there is no row below the header, so nothing would be tested", path)
	}
	if err == nil {
		err = t.refuseRemarks()
	}
	if err != nil {
		return nil, status.Wrong.Mark(err)
	}
	return t, nil
}

var (
	totalLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|summe|gesamt):?$`)
	unitLabel  = regexp.MustCompile(`^(|-|\(.*\)|\[.*\])$`)
)

// refuseRemarks reports a first row that looks like units, and a last that looks like a total. As a test, either would be typed into a machine.
func (t *Table) refuseRemarks() error {
	first, last := t.Rows[0], t.Rows[len(t.Rows)-1]
	switch {
	case len(t.Rows) == 1 || len(t.Columns) == 1:
	case !slices.ContainsFunc(first.Cells, func(cell string) bool { return !unitLabel.MatchString(cell) }):
		return fmt.Errorf("%s:%d: this row looks like units; remove it or, if it is a test, move it down", t.path, first.Line)
	case totalLabel.MatchString(last.named()[0]):
		return fmt.Errorf("%s:%d: this row looks like a total; remove it or, if it is a test, move it up", t.path, last.Line)
	}
	return nil
}

// Cell returns the text in a column, whose name may be in any case.
func (r Row) Cell(column string) (string, error) {
	i, found := r.table.index[key(column)]
	if !found {
		return "", status.Wrong.Mark(noColumn(r.table.path, column, r.table.Columns))
	}
	return r.Cells[i], nil
}

// String gives the row's line and its first two cells: "line 3: Mark Smith".
func (r Row) String() string { return fmt.Sprintf("line %d: %s", r.Line, r.title()) }

func (r Row) title() string {
	return fmt.Sprintf("%.40s", strings.Join(strings.Fields(strings.Join(r.Cells[:min(2, len(r.Cells))], " ")), " "))
}

// Names has a name for each row that stays the same wherever the row moves: its first two cells.
// Rows that share those get a checksum of all their cells, and rows that are the same throughout a number.
func (t *Table) Names() []string {
	names, namesakes, copies := make([]string, len(t.Rows)), map[string]int{}, map[string]int{}
	for i, row := range t.Rows {
		names[i] = row.title()
		namesakes[names[i]]++
	}
	for i, row := range t.Rows {
		if namesakes[names[i]] == 1 {
			continue
		}
		name := fmt.Sprintf("%s #%06x", names[i], crc32.ChecksumIEEE([]byte(strings.Join(row.Cells, "\x00")))>>8)
		copies[name]++
		names[i] = name
		if copies[name] > 1 {
			names[i] += fmt.Sprintf("-%d", copies[name])
		}
	}
	return names
}

// errNoHeader is wrapped by the error of rows among which none has the needed columns.
var errNoHeader = errors.New("there is no column")

func noColumn(path, column string, columns []string) error {
	return fmt.Errorf("%s: %w %q%s; the columns are %.200s", path, errNoHeader, column, suggest.Hint(column, columns), strings.Join(columns, ", "))
}

var errTooLarge = fmt.Errorf("larger than the limit of %d rows, %d columns or %d cells", maxRows, maxColumns, maxCells)

var wordBreaks = strings.NewReplacer("_", " ", "-", " ")

// key is the same for "First name", "FIRST_NAME" and "FirstName".
func key(column string) string {
	return strings.Join(strings.Fields(wordBreaks.Replace(strings.ToLower(norm.NFC.String(column)))), "")
}

// width is how many cells a row has up to its last that is not empty.
func (r Row) width() int {
	width := len(r.Cells)
	for width > 0 && r.Cells[width-1] == "" {
		width--
	}
	return width
}

func (r Row) named() []string {
	return slices.DeleteFunc(slices.Clone(r.Cells), func(cell string) bool { return cell == "" })
}

func (r Row) lacks(needed []string) []string {
	has := map[string]bool{}
	for _, cell := range r.Cells {
		has[key(cell)] = true
	}
	return slices.DeleteFunc(slices.Clone(needed), func(column string) bool { return has[key(column)] })
}

// header picks, among the first rows, the one with most of the needed columns.
// Of those it takes the first that has two names, since a title has only one.
func header(rows []Row, needed []string) (best int) {
	for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
		lacking, least := len(row.lacks(needed)), len(rows[best].lacks(needed))
		if lacking < least || lacking == least && len(rows[best].named()) == 1 && len(row.named()) > 1 {
			best = i
		}
	}
	return best
}

// build finds the header among a file's rows. With a header it returns a
// table even on an error, so that callers can tell how near they came.
func build(path string, rows []Row, needed []string) (*Table, error) {
	rows = slices.DeleteFunc(rows, func(r Row) bool { return r.width() == 0 })
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s: the table is empty", path)
	}
	first := header(rows, needed)
	head := rows[first]
	t := &Table{Columns: head.named(), path: path, index: map[string]int{}}
	if lacking := head.lacks(needed); len(lacking) > 0 {
		return t, noColumn(path, lacking[0], t.Columns)
	}
	if len(rows)*len(head.Cells) > maxCells {
		return t, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	for i, column := range t.Columns {
		if _, twice := t.index[key(column)]; twice {
			return t, fmt.Errorf("%s:%d: two columns are called %q; rename one", path, head.Line, column)
		}
		t.index[key(column)] = i
	}
	for _, row := range rows[first+1:] {
		if row.width() > len(head.Cells) {
			return t, fmt.Errorf("%s:%d: the row has %d cells and the header %d; put quotes around a value that holds the separator", path, row.Line, row.width(), len(head.Cells))
		}
		cells := row.Cells[:0] // each moves left, if at all
		for i, name := range head.Cells {
			if name != "" && i < len(row.Cells) {
				cells = append(cells, row.Cells[i])
			} else if name != "" {
				cells = append(cells, "")
			}
		}
		// Files that were joined repeat their header.
		if row := (Row{row.Line, cells, t}); row.width() > 0 && (len(cells) == 1 || !slices.Equal(cells, t.Columns)) {
			t.Rows = append(t.Rows, row)
		}
	}
	return t, nil
}
