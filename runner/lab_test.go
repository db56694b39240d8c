package runner_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/examples/demo"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
	"github.com/lootrig/lootrig/trace"
)

// lab is a project with the demo's patterns, and simulated machines whose true state the tests read.
type lab struct {
	t       testing.TB
	dir     string
	options runner.Options
	drivers rig.Drivers
	each    string
	filter  runner.Filter

	mu       sync.Mutex
	machines map[string]*agenda.Machine
	printed  []string
}

// newLab has a node for each NAME=URL.
func newLab(t testing.TB, nodes ...string) *lab {
	l := &lab{t: t, dir: t.TempDir(), machines: map[string]*agenda.Machine{}}
	l.must(os.CopyFS(l.dir, demo.Files))
	world := runner.World{Lab: &configs.Lab{Dir: l.dir}, Redactor: new(redact.Redactor)}
	for _, flag := range nodes {
		node, err := configs.ParseNode(flag)
		l.must(err)
		node.Labels = []string{"sim"}
		world.Lab.Nodes = append(world.Lab.Nodes, node)
	}
	l.options = runner.Options{World: world, Timeout: 3 * time.Second, NoReport: true, Dir: filepath.Join(l.dir, "out"), Print: func(line string) {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.printed = append(l.printed, line)
	}}
	var network agenda.Network
	l.drivers = rig.Drivers{"sim": func(_ context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
		machine, err := agenda.New(node.Name, address.RawQuery)
		if err != nil {
			return rig.Devices{}, err
		}
		network.Join(machine)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.machines[node.Name] = machine
		return machine.Devices(), nil
	}}
	return l
}

func (l *lab) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) write(name, text string) string {
	path := filepath.Join(l.dir, name)
	l.must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (l *lab) run(ctx context.Context, sources ...string) []trace.Result {
	l.t.Helper()
	var paths []string
	for i, source := range sources {
		paths = append(paths, l.write(fmt.Sprintf("test%d.loot", i), source))
	}
	scripts, err := runner.Load("", paths...)
	l.must(err)
	scripts, err = l.filter.Apply(scripts)
	l.must(err)
	plan, err := runner.NewPlan(scripts, l.drivers, l.options.World, "", l.each)
	l.must(err)
	run := runner.Start(l.options)
	l.must(run.Execute(ctx, plan, l.drivers))
	results, lost := run.Finish()
	if l.options.Create == nil {
		l.must(lost)
	}
	return results
}

func (l *lab) want(results []trace.Result, verdicts ...trace.Verdict) {
	l.t.Helper()
	if !slices.EqualFunc(results, verdicts, func(r trace.Result, v trace.Verdict) bool { return r.Verdict == v }) {
		for _, result := range results {
			l.t.Log(result.Verdict, result.Title(), result.Details(""))
		}
		l.t.Fatalf("want %v", verdicts)
	}
}

const search = `
	Keyboard.Press("Ctrl+F")
	Screen.Wait(Pattern("search/title"))
	Keyboard.Type("Mark")
	Keyboard.Type("\t" + Secret("SURNAME") + "\t")
	Mouse.Click(Pattern("search/find"))
	Screen.Wait(Pattern("ok"))
`

func (l *lab) withSecret(value string) *lab {
	l.options.Lab.Secrets = map[string]configs.Secret{"SURNAME": {File: l.write("secret", value)}}
	return l
}
