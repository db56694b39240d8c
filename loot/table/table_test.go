package table

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/lootrig/lootrig/internal/status"
)

func write(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// show gives the named columns of every row, or the error.
func show(t *testing.T, path string, columns ...string) string {
	loaded, err := Load(path, columns)
	if err != nil {
		if status.Of(err) != status.Wrong {
			t.Errorf("%v has status %d", err, status.Of(err))
		}
		return err.Error()
	}
	var rows [][]string
	for _, row := range loaded.Rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			if cells[i], err = row.Cell(column); err != nil {
				t.Fatal(err)
			}
		}
		rows = append(rows, cells)
	}
	return fmt.Sprintf("%q", rows)
}

const clean = `[["Zoë" "007"] ["Smith, M" "1,5"]]`

func TestEveryWayOfSavingGivesTheCleanResult(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("First name\tCode\r\nZoë\t007\r\nSmith, M\t1,5\r\n")
	for name, text := range map[string]string{
		"commas":          "First name,Code\nZoë,007\n\"Smith, M\",\"1,5\"\n",
		"semicolons, BOM": "\uFEFFFirst name;Code\r\nZoë;007\r\nSmith, M;1,5",
		"UTF-16":          utf16,
		"old Mac":         "First name|Code\rZoë|007\rSmith, M|1,5\r",
		"title":           "Contacts, by code, of 2026;;\n\n;;\nFIRST_NAME; code ;\nZoë;007;\n;;\n\nSmith, M;1,5;\n;;\n",
		"sep line":        "sep=;\nFirstName;Code\nZoë;=\"007\"\nSmith, M;1,5\n",
		"typed":           "Code , Note, First name\n007 , 3.5\" disk, Zoë \n\"1,5\", \"two\nlines\", \"Smith, M\"\n",
		"joined":          ";First name;Code\n1;Zoë;007\n;First name;Code\n2;Smith, M;1,5\n",
	} {
		if got := show(t, write(t, "t.csv", text), "First name", "Code"); got != clean {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestOneColumnMayHoldSeparators(t *testing.T) {
	if got := show(t, write(t, "t.csv", "People\nName\nSmith, M\n\" a \"\n"), "Name"); got != `[["Smith, M"] [" a "]]` {
		t.Error(got)
	}
}

func TestAMarkdownFenceIsNoRow(t *testing.T) {
	if got := show(t, write(t, "t.csv", "```csv\nName\na\n```\n"), "Name"); got != `[["a"]]` {
		t.Error(got)
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                               "empty",
		"Name,Code\n\n":                  "no row below the header",
		"Title\nNane;Code\na;1\n":        `no column "Name" (did you mean Nane?); the columns are Nane, Code`,
		"Name,name\na,b\n":               ":1: two columns",
		"Name,Code\na,1\nSmith, M,2\n":   ":3: the row has 3 cells",
		"Name,Code\n\"a,1\nb,2\n":        ":2: a value in quotes",
		"Name,Code\n5\",1\n\"b,2\nc,3\n": ":3: a value in quotes",
		"Name" + strings.Repeat(",x", maxColumns) + "\n":                "limit of 500000 rows, 16384 columns",
		"Name" + strings.Repeat(",", 9999) + strings.Repeat("\na", 600): "or 5000000 cells",
		"Name,Weight\n-,(kg)\na,1\n":                                    ":2: this row looks like units",
		"Name,Weight\na,1\nTotal,1\n":                                   ":3: this row looks like a total",
		"Name,Code\nZo\xeb,1\n":                                         ":2: the encoding",
		strings.Repeat("a", maxFileSize+1):                              "larger than the limit",
	} {
		if got := show(t, write(t, "t.csv", text), "Name"); !strings.Contains(got, want) {
			t.Errorf("%.30q: got %s, want %s", text, got, want)
		}
	}
	for name, want := range map[string]string{"t.ods": "save it as .xlsx", "t.XLSX": "cannot be opened as a workbook"} {
		if got := show(t, write(t, name, "Name\na\n"), "Name"); !strings.Contains(got, want) {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAWorkbookReadsAsItLooks(t *testing.T) {
	book, path, zeros := excelize.NewFile(), filepath.Join(t.TempDir(), "t.xlsx"), "000"
	padded, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &zeros})
	_, sheetErr := book.NewSheet("Data")
	if err := errors.Join(styleErr, sheetErr,
		book.SetCellValue("Sheet1", "A1", "Read me first"),
		book.SetCellValue("Data", "B1", "Contacts"), book.MergeCell("Data", "B1", "D1"),
		book.SetSheetRow("Data", "B3", &[]any{"Team", "FIRST NAME", "Code"}),
		book.SetSheetRow("Data", "B4", &[]any{"red", "Zoë", 7}), book.SetCellStyle("Data", "D4", "D4", padded),
		book.SetCellValue("Data", "C5", "Smith, M"), book.SetCellFormula("Data", "D5", `"1,"&5`), book.MergeCell("Data", "B4", "B5"),
		book.SaveAs(path),
	); err != nil {
		t.Fatal(err)
	}
	if got := show(t, path, "First name", "Code") + show(t, path, "Team"); got != clean+`[["red"] ["red"]]` {
		t.Error(got)
	}
	if err := errors.Join(book.SetCellValue("Sheet1", "A2", "Team"), book.Save()); err != nil {
		t.Fatal(err)
	}
	if got := show(t, path, "Team"); !strings.Contains(got, `"Sheet1" and "Data" could both`) {
		t.Error(got)
	}
}

func TestANumberReadsAsItsFormatShowsIt(t *testing.T) {
	const telephone = `[<=9999999]###\-####;\(###\)\ ###\-####`
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{telephone, 5550100142, `"(555) 010-0142"`},
		{telephone, 100142, `"10-0142"`},
		{"000-00-0000", 1234567, `"001-23-4567"`},
		{"0.00", 1.005, `"1.01"`},
		{"0.00", -0.001, `"0.00"`},
		{"0.00", "007", `"007"`},
		{"0", 2.5, `"3"`},
		{"0.0#%", 0.285, `"28.5%"`},
		{"#,##0.00 [$€-407]", -999999.995, `"-1,000,000.00 €"`},
		{`#,##0,"k"`, 1234567, `"1,235k"`},
		{`#,##0;[Red](#,##0);"nil"`, -1234, `"(1,234)"`},
		{`#,##0;[Red](#,##0);"nil"`, 0, `"nil"`},
		{"0.00E+00", 999999.995, `"1.00E+06"`},
		{"##0.0E+0", 0.285, `"285.0E-3"`},
		{`General" kg"`, -2.5, `"-2.5 kg"`},
		{"yyyy-mm-dd", 45369, `"2024-03-18"`},
		{"# ?/?", 0.5, "the cell A2 shows a fraction"},
	} {
		book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "t.xlsx")
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &c.format})
		if err = errors.Join(err, book.SetSheetCol("Sheet1", "A1", &[]any{"Value", c.value}), book.SetCellStyle("Sheet1", "A2", "A2", style), book.SaveAs(path)); err != nil {
			t.Fatal(err)
		}
		if got := show(t, path, "Value"); !strings.Contains(got, c.want) {
			t.Errorf("%v in %s: got %s, want %s", c.value, c.format, got, c.want)
		}
	}
}

func TestARowKeepsItsNameWhereverItMoves(t *testing.T) {
	names := func(rows string) []string {
		loaded, err := Load(write(t, "t.csv", "a,b,c\n"+rows), nil)
		if err != nil {
			t.Fatal(err)
		}
		return loaded.Names()
	}
	const rows = "Mark,Smith,1\nAda,Lee,2\nAda,Lee,3\nAda,Lee,3\n"
	before, after := names(rows), names("Ada,Lee,9\nNew,Row,0\n"+rows)
	if !slices.Equal(before, after[2:]) || before[0] != "Mark Smith" || len(slices.Compact(slices.Sorted(slices.Values(after)))) != len(after) {
		t.Errorf("%q, then %q", before, after)
	}
}

func TestADamagedRowDoesNotEndAWorkbookQuietly(t *testing.T) {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "t.xlsx")
	for _, damage := range []string{`<row r="3"><c r="?"><v>2</v></c></row></sheetData></worksheet>`, `<row r="3"><c r="A3"><v`} {
		book.Sheet.Delete("xl/worksheets/sheet1.xml")
		book.Pkg.Store("xl/worksheets/sheet1.xml", []byte(`<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>
			<row r="1"><c r="A1" t="str"><v>Name</v></c></row><row r="2"><c r="A2"><v>1</v></c></row>`+damage))
		if err := book.SaveAs(path); err != nil {
			t.Fatal(err)
		}
		if got := show(t, path, "Name"); !strings.Contains(got, `sheet "Sheet1"`) {
			t.Errorf("%s: got %s", damage, got)
		}
	}
}

func FuzzEveryRowHasEveryColumn(f *testing.F) {
	f.Add("title\na;b\n1;\"2\n3\"\n 5\" ,=\"x\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, separator := range ",;\t" {
			text := lineEnds.Replace(text)
			rows, _ := split("t", text, strings.Split(text, "\n"), separator, maxRows, false)
			if loaded, err := build("t", rows, nil); err == nil {
				for _, row := range loaded.Rows {
					if len(row.Cells) != len(loaded.Columns) {
						t.Errorf("%q under %q", row.Cells, loaded.Columns)
					}
				}
			}
		}
	})
}
