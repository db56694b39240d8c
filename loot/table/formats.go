package table

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// builtInFormats are the formats of digits that a workbook names only by their number.
var builtInFormats = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 48: "##0.0E+0",
	37: "#,##0 ;(#,##0)", 38: "#,##0 ;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: `#,##0;\(#,##0\);"-"`, 42: `"$"#,##0;"$"\(#,##0\);"$-"`, 43: `#,##0.00;\(#,##0.00\);"-"`, 44: `"$"#,##0.00;"$"\(#,##0.00\);"$-"`,
}

// marker starts a text that is no cell's own, as XML cannot hold it.
const marker = "\uFFFF"

// longestFormat is a spreadsheet's own limit.
const longestFormat = 255

// numberFormats has a workbook's formats of digits, which the library shows wrongly, by a mark that it shows in their place.
type numberFormats map[string]numberFormat

// markNumberFormats changes the workbook's styles in memory. A stream of rows does not otherwise tell a cell's format.
func markNumberFormats(book *excelize.File) (numberFormats, error) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil, nil
	}
	codes := maps.Clone(builtInFormats)
	if custom := book.Styles.NumFmts; custom != nil {
		for _, format := range custom.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
	}
	formats, marked := numberFormats{}, map[int]*int{}
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil || codes[*style.NumFmtID] == "" {
			continue
		}
		id := *style.NumFmtID
		if len([]rune(codes[id])) > longestFormat {
			return nil, fmt.Errorf("a number format is longer than %d characters", longestFormat)
		}
		format, forText := parseNumberFormat(codes[id])
		if format == nil || strings.EqualFold(codes[id], "General") {
			continue
		}
		if marked[id] == nil {
			mark := fmt.Sprint(marker, id)
			at, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(fmt.Sprintf(`"%s";"%[1]s";"%[1]s";%s`, mark, forText))})
			if err != nil {
				return nil, err
			}
			formats[mark], marked[id] = format, book.Styles.CellXfs.Xf[at].NumFmtID
		}
		book.Styles.CellXfs.Xf[i].NumFmtID = marked[id]
	}
	return formats, nil
}

// show gives a cell's text, from what the library shows and the cell's raw value.
// For a fraction, which spreadsheets round each in its own way, it gives the marker and the cell's name.
func (f numberFormats) show(shown, raw string, x, y int) string {
	format := f[shown]
	if format == nil {
		return shown
	}
	if len(format) == 0 {
		name, _ := excelize.CoordinatesToCellName(x+1, y+1) // the cell exists
		return marker + name
	}
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return raw
	}
	return format.show(value)
}

func (t *Table) refuseFractions() error {
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			if name, fraction := strings.CutPrefix(cell, marker); fraction {
				return fmt.Errorf("%s: the cell %s shows a fraction, which cannot be read as shown; give it a format with decimals, or make it text", t.path, name)
			}
		}
	}
	return nil
}
