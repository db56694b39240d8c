//go:build e2e

package files

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lootrig/lootrig/e2e/harness"
)

func tableShapes() []shape {
	// One row is run, since each of the others would only add the time of a test.
	const run = "run a.loot --test '(first'"
	table := func(name, file string, content func(*testing.T) string, command string) shape {
		return shape{name, func(t *testing.T) map[string]string {
			return map[string]string{"a.loot": `Test "t" with row from "` + file + `" do Print(row["c0"]) endtest`, file: content(t)}
		}, []string{command}}
	}
	text := func(name string, columns, rows int, row, command string) shape {
		return table(name, "t.csv", func(*testing.T) string {
			return repeated(columns, "c#,") + "\nfirst\n" + strings.Repeat(row+"\n", rows)
		}, command)
	}
	book := func(name string, rows int, row, command string) shape {
		return table(name, "t.xlsx", func(t *testing.T) string {
			book := excelize.NewFile()
			book.Sheet.Delete("xl/worksheets/sheet1.xml")
			book.Pkg.Store("xl/worksheets/sheet1.xml", []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData><row>`+
				repeated(10, `<c t="str"><v>c#</v></c>`)+`</row><row><c t="str"><v>first</v></c></row>`+strings.Repeat("<row>"+row+"</row>", rows)+"</sheetData></worksheet>"))
			file, err := book.WriteToBuffer()
			harness.Must(t, err)
			return file.String()
		}, command)
	}
	const cell = `<c s="0" t="n"><v>1</v></c>`
	return []shape{
		text("rows", 9, 499_000, strings.Repeat("ab,", 9), "*"+run),
		text("columns", 16_000, 300, strings.Repeat("ab,", 16_000), run),
		text("short rows under a wide header", 16_000, 400_000, "a", "*"+run+" !cells"),
		text("one endless row", 1, 1, strings.Repeat(",", 16_000_000), run+" !cells"),
		book("sheet", 115_000, strings.Repeat(cell, 10), run),
		book("sheet with gaps", 170_000, cell+strings.Repeat(`<c s="0" t="n"/>`, 8)+cell, run),
		book("too large a sheet", 130_000, strings.Repeat(cell, 10), run+" !32 MiB"),
	}
}
