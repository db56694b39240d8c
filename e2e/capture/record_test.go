//go:build e2e && unix

package capture_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

var conditions = []condition{elsewhere, dongle, slower, same}

func onRequest(t *testing.T) {
	if os.Getenv("LOOT_ROUNDS") == "" {
		t.Skip("a session at a person's pace takes long; set LOOT_ROUNDS to run it")
	}
}

// place moves a window, to the same place unless the condition says otherwise.
func place(desktop *harness.Desktop, window string, c condition) {
	x, y := 100, 100
	if c == elsewhere {
		x, y = 130+rand.IntN(150), 130+rand.IntN(120)
	}
	desktop.Run("xdotool", "windowmove", "--sync", window, strconv.Itoa(x), strconv.Itoa(y))
}

// geometry gives a window's left, top, right and bottom.
func geometry(desktop *harness.Desktop, window string) (left, top, right, bottom int) {
	info := desktop.Run("xwininfo", "-id", window)
	number := func(label string) int {
		n, _ := strconv.Atoi(regexp.MustCompile(label + `: +(\d+)`).FindStringSubmatch(info)[1])
		return n
	}
	left, top = number("Absolute upper-left X"), number("Absolute upper-left Y")
	return left, top, left + number("Width"), top + number("Height")
}

func TestAGTKEditor(t *testing.T) {
	onRequest(t)
	const text = "Recorded through a viewer"
	desktop := harness.StartXvnc(t, "-geometry", "1280x960")
	note := filepath.Join(desktop.Home, "note.txt")
	start := func(t *testing.T, c condition) (editor *harness.Process, window string) {
		os.Remove(note)
		harness.Must(t, os.RemoveAll(filepath.Join(desktop.Home, ".local")))
		cmd := desktop.Command("mousepad", "--disable-server")
		cmd.Env = append(cmd.Env, "FONTCONFIG_FILE="+harness.Root("examples", "editors", "fonts.conf"))
		editor = harness.Start(t, cmd)
		window = findWindow(desktop, "Mousepad$")
		place(desktop, window, c)
		return editor, window
	}
	editor, window := start(t, same)
	r := recordSession(t, desktop.URL, func(p tester) {
		p.look()
		p.write(text)
		p.look()
		left, top, _, _ := geometry(desktop, window)
		p.click(left+18, top+13) // File
		p.look()
		p.click(left+60, top+189) // Save As
		dialog := findWindow(desktop, "^Save As$")
		p.look()
		p.write("note.txt")
		p.look()
		_, _, right, bottom := geometry(desktop, dialog)
		p.click(right-48, bottom-24) // Save
		harness.Eventually(t, "the file", func() bool { return harness.Read(note) == text })
	})
	editor.Stop()
	eachCondition(t, conditions, func(t *testing.T, c condition) {
		editor, _ := start(t, c)
		r.replay(t, desktop.URL, c, editor).Expect(t, 0)
		if saved := harness.Read(note); saved != text {
			t.Errorf("it saved %q", saved)
		}
	})
}

// till asks for a name and a hidden password, and then adds numbers. $1 is an error to plant.
const till = `printf 'Name: '; read -r name
printf 'Password: '; stty -echo; read -r password; stty echo
printf '\nWelcome, %s\n' "$name"
echo "$name $password" >ledger
while printf 'add> ' && read -r a b; do
    echo "The sum is $((a + b + $1))"
    echo "$a $b" >>ledger
done`

func TestATerminal(t *testing.T) {
	const password = "corr3ct horse"
	t.Setenv("PASSWORD", password)
	desktop := harness.StartXvnc(t)
	ledger := filepath.Join(desktop.Home, "ledger")
	start := func(t *testing.T, c condition, bug int) *harness.Process {
		os.Remove(ledger)
		terminal := harness.Start(t, desktop.Command("xterm", "-T", "till", "-fa", "DejaVu Sans Mono", "-fs", "11", "-e", "sh", "-c", till, "till", fmt.Sprint(bug)))
		place(desktop, findWindow(desktop, "^till$"), c)
		return terminal
	}
	terminal := start(t, same, 0)
	r := recordSession(t, desktop.URL, func(p tester) {
		for _, line := range []string{"Morgan", password, "12 30", "700 85"} {
			p.look()
			p.write(line)
			p.press("Return")
		}
	})
	terminal.Stop()
	want := harness.Read(ledger)
	if !strings.Contains(r.script(), `Type("Morgan\n")`) || strings.Contains(r.script(), "horse") || want != "Morgan "+password+"\n12 30\n700 85\n" {
		t.Fatalf("the session gave %q", want)
	}
	eachCondition(t, conditions, func(t *testing.T, c condition) {
		r.replay(t, desktop.URL, c, start(t, c, 0)).Expect(t, 0)
		harness.Eventually(t, "the ledger", func() bool { return harness.Read(ledger) == want })
	})
	t.Run("a planted bug", func(t *testing.T) {
		start(t, same, 1)
		impatient := r
		impatient.timeout = "10s"
		for i, line := range strings.Split(r.script(), "\n") {
			if strings.Contains(line, "The sum is 42") {
				if result := impatient.replay(t, desktop.URL, same, nil).Expect(t, 1); !strings.Contains(result.Stdout, fmt.Sprintf("recording.loot:%d:", i+1)) {
					t.Error("it failed at another step")
				}
				return
			}
		}
		t.Error("the script does not check the sum")
	})
}

func TestOVMFSetUp(t *testing.T) {
	onRequest(t)
	harness.Binary(t, "loot")
	vm := harness.StartQEMU(t, harness.OVMF, "-boot", "menu=on,splash-time=60000")
	r := recordSession(t, vm.URL, func(p tester) {
		harness.Eventually(t, "the logo and its progress bar", func() bool {
			return p.desk.Run("import", "-silent", "-window", p.window, "-format", "%[fx:w==1280 && p{700,380}.r>0.5 && p{700,500}.r<0.1 && p{5,775}.r>0.5]", "info:") == "1"
		})
		for _, keys := range []string{"F2", "Down Down Down", "Return", "Return"} {
			p.desk.Run("xdotool", append([]string{"key", "--delay", "300"}, strings.Fields(keys)...)...)
			vm.AwaitLog("Select Language")
			p.look()
		}
		vm.AwaitLog("Change Boot Order")
	})
	vm.Stop()
	eachCondition(t, []condition{same, dongle, slower}, func(t *testing.T, c condition) {
		vm := harness.StartQEMU(t, harness.OVMF, "-boot", "menu=on,splash-time=60000")
		r.replay(t, vm.URL, c, vm.Process).Expect(t, 0)
		vm.AwaitLog("Change Boot Order")
	})
}
