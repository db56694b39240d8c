//go:build e2e

// Package desktops_test runs the examples for real applications on desktops of several sizes and
// looks, and judges them by the files that they save. LOOT_LOOKS names the looks of desktop.sh.
package desktops_test

import (
	"cmp"
	"database/sql"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/lootrig/lootrig/e2e/harness"
)

var examplePort = regexp.MustCompile(`\b59\d\d\b`)

// onEachDesktop runs a copy of an example on each look, and gives judge the desktop's home folder.
func onEachDesktop(t *testing.T, example, looks string, judge func(t *testing.T, home string)) {
	harness.Need(t, "Xvnc", "openbox", "xrdb")
	for look := range strings.FieldsSeq(looks) {
		t.Run(look, func(t *testing.T) {
			t.Setenv("LOOK", look)
			copied := t.TempDir()
			harness.Must(t, os.CopyFS(copied, os.DirFS(harness.Root("examples"))))
			dir := filepath.Join(copied, example)
			_, port, _ := net.SplitHostPort(harness.FreeAddress(t))
			lab := filepath.Join(dir, "lab.yaml")
			harness.Write(t, lab, examplePort.ReplaceAllString(harness.Read(lab), port))

			harness.Loot(t, dir, "run", "--timeout", "1m", "--out", t.ArtifactDir(), ".").Expect(t, 0)
			judge(t, filepath.Join(dir, "homes", "pc"))
		})
	}
}

func TestTheDatabaseExampleSavesWhatItDid(t *testing.T) {
	harness.Need(t, "sqlitebrowser")
	onEachDesktop(t, "database", cmp.Or(os.Getenv("LOOT_LOOKS"), "1366x768"), func(t *testing.T, home string) {
		var want []string
		for _, row := range strings.Split(strings.TrimSpace(harness.Read(filepath.Join(home, "parts.csv"))), "\n")[1:] {
			cells := strings.Split(row, "\t")
			if cells[0] == "Washer" {
				cells[2] = "80"
			}
			if stock, _ := strconv.Atoi(cells[2]); stock >= 50 {
				want = append(want, strings.Join(cells, " "))
			}
		}
		db, err := sql.Open("sqlite", filepath.Join(home, "stock.db"))
		harness.Must(t, err)
		defer db.Close()
		for query, want := range map[string]string{
			"SELECT group_concat(Part || ' ' || Shelf || ' ' || Stock) FROM stock": strings.Join(want, ","),
			"PRAGMA auto_vacuum":  "1",
			"PRAGMA user_version": "7",
		} {
			var got string
			if err := db.QueryRow(query).Scan(&got); got != want {
				t.Errorf("%s gave %q, want %q: %v", query, got, want, err)
			}
		}
	})
}

func TestTheOfficeExampleSavesWhatItDid(t *testing.T) {
	looks := os.Getenv("LOOT_LOOKS")
	if looks == "" {
		t.Skip("it needs LibreOffice; make desktops runs it")
	}
	harness.Need(t, "localc")
	onEachDesktop(t, "office", looks, func(t *testing.T, home string) {
		saved := harness.Read(filepath.Join(home, "report.fods"))
		styles, table, _ := strings.Cut(saved, "<table:table ")
		var cells []string
		for _, cell := range regexp.MustCompile(`<text:p>(.*?)</text:p>`).FindAllStringSubmatch(table, -1) {
			cells = append(cells, cell[1])
		}
		const want = "Region Q1 Q2 Q3 Q4 North 00111 00212 313 414 Coast 00121 00222 323 424 North West 131 232 333 434 " +
			"West 141 242 75 444 60 East 15100 25200 35300 45400"
		if got := strings.Join(cells, " "); got != want {
			t.Errorf("the sheet has %s", got)
		}
		if !regexp.MustCompile(`(?s)style:name="ce\d+".*?fo:wrap-option="wrap"[^>]*>\s*<style:paragraph-properties fo:text-align="center"`).MatchString(styles) {
			t.Error("no cell is wrapped and centred")
		}
	})
}
