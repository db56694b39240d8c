package commands

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/e2e/harness"
)

// local are the commands that need no daemon. Later ones read what earlier ones wrote.
// A shell reads each line.
var local = []string{
	"--version",
	"completion bash",
	"manual man",
	"demo --out demo",
	"init fresh",
	"check suite",
	"fmt suite",
	"lib suite",
	"lsp <editor.txt",
	"repl --on pc0 <typed.txt",
	"find cut shots/*",
	"import needles needles --out imported",
	"liken imported",
	"doctor --passive --on pc0",
	"run suite --on pc0 --out suite-run --junit suite.xml",
	"run table.loot --on pc0 --out table-run",
	"run dialog.loot --on pc0 --out first",
	"run dialog.loot --node pc0=trace://first --on pc0 --out second",
	"report table-run",
	"report first",
	"report first --save first.mp4",
	"verify table-run",
	"diff first second --tolerance 1m",
	"run once.loot --each pc --out each",
	"run once.loot --each pc --lab replay.yaml --out each-again",
	"report each",
	"diff each each --tolerance 1m",
	"snap corner shots/0.png --area 0,0,200,100",
	"bind dialog.loot --on pc0 --listen 127.0.0.1:0",
	"run missed.loot --on dark --out missed",
	"repair missed",
	"model generate model.yaml --max-length 12 --json >cases.json",
	"model generate model.yaml --strategy pairs --save pairs.loot",
	"model script model.yaml cases.json --save cases.loot",
	"model coverage model.yaml cases.json",
	"model reduce model.yaml cases.json",
	"model order model.yaml cases.json",
	"model diff model.yaml model.yaml cases.json",
	"model draw model.yaml cases.json --save model.dot",
	"model curves model.yaml",
	"model import model.yaml",
	"monkey model.yaml --on pc0 --rounds 2",
	"sim faults",
	"sim pod -- true",
}

// remote are those that ask a daemon. Their time is their own and the daemon's together.
var remote = []string{
	"submit suite --out submitted",
	"runs",
	"runs follow 1 --out followed",
	"submit waits.loot --detach",
	"runs cancel 2",
	"runs rerun 1",
	"runs start nightly",
	"nodes",
	"nodes aside pc0",
	"nodes restore pc0",
	"nodes reserve pc",
	"nodes release pc0",
	"tokens add ci --data data",
	"tokens --data data",
	"tokens remove ci --data data",
}

func BenchmarkCommands(b *testing.B) {
	var times table
	var dir string
	for _, scale := range scales {
		dir = generate(b, scale)
		for _, line := range local {
			times.add(line, run(b, dir, line))
		}
		times.add("record", record(b, dir))
		d := serve(b, dir)
		times.add("serve", d.used())
		for _, line := range remote {
			before := d.used()
			times.add(line, run(b, dir, line, d.env...)+d.used()-before)
		}
		d.Stop()
	}
	times.print(b, "ms of CPU")

	// Each command has a manual page, so those show whether one was left out.
	pages, _ := filepath.Glob(filepath.Join(dir, "man", "loot-*.1"))
	for _, page := range pages {
		name := strings.ReplaceAll(strings.TrimPrefix(strings.TrimSuffix(filepath.Base(page), ".1"), "loot-"), "-", " ")
		timed := slices.ContainsFunc(times.names, func(line string) bool { return strings.HasPrefix(line+" ", name+" ") })
		if !timed && !strings.HasPrefix(name, "completion") {
			b.Errorf("loot %s is not timed", name)
		}
	}
}

// record is loot record's time while another loot works the machine through it.
func record(b *testing.B, dir string) time.Duration {
	address := harness.FreeAddress(b)
	cmd := exec.Command(harness.Binary(b, "loot"), "record", "--on", "pc0", "--listen", address, "--out", "recorded")
	cmd.Dir = dir
	recorder := harness.Start(b, cmd)
	recorder.AwaitOutput(address)
	run(b, dir, "run dialog.loot --on viewer --out viewed --node viewer=vnc://"+address)
	recorder.Signal(os.Interrupt)
	recorder.Wait().Expect(b, 0)
	return spent(cmd)
}

// run returns the CPU time of a command and its children, which unlike wall time leaves out waiting for a machine.
func run(b *testing.B, dir, line string, env ...string) time.Duration {
	cmd := exec.Command("sh", "-c", `exec "$0" `+line, harness.Binary(b, "loot"))
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	// What is made to miss ends with status 1.
	if err != nil && (!strings.Contains(line, "missed") || cmd.ProcessState.ExitCode() != 1) {
		b.Errorf("loot %s: %v\n%s", line, err, output[max(0, len(output)-1000):])
	}
	return spent(cmd)
}

func spent(cmd *exec.Cmd) time.Duration {
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}
