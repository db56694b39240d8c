//go:build linux

// Package soak keeps eight faulty nodes busy for a long time, and fails if a process of Lootrig grows meanwhile:
//
//	go test ./bench/soak -v -timeout 0 -duration 30m
package soak

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
)

var duration = flag.Duration("duration", 0, "how long to soak")

const script = `
Setup do
    Power.Reset()
    Screen.Wait(Pattern("agenda/title"))
endsetup

Test "searches" %d times do
    When %s do Print(Event) endwhen
    for i = 1 to 3 do
        sent := Keyboard.Press("Ctrl+F")
        Metric("search", Screen.Wait(Pattern("search/title")).Instant - sent)
        Keyboard.Type("Mark\tSmith")
        Mouse.Click(Pattern("search/find"))
        Mouse.Click(Pattern("ok"))
        Time.Sleep(5s)
    loop
    Print(Node.Name, "ends round", Round())
endtest
`

// rigs are the processes of loot sim.
var rigs = []struct {
	parts string
	nodes int
}{{"pod", 4}, {"dongle ch9329", 3}, {"pikvm", 1}}

var (
	// mild faults may fail a test, and harsh ones also break its rig, which ends its script.
	mild  = []string{"lag=50ms", "dropped-frames", "no-signal=500ms/40s"}
	harsh = []string{"usb-reenumeration=1s/2m", "stalled-link=2s/2m", "unplugged=1s/3m"}
)

// TestDaemon has one run after another, each of which opens every node afresh, and evidence past its quota.
func TestDaemon(t *testing.T) {
	dir, watched := prepare(t, fmt.Sprintf(script, 2, `Screen.Appear(Pattern("ok"))`), slices.Concat(mild, harsh))
	address := harness.FreeAddress(t)
	daemon := watch(t, dir, "serve", "serve", "--data", "data", "--listen", address, "--quota", "20MB")
	daemon.AwaitOutput("serving")
	token, err := access.ReadToken(filepath.Join(dir, "data", access.ControlFile))
	harness.Must(t, err)
	lab, err := client.New(address, token, "")
	harness.Must(t, err)
	packed, err := project.Pack(filepath.Join(dir, "tests"))
	harness.Must(t, err)

	run, verdicts := queue.Run{Stage: queue.Done}, map[queue.Verdict]int{}
	soak(t, append(watched, daemon), func() {
		if run.Stage == queue.Done {
			for verdict, count := range run.Counts {
				verdicts[verdict] += count
			}
			run, err = lab.Submit(t.Context(), queue.Spec{Suite: "soak", Each: "pc"}, packed)
			harness.Must(t, err)
		}
		run, err = client.Get[queue.Run](t.Context(), lab, "/api/runs/%d", run.ID)
		harness.Must(t, err)
		nodes, err := client.Get[[]api.Node](t.Context(), lab, "/api/nodes")
		harness.Must(t, err)
		for _, node := range nodes {
			if node.Standing == "aside" {
				harness.Must(t, lab.Call(t.Context(), http.MethodDelete, "/api/nodes/"+node.Name+"/aside", nil, nil))
			}
		}
		_ = lab.Download(t.Context(), "/api/nodes/pod1/screen.png", io.Discard) // it may have no signal
	})
	t.Logf("tests by verdict: %v", verdicts)
	if verdicts[queue.Passed] == 0 {
		t.Error("no test passed")
	}
}

// TestRun has one run that keeps its trace open throughout, and its nodes for as long as their rigs hold.
func TestRun(t *testing.T) {
	// With a handler on the screen, each stall of a busy host would break the rig.
	text := fmt.Sprintf(script, 2000, "Time.Every(5s)")
	dir, watched := prepare(t, text, mild)
	// A node whose rig breaks all the same goes on with the next script.
	for i := range 40 {
		harness.Write(t, filepath.Join(dir, "tests", fmt.Sprint(i, ".loot")), text)
	}
	run := watch(t, dir, "run", "run", "--each", "pc", "--json", "--out", "out", "tests")
	soak(t, append(watched, run), func() {})
	run.Signal(os.Interrupt)
	results, verdicts := run.Wait().Stdout, map[queue.Verdict]int{}
	for _, verdict := range queue.Verdicts {
		verdicts[verdict] = strings.Count(results, fmt.Sprintf(`"verdict":%q`, verdict))
	}
	t.Logf("tests by verdict: %v", verdicts)
	if verdicts[queue.Passed] == 0 {
		t.Error("no test passed")
	}
}

// prepare starts the rigs, and writes a folder with their lab file and a script.
func prepare(t *testing.T, text string, faults []string) (dir string, watched []*subject) {
	if *duration == 0 {
		t.Skip("give -duration")
	}
	t.Parallel()
	dir = t.TempDir()
	harness.Write(t, filepath.Join(dir, "tests", "soak.loot"), text)
	harness.Must(t, os.CopyFS(filepath.Join(dir, "tests", "patterns"), os.DirFS(harness.Root("examples", "demo", "patterns"))))
	var nodes []configs.Node
	for _, rig := range rigs {
		args := strings.Fields(rig.parts)
		name := args[0]
		for _, fault := range faults {
			args = append(args, "--fault", fault)
		}
		for i := range rig.nodes {
			args = append(args, "--node", fmt.Sprintf("%s%d=sim://agenda?size=640x480&blink=off&seed=%[2]d", name, i+1))
		}
		sim := watch(t, dir, "sim "+name, slices.Concat([]string{"sim", "--save", name + ".yaml"}, args)...)
		sim.AwaitOutput("ready")
		lab, err := configs.Load(filepath.Join(dir, name+".yaml"))
		harness.Must(t, err)
		for _, node := range lab.Nodes {
			node.Labels = []string{"pc"}
			nodes = append(nodes, node)
		}
		watched = append(watched, sim)
	}
	harness.Must(t, configs.Save(filepath.Join(dir, "lab.yaml"), nodes...))
	return dir, watched
}
