package commands

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/agenda/agendatest"
)

// dialogs is how often a feature's dialog is opened and closed.
const dialogs = 3

// looks are the screens on which features are timed. No example and no other benchmark uses them.
var looks = []struct{ name, options string }{
	{"small", "size=800x600&theme=sand&font=medium&seed=11&clock=off&blink=off"},
	{"large", "size=2560x1440&scale=1.5&theme=dark&font=medium&seed=11&clock=off&blink=off"},
}

// action is one thing that a test does, as each interface writes it.
type action struct {
	loot, python, tool string
	arguments          map[string]any
}

func press(keys string) action {
	return action{fmt.Sprintf("Keyboard.Press(%q)", keys), fmt.Sprintf("pc.keyboard.press(%q)", keys), "press", map[string]any{"keys": keys}}
}

// shown waits for a Pattern or a Text of the dialog, closes it, and waits until that has gone.
func shown(kind, name string) []action {
	loot, python := fmt.Sprintf("%s(%q)", kind, name), fmt.Sprintf("lootrig.%s(%q)", strings.ToLower(kind), name)
	return []action{
		press("Ctrl+F"),
		{"Screen.Wait(" + loot + ")", "pc.screen.wait(" + python + ")", "wait", map[string]any{"locator": loot}},
		press("Esc"),
		{"Screen.WaitGone(" + loot + ")", "pc.screen.wait_gone(" + python + ")", "wait", map[string]any{"locator": loot, "gone": true}},
	}
}

var features = []struct {
	name    string
	actions []action
}{
	{"nothing", []action{{"_ = Screen.Size()", "pc.screen.size()", "run", map[string]any{"loot": "Screen.Size()"}}}},
	{"pattern", shown("Pattern", "exact")},
	{"text", shown("Text", "Surname")},
	{"likeness", shown("Pattern", "alike")},
	{"gadget", []action{
		press("Ctrl+F"),
		{`TextBox(Text("Surname")).Write("Rossi")`, `pc.text_box(lootrig.text("Surname")).write("Rossi")`, "type", map[string]any{"text": "Rossi", "into": `TextBox(Text("Surname"))`}},
		press("Esc"),
	}},
	{"picture", []action{{"Screen.Shot()", "pc.screen.shot()", "look", map[string]any{"picture": true}}}},
}

// interfaces carry out actions on the node pc of a folder's lab file, and return the CPU time of every process that took part.
var interfaces = []struct {
	name string
	play func(b *testing.B, dir string, actions []action) time.Duration
}{{"loot", playScript}, {"daemon", playOnDaemon}, {"python", playPython}, {"mcp", playAgent}}

// BenchmarkFeatures times a whole test of each feature through each interface.
func BenchmarkFeatures(b *testing.B) {
	for _, look := range looks {
		b.Run(look.name, func(b *testing.B) {
			dir := b.TempDir()
			harness.Write(b, filepath.Join(dir, "lab.yaml"), "nodes: {pc: {link: 'sim://agenda?"+look.options+"'}}")
			cutCaption(b, dir, "exact", look.options)
			harness.Must(b, os.RemoveAll(filepath.Join(dir, "patterns", "exact.yaml")))
			cutCaption(b, dir, "alike", "")
			for _, feature := range features {
				for _, way := range interfaces {
					b.Run(feature.name+"/"+way.name, func(b *testing.B) {
						var used time.Duration
						for b.Loop() {
							used += way.play(b, dir, feature.actions)
						}
						b.ReportMetric(used.Seconds()*1000/float64(b.N), "cpu-ms")
					})
				}
			}
		})
	}
}

// cutCaption makes a pattern of a label of the search dialog.
func cutCaption(b *testing.B, dir, name, options string) {
	u := agendatest.Start(b, options)
	u.Press("Ctrl+F")
	harness.Write(b, filepath.Join(dir, "shot.png"), encode(b, u.Machine.Screenshot()))
	area := u.Machine.Locate("search/surname-label/text")
	run(b, dir, fmt.Sprintf("snap %s shot.png --area %d,%d,%d,%d", name, area.Min.X, area.Min.Y, area.Dx(), area.Dy()))
}

func writeScript(b *testing.B, dir string, actions []action) {
	var body string
	for _, a := range actions {
		body += a.loot + "\n"
	}
	harness.Write(b, filepath.Join(dir, "test.loot"), "program\n"+strings.Repeat(body, dialogs))
}

func playScript(b *testing.B, dir string, actions []action) time.Duration {
	writeScript(b, dir, actions)
	return run(b, dir, "run test.loot --on pc --timeout 30s --out out")
}

func playOnDaemon(b *testing.B, dir string, actions []action) time.Duration {
	writeScript(b, dir, actions)
	d := serve(b, dir)
	starting := d.used()
	submitting := run(b, dir, "submit test.loot --on pc --timeout 30s --out out", d.env...)
	d.Stop() // a job's time is counted only once its process has been waited for
	return submitting + spent(d.cmd) - starting
}

func playPython(b *testing.B, dir string, actions []action) time.Duration {
	program := fmt.Sprintf("import lootrig\nwith lootrig.connect(on='pc', timeout=30, out='out', loot=%q) as pc:\n  with pc.test('timed'):\n    for _ in range(%d):\n", harness.Binary(b, "loot"), dialogs)
	for _, a := range actions {
		program += "      " + a.python + "\n"
	}
	cmd := exec.Command("python3", "-c", program)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PYTHONPATH="+harness.Root("clients", "python"))
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return spent(cmd)
}

func playAgent(b *testing.B, dir string, actions []action) time.Duration {
	cmd := exec.Command(harness.Binary(b, "loot"), "mcp", "--on", "pc", "--timeout", "30s", "--out", "out")
	cmd.Dir = dir
	agent, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: harness.Patience}, nil)
	harness.Must(b, err)
	defer agent.Close()
	for range dialogs {
		for _, a := range actions {
			result, err := agent.CallTool(b.Context(), &mcp.CallToolParams{Name: a.tool, Arguments: a.arguments})
			harness.Must(b, err)
			if result.IsError {
				b.Fatalf("%s: %s", a.tool, result.Content[0].(*mcp.TextContent).Text)
			}
		}
	}
	harness.Must(b, agent.Close())
	return spent(cmd)
}
