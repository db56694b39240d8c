//go:build e2e

// Package files gives loot each kind of file that people write or bring: empty, cut short and too large.
package files

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

// capped gives a command 1 GiB of memory and 20 s of CPU time, which a busy host does not use up.
const capped = `ulimit -d 1048576 && ulimit -t 20 && exec "$0" `

// underCap runs loot, fails the test if it crashes, and returns its status and what it complained of.
func underCap(t *testing.T, dir, command string) (status int, output string) {
	t.Helper()
	var complaints strings.Builder
	cmd := exec.Command("sh", "-c", capped+command, harness.Binary(t, "loot"))
	cmd.Dir, cmd.Stderr = dir, &complaints
	if strings.HasPrefix(command, "run") && !strings.Contains(command, ">") {
		cmd.Stdout = &complaints // where a test's failure is told
	}
	_ = cmd.Run() // the caller checks the status
	status, output = cmd.ProcessState.ExitCode(), complaints.String()
	t.Logf("%s: status %d after %.1f s of CPU: %.150q", command, status, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), output)
	if strings.Contains(output, "goroutine ") {
		t.Errorf("%s crashed", command)
	}
	return status, output
}

// kind is a file with the command that reads it.
type kind struct {
	file, command string
	sound         []byte
	// beside are the other files that the command needs.
	beside map[string][]byte
	// swollen is a file that would take far more memory than it has bytes.
	swollen []byte
	// taken lists the forms that are no mistake. All others end with status 2 and the file's name.
	taken string
	// unlimited is a file that is read as a stream, so that none is oversized.
	unlimited bool
}

func kinds(t *testing.T) []kind {
	picture := []byte(harness.Read(harness.Root("examples", "demo", "patterns", "ok.png")))
	shot := map[string][]byte{"ok.png": picture, "shot.png": picture}
	script := func(text string) map[string][]byte { return map[string][]byte{"a.loot": []byte(text)} }
	rows := func(file string) map[string][]byte {
		return script(`Test "t" with row from "` + file + `" do Expect(row["Name"] == "Ada Lovelace") endtest`)
	}
	needle := []byte(`{"area": [{"type": "match", "xpos": 0, "ypos": 0, "width": 40, "height": 20}]}`)
	secret := script(`program Keyboard.Type(Secret("PW"))`)
	secret["lab.yaml"] = []byte("{nodes: {pc: {link: 'sim://agenda'}}, secrets: {PW: {file: pw.txt}}}")
	const model = "{states: {a: {}}, transitions: [{from: a, event: go, to: a}]}"
	return []kind{
		{file: "a.loot", command: "run a.loot", sound: []byte(`Test "one" do Print("whole") endtest`)},
		{file: "lab.yaml", command: "run a.loot", beside: script(`program Print(1)`), taken: "empty",
			sound: []byte(`nodes: {pc: {link: "sim://agenda"}}`), swollen: aliases("nodes: {pc: {link: 'sim://agenda', vars: {%s}}}")},
		{file: "t.csv", command: "run a.loot", beside: rows("t.csv"), sound: []byte("Name\n\"Ada Lovelace\"\n"),
			swollen: []byte("Name\n" + strings.Repeat("a\n", 8_000_000))},
		{file: "t.xlsx", command: "run a.loot", beside: rows("t.xlsx"), sound: workbook(t, 0), swollen: workbook(t, 200<<20)},
		{file: "ok.png", command: "find ok.png shot.png", beside: shot, sound: picture, swollen: claiming(picture, 60000)},
		{file: "ok.yaml", command: "find ok.png shot.png", beside: shot, taken: "empty",
			sound: []byte("{version: 1, click: {x: 1, y: 2}}"), swollen: brackets("ignore: ")},
		{file: "shot.png", command: "find ok.png shot.png", beside: shot, sound: picture, swollen: claiming(picture, 60000)},
		{file: "shot.jpg", command: "find ok.png shot.jpg", beside: shot, sound: asJPEG(t, picture)},
		{file: "n/login.json", command: "import needles n", beside: map[string][]byte{"n/login.png": picture}, sound: needle},
		{file: "n/login.png", command: "import needles n", beside: map[string][]byte{"n/login.json": needle},
			sound: picture, swollen: claiming(picture, 60000)},
		{file: "m.yaml", command: "model generate m.yaml", sound: []byte(model), swollen: bytes.Repeat(brackets("states: "), 20)},
		{file: "m.json", command: "model generate m.json", swollen: brackets(`{"models": `), sound: []byte(`{"models": [{"startElementId": "a",
			"vertices": [{"id": "a", "name": "A"}], "edges": [{"id": "e", "name": "E", "sourceVertexId": "a", "targetVertexId": "a"}]}]}`)},
		{file: "m.xml", command: "model generate m.xml", sound: []byte(harness.Read(harness.Root("examples", "models", "controls.xml")))},
		{file: "m.ui", command: "model generate m.ui", swollen: []byte("<interface>" + strings.Repeat("<object><child>", 100_000)),
			sound: []byte(`<interface><object class="GtkWindow" id="w"><property name="title">W</property>
			<child><object class="GtkButton" id="b"><property name="label">OK</property></object></child></object></interface>`)},
		{file: "cases.json", command: "model coverage m.yaml cases.json", beside: map[string][]byte{"m.yaml": []byte(model)},
			sound: []byte(`{"events": ["go"]}`)},
		// Half a password is a password, and a trace is read up to its last whole record.
		{file: "pw.txt", command: "run a.loot", beside: secret, sound: []byte("open sesame\n"), taken: "cut"},
		{file: "run.trace", command: "report run.trace", sound: record(t), swollen: longRecord(t), taken: "cut", unlimited: true},
	}
}

func TestDamagedFilesAreRefusedByName(t *testing.T) {
	for _, k := range kinds(t) {
		forms := map[string][]byte{"sound": k.sound, "empty": {}, "cut": k.sound[:len(k.sound)/2], "oversized": k.sound, "swollen": k.swollen}
		for form, content := range forms {
			if content == nil || k.unlimited && form == "oversized" {
				continue
			}
			t.Run(k.file+" "+form, func(t *testing.T) {
				dir := t.TempDir()
				for name, content := range k.beside {
					harness.Write(t, filepath.Join(dir, name), string(content))
				}
				path := harness.Write(t, filepath.Join(dir, k.file), string(content))
				if form == "oversized" {
					harness.Must(t, os.Truncate(path, 8<<30)) // a hole, which takes no room
				}
				status, output := underCap(t, dir, k.command)
				switch {
				case form == "sound" || strings.Contains(k.taken, form):
					if status != 0 {
						t.Error("it was refused")
					}
				case status != 2 || !strings.Contains(output, filepath.Base(k.file)):
					t.Error("want status 2 and the file's name")
				case form == "oversized" && !strings.Contains(output, "limit"):
					t.Error("the limit is not stated")
				}
			})
		}
	}
}
