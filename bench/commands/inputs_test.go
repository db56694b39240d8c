package commands

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/bmc"
	"github.com/lootrig/lootrig/patterns/screentest"
)

const machine = "sim://agenda?size=640x480&clock=off&blink=off"

const dialog = `Test "dialog" %d times do
    Keyboard.Press("Ctrl+F")
    Screen.Wait(Pattern("search/title"))
    Keyboard.Press("Esc")
    Screen.WaitGone(Pattern("search/title"))
endtest
`

const missed = "Test \"misses\" %d times do Screen.Wait(Pattern(\"menu/view\"), 10ms) endtest\n"

// drive takes any medium, for the simulated machine has no drive.
type drive struct{}

func (drive) Insert(context.Context, string) error { return nil }
func (drive) Eject(context.Context) error          { return nil }

// generate fills a folder with the inputs of one scale.
func generate(b *testing.B, scale int) (dir string) {
	dir = b.TempDir()
	write := func(name, text string) { harness.Write(b, filepath.Join(dir, name), text) }
	harness.Must(b, os.CopyFS(filepath.Join(dir, "patterns"), os.DirFS(harness.Root("examples", "demo", "patterns"))))

	controller := httptest.NewServer(bmc.New(nil, drive{}, bmc.Options{User: "admin", Password: "simulated"}))
	b.Cleanup(controller.Close)
	media := "redfish+http://admin:simulated@" + controller.Listener.Addr().String()
	write("lab.yaml", "nodes:\n  dark: {link: 'sim://agenda?theme=dark'}\n"+
		lines(scale, "  pc%[1]d: {link: '"+machine+"', media: '"+media+"', labels: [pc]}")+
		"schedules:\n  nightly: {cron: '0 0 29 2 *', folder: suite}\n")

	// The suite needs no machine, so that its time is all Lootrig's own.
	write("suite/common.loot", "function Integer Twice(n: Integer) { return 2 * n }\n")
	for i := range 2 * scale {
		write(fmt.Sprintf("suite/%d.loot", i), "import \"common\"\n"+lines(5,
			"Test \"case %[1]d\" do\n"+strings.Repeat("Expect(Twice(%[1]d) == %[1]d + %[1]d)\n", 8)+"Metric(\"n\", %[1]d)\nPrint(%[1]d)\nendtest"))
	}
	write("people.csv", "Name,Age\n"+lines(100*scale, "person %[1]d,%[1]d"))
	write("table.loot", "Test \"rows\" with row from \"people.csv\" do Expect(Integer(row[\"Age\"]) >= 0) endtest\n")
	write("dialog.loot", fmt.Sprintf(dialog, scale))
	write("once.loot", fmt.Sprintf(dialog, 1))
	write("replay.yaml", "nodes:\n"+lines(scale, "  pc%[1]d: {link: 'trace://each', labels: [pc]}"))
	write("missed.loot", fmt.Sprintf(missed, scale))
	write("waits.loot", "program Time.Sleep(1h)\n")
	write("model.yaml", model(10*scale))
	write("typed.txt", "n := 0\n"+lines(10*scale, "n += %[1]d"))
	write("editor.txt", editorSession(dir, lines(100*scale, "function Integer F%[1]d(n: Integer) { return n + %[1]d }")))

	var screens [4]string
	for i := range screens {
		screens[i] = encode(b, screentest.Desktop(image.Pt(1024, 768), uint64(i)))
	}
	first := screentest.Desktop(image.Pt(1024, 768), 0)
	areas := screentest.Cut(first, 20, 1)
	for i, area := range areas {
		write(fmt.Sprintf("cut/%d.png", i), encode(b, first.SubImage(area)))
	}
	for i := range scale {
		write(fmt.Sprintf("shots/%d.png", i), screens[i%len(screens)])
	}
	for i := range 2 * scale {
		area := areas[i%len(areas)]
		write(fmt.Sprintf("needles/%d.png", i), screens[0])
		write(fmt.Sprintf("needles/%d.json", i), fmt.Sprintf(
			`{"tags": ["tag-%d"], "area": [{"type": "match", "xpos": %d, "ypos": %d, "width": %d, "height": %d}]}`,
			i/2, area.Min.X, area.Min.Y, area.Dx(), area.Dy()))
	}
	return dir
}

// model is a tree of windows, each of which can be closed, or left for the first.
func model(states int) string {
	text := "start: s0\nfinish: s0\nstates:\n" + lines(states, "  s%[1]d: {window: w%[1]d}") + "transitions:\n"
	for i := 1; i < states; i++ {
		text += fmt.Sprintf(`  - {from: s%[2]d, event: open %[1]d, to: s%[1]d, do: Print(%[1]d)}
  - {from: s%[1]d, event: close, to: s%[2]d, do: Print(%[2]d)}
  - {from: s%[1]d, event: home, to: s0, do: Print(0)}
`, i, (i-1)/4)
	}
	return text
}

// lines repeats a format with the numbers from 0.
func lines(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func encode(b testing.TB, picture image.Image) string {
	var file bytes.Buffer
	harness.Must(b, png.Encode(&file, picture))
	return file.String()
}

// editorSession is what an editor sends to open a script, complete a name in it and leave.
func editorSession(dir, script string) (session string) {
	uri := "file://" + filepath.ToSlash(filepath.Join(dir, "open.loot"))
	for _, message := range []string{
		`"id": 1, "method": "initialize", "params": {"capabilities": {}}`,
		fmt.Sprintf(`"method": "textDocument/didOpen", "params": {"textDocument": {"uri": %q, "text": %q}}`, uri, script),
		fmt.Sprintf(`"id": 2, "method": "textDocument/completion", "params": {"textDocument": {"uri": %q}, "position": {"line": 0, "character": 42}}`, uri),
		`"id": 3, "method": "shutdown"`,
		`"method": "exit"`,
	} {
		body := `{"jsonrpc": "2.0", ` + message + "}"
		session += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return session
}
