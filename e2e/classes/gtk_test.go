//go:build e2e

package classes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// python is Debian's own, which has the GTK bindings of python3-gi and gir1.2-gtk-3.0.
const python = "/usr/bin/python3"

// bench is a project folder and a desktop.
type bench struct {
	*testing.T
	*harness.Desktop
	dir string
}

func newBench(t *testing.T) *bench {
	harness.Need(t, "tesseract", "xdotool", "import")
	b := &bench{t, harness.StartXvnc(t), t.TempDir()}
	harness.Must(t, os.CopyFS(b.dir, os.DirFS("testdata")))
	return b
}

// dialogs opens dialogs, and returns a function that waits for their log to be as wanted.
func (b *bench) dialogs(specs ...string) (app *harness.Process, expectLog func(string)) {
	log := filepath.Join(b.TempDir(), "log")
	app = b.Start(python, append([]string{filepath.Join(b.dir, "dialog.py"), log}, specs...)...)
	return app, b.logOf(app, log)
}

func (b *bench) logOf(app *harness.Process, log string) (expectLog func(string)) {
	return func(want string) {
		b.Helper()
		app.Await("its log", func() bool { return strings.Count(harness.Read(log), "\n") >= strings.Count(want, "\n") })
		if got := harness.Read(log); got != want {
			b.Errorf("the program logged %q, want %q", got, want)
		}
	}
}

func (b *bench) run(status int, program string) harness.Result {
	b.Helper()
	harness.Write(b, filepath.Join(b.dir, "test.loot"), "import \"classes.loot\"\nprogram\n"+program)
	return harness.Loot(b, b.dir, "run", "--node", "pc="+b.URL, "--timeout", "2m", "--out", b.TempDir(), "test.loot").Expect(b, status)
}

func TestOneClassDrivesAndVerifiesAGTKDialog(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	app, _ := b.dialogs("Buyer:usual:100:100")
	b.run(0, "buyer.Surname.Localize(); Mouse.Move(900, 700); Screen.WaitStill(500ms, 1m)")
	window := strings.TrimSpace(b.Desktop.Run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Buyer"))
	harness.Must(t, os.Mkdir(filepath.Join(b.dir, "patterns"), 0o755))
	b.Desktop.Run("import", "-frame", "-window", window, filepath.Join(b.dir, "patterns", "buyer.png"))
	app.Stop()

	const verify = `buyer.SetLook(Pattern("buyer")); buyer.Verify()` + "\n"
	for _, spec := range []string{"Buyer:usual:430:310", "Buyer:rearranged:250:180"} {
		app, expectLog := b.dialogs(spec)
		b.run(0, `buyer.Move(555, 444); buyer.Fill("Mark", "Smyth")`+"\n"+verify+"buyer.OK.Click()")
		expectLog("Buyer OK Mark Smyth True\n")
		app.Stop()
	}
	for layout, want := range map[string]string{"added": "something is left over at Region(", "removed": "buyer.Cancel is missing"} {
		app, _ := b.dialogs("Buyer:" + layout + ":300:200")
		if got := b.run(1, verify).Stdout; !strings.Contains(got, want) || strings.Count(got, "Region(") != 1 {
			t.Errorf("with a button %s:\n%s", layout, got)
		}
		app.Stop()
	}
}

func TestEachOfTwoGTKDialogsHasItsOwnOK(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	_, expectLog := b.dialogs("Buyer:usual:300:400", "Seller:usual:560:100")
	// The seller ends up on top, with its buttons inside the buyer's extent.
	b.run(0, `
		buyer.Name.Write("Ann"); seller.Name.Write("Bob")
		corner := buyer.GetPosition()
		seller.Move(corner.X - 190, corner.Y - 130)
		Expect(Len(Screen.FindAll(Text("OK").In(buyer.Localize()))) == 2, "the buyer's extent holds buttons of both")
		Expect(Len(Screen.FindAll(buyer.OK)) == 1, "only one of them is the buyer's")
		buyer.OK.Click(); buyer.WaitGone()
		seller.OK.Click()`)
	expectLog("Buyer OK Ann  False\nSeller OK Bob  False\n")
}

func TestMenusDriveAGTKEditor(t *testing.T) {
	t.Parallel()
	harness.Need(t, "mousepad")
	b := newBench(t)
	path := harness.Write(t, filepath.Join(b.Home, "note.txt"), "hello\n")
	b.Start("mousepad", path)
	b.run(0, `
		editor := Window(Text("Mousepad"))
		bar := editor.AddMenu(TopMenu())
		bar.Select("Edit", "Select All")
		bar.Select("Edit", "Convert", "To Uppercase")
		bar.Select("File", "Save")`)
	harness.Eventually(t, "the file is saved in capitals", func() bool { return harness.Read(path) == "HELLO\n" })
}
