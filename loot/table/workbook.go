package table

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/lootrig/lootrig/internal/textfile"
)

// maxUnzippedSize bounds memory and time: a sheet takes ten times its size.
const maxUnzippedSize = 32 << 20

// loadWorkbook reads the one visible sheet that has the needed columns.
func loadWorkbook(path string, needed []string) (*Table, error) {
	data, err := textfile.ReadBytes(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzippedSize, UnzipXMLSizeLimit: maxUnzippedSize})
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be opened as a workbook (is it one, without a password, and within the limit of %d MiB unpacked?): %w", path, maxUnzippedSize>>20, err)
	}
	defer book.Close()
	var found *Table
	var foundIn string
	var firstErr error
	plain := isPlain(book)
	formats, err := markNumberFormats(book)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		rows, err := sheetRows(book, sheet, plain, formats)
		if err != nil {
			return nil, fmt.Errorf("%s: sheet %q: %w", path, sheet, err)
		}
		switch t, err := build(path, rows, needed); {
		case t == nil:
		case errors.Is(err, errNoHeader):
			firstErr = cmp.Or(firstErr, err)
		case err != nil:
			return nil, err
		case found != nil:
			return nil, fmt.Errorf("%s: the sheets %q and %q could both be the table; hide or remove one", path, foundIn, sheet)
		default:
			found, foundIn = t, sheet
		}
	}
	if found == nil {
		return nil, cmp.Or(firstErr, fmt.Errorf("%s: the table is empty", path))
	}
	return found, found.refuseFractions()
}

// isPlain reports whether a workbook is sound and has no formula or merged cell.
// Asking the library that makes it hold the whole sheet, in ten times its size.
func isPlain(book *excelize.File) bool {
	for _, part := range book.Pkg.Range {
		data, _ := part.([]byte)
		if !bytes.Contains(data, []byte("sheetData")) {
			continue
		}
		for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			}
			if start, _ := token.(xml.StartElement); err != nil || start.Name.Local == "f" || start.Name.Local == "mergeCell" {
				return false
			}
		}
	}
	return true
}

// sheetRows returns the cells as the sheet shows them, in rows of one width.
func sheetRows(book *excelize.File, sheet string, plain bool, formats numberFormats) ([]Row, error) {
	grid, width, err := readGrid(book, sheet, false)
	raw := grid
	if err == nil && len(formats) > 0 {
		raw, _, err = readGrid(book, sheet, true)
	}
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(grid))
	for y, cells := range grid {
		rows[y] = Row{Line: y + 1, Cells: make([]string, width)}
		for x, cell := range cells {
			if cell == "" && !plain {
				if cell, err = calculate(book, sheet, x, y, formats); err != nil {
					return nil, err
				}
			} else if y < len(raw) && x < len(raw[y]) {
				cell = formats.show(cell, raw[y][x], x, y)
			}
			rows[y].Cells[x] = strings.TrimSpace(lineEnds.Replace(cell))
		}
	}
	if plain {
		return rows, nil
	}
	return rows, fillMerged(book, sheet, rows)
}

// readGrid is the library's GetRows, but within limits, and without taking a damaged row for the end.
func readGrid(book *excelize.File, sheet string, raw bool) (grid [][]string, width int, _ error) {
	stream, err := book.Rows(sheet)
	if err != nil {
		return nil, 0, err
	}
	defer stream.Close()
	height := 0
	for stream.Next() {
		cells, err := stream.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, 0, err
		}
		if grid, width = append(grid, cells), max(width, len(cells)); len(cells) > 0 {
			height = len(grid)
		}
		if height > maxRows || height*width > maxCells {
			return nil, 0, errTooLarge
		}
	}
	return grid[:height], width, stream.Error()
}

// calculate works out a formula that was saved without its result, as programs do.
func calculate(book *excelize.File, sheet string, x, y int, formats numberFormats) (string, error) {
	name, err := excelize.CoordinatesToCellName(x+1, y+1)
	if err != nil {
		return "", err
	}
	if formula, err := book.GetCellFormula(sheet, name); formula == "" || err != nil {
		return "", err
	}
	value, err := book.CalcCellValue(sheet, name)
	if err != nil {
		return "", fmt.Errorf("the formula in %s has no saved result; open the file in a spreadsheet and save it: %w", name, err)
	}
	if formats[value] == nil {
		return value, nil
	}
	raw, err := book.CalcCellValue(sheet, name, excelize.Options{RawCellValue: true})
	return formats.show(value, raw, x, y), err
}

// fillMerged gives the value of a cell that spans several rows to each of them.
func fillMerged(book *excelize.File, sheet string, rows []Row) error {
	merged, err := book.GetMergeCells(sheet, true)
	for _, span := range merged {
		x, top, topErr := excelize.CellNameToCoordinates(span.GetStartAxis())
		_, bottom, bottomErr := excelize.CellNameToCoordinates(span.GetEndAxis())
		if err := errors.Join(topErr, bottomErr); err != nil {
			return err
		}
		for y := top; y < min(bottom, len(rows)); y++ {
			if rows[y].width() > 0 && x <= len(rows[y].Cells) {
				rows[y].Cells[x-1] = rows[top-1].Cells[x-1]
			}
		}
	}
	return err
}
