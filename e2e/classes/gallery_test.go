//go:build e2e

package classes_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// gallery shows gallery.py, and returns a function that waits for its log to be as wanted.
func (b *bench) gallery(toolkit, look string) (expectLog func(string)) {
	log := filepath.Join(b.TempDir(), "log")
	app := b.Start("env", look, python, filepath.Join(b.dir, "gallery.py"), toolkit, log)
	b.Desktop.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Workshop")
	return b.logOf(app, log)
}

func (b *bench) runFile(status int, timeout, name string) string {
	b.Helper()
	return harness.Loot(b, b.dir, "run", "--node", "pc="+b.URL, "--timeout", timeout, "--out", b.TempDir(), name).Expect(b, status).Stdout
}

func TestOneScriptDrivesEveryClassInTwoToolkits(t *testing.T) {
	t.Parallel()
	for toolkit, look := range map[string]string{"gtk": "GTK_THEME=Adwaita:dark", "qt": "QT_SCALE_FACTOR=1"} {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			expectLog := b.gallery(toolkit, look)
			b.runFile(0, "2m", "gallery.loot")
			expectLog("user Ann\npaper Letter\npaper Custom 24\nwireless True\nencrypt True\nencrypt False\nvolume 7\nlink\n" +
				"tab 1\nopen North Autumn\nfolder 0:0\nfolder 1:0\nApply\n")
		})
	}
}

func TestAWrongOrDisabledGadgetIsRefusedAndADimmedOneIsNot(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	expectLog := b.gallery("gtk", "GTK_THEME=Adwaita")
	// GTK dims every caption of a window that has lost the focus.
	b.dialogs("Other:usual:0:0")
	b.Desktop.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Other", "windowactivate", "--sync")
	harness.Write(b, filepath.Join(b.dir, "first.loot"), `import "window.loot"`+"\nprogram\nw.Apply.Click(); w.User.Click()")
	b.runFile(0, "2m", "first.loot")

	failures := strings.Split(b.runFile(1, "4s", "refusals.loot"), "FAIL  ")[1:]
	for _, failure := range failures {
		reason, rest, _ := strings.Cut(failure, " [pc]")
		if message := strings.Split(rest, "\n")[1]; !strings.Contains(message, reason) {
			t.Errorf("want %q in: %s", reason, message)
		}
	}
	if len(failures) != 4 {
		t.Errorf("%d of 4 actions were refused", len(failures))
	}

	harness.Write(b, filepath.Join(b.dir, "last.loot"), `import "window.loot"`+"\nprogram\n"+`w.User.Append("\n")`)
	b.runFile(0, "2m", "last.loot")
	expectLog("Apply\nuser keep\n")
}

func TestATableWithoutAWholeFrameDeniesNoRow(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.gallery("qt", "QT_SCALE_FACTOR=1.5")
	harness.Write(b, filepath.Join(b.dir, "has.loot"), `import "window.loot"`+"\nprogram\n"+`w.Pages.Select("Reports"); Print("has", w.Orders.Has("West", "Summer"))`)
	if said := b.runFile(1, "20s", "has.loot"); !strings.Contains(said, "has no frame around its rows") {
		t.Error(said)
	}
}

func TestWhatScrollsOutOfViewStillNamesACellOrABranch(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	log := filepath.Join(b.TempDir(), "log")
	expectLog := b.logOf(b.Start(python, filepath.Join(b.dir, "ledger.py"), log), log)
	b.runFile(0, "2m", "ledger.loot")
	expectLog("September 1\nJanuary 8\nPlace 0\nPlace 0:9\n")
}
