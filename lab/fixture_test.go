package lab

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/internal/redact"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/host"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
	"github.com/lootrig/lootrig/lab/worker/job"
	"github.com/lootrig/lootrig/rig"
)

const twoNodes = `nodes:
  a: {link: "sim://a", labels: [pc]}
  b: {link: "sim://b", labels: [pc]}
`

// testLab is a daemon in this process, on simulated machines whose true state the test can read.
type testLab struct {
	*Daemon
	*client.Client
	t       *testing.T
	dir     string
	options Options

	mu       sync.Mutex
	machines map[string]*agenda.Machine
}

func TestMain(m *testing.M) {
	job.Main()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// skipIfShort is for a test of what is stored or refused, in which the race detector would meet nothing that the others lack.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many processes")
	}
}

func newLab(t *testing.T, labFile string) *testLab {
	t.Parallel()
	l := &testLab{t: t, dir: t.TempDir(), machines: map[string]*agenda.Machine{}}
	l.write("lab.yaml", labFile)
	l.options = Options{Listen: "127.0.0.1:0", Options: host.Options{
		Data: filepath.Join(l.dir, "data"), Name: "rack", Redactor: &redact.Redactor{}, Drivers: rig.Drivers{"sim": l.open},
		Lab: func() (*configs.Lab, error) { return configs.Load(filepath.Join(l.dir, "lab.yaml")) },
	}}
	return l
}

func (l *testLab) open(_ context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	if _, err := os.Stat(filepath.Join(l.dir, "unplugged")); err == nil || address.Host == "unplugged" {
		return rig.Devices{}, os.ErrNotExist
	}
	m := must(agenda.New(node.Name, "size=640x480&clock=off&blink=off&repeat=off"))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.machines[node.Name] = m
	devices := m.Devices()
	if address.Host == "relative" {
		devices.Input = relativeOnly{m}
	}
	return devices, nil
}

// relativeOnly is a machine whose mouse takes only movement, as some firmware's does.
type relativeOnly struct{ hid.Device }

func (r relativeOnly) Send(ctx context.Context, report hid.Report) error {
	if report.Kind == hid.AbsolutePointer {
		return hid.ErrUnsupported
	}
	return r.Device.Send(ctx, report)
}

func (l *testLab) machine(node string) *agenda.Machine {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.machines[node]
}

func (l *testLab) state(node string) agenda.State { return l.machine(node).State() }

func (l *testLab) start() *testLab {
	l.t.Helper()
	daemon, err := Start(l.t.Context(), l.options)
	if err != nil {
		l.t.Fatal(err)
	}
	l.Daemon, l.Client = daemon, must(client.New(daemon.Address, l.token(access.ControlFile), l.options.Certificate))
	l.t.Cleanup(l.stop)
	return l
}

func (l *testLab) stop() {
	hurry := make(chan struct{})
	close(hurry)
	if l.Daemon != nil {
		l.Close(hurry)
		l.Daemon = nil
	}
}

func (l *testLab) token(file string) string {
	return must(access.ReadToken(filepath.Join(l.options.Data, file)))
}

func (l *testLab) write(name, text string) {
	path := filepath.Join(l.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		l.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		l.t.Fatal(err)
	}
}

// try submits one script.
func (l *testLab) try(spec queue.Spec, script string) (queue.Run, error) {
	l.write("project/t.loot", script)
	spec.Suite = "suite"
	return l.Submit(l.t.Context(), spec, must(project.Pack(filepath.Join(l.dir, "project"))))
}

func (l *testLab) submit(spec queue.Spec, script string) int64 {
	l.t.Helper()
	run, err := l.try(spec, script)
	if err != nil {
		l.t.Fatal(err)
	}
	return run.ID
}

// expect waits for a run, and returns its results and printed lines.
func (l *testLab) expect(id int64, verdict queue.Verdict, tally string) (results []history.Result, lines []string) {
	l.t.Helper()
	ctx, cancel := context.WithTimeout(l.t.Context(), 2*time.Minute)
	defer cancel()
	run, err := l.Follow(ctx, id, func(feed api.Feed) {
		for _, item := range feed.Items {
			if item.Result != nil {
				results = append(results, *item.Result)
			} else {
				lines = append(lines, *item.Line)
			}
		}
	})
	if err != nil || run.Verdict != verdict || run.Tally() != tally {
		l.t.Fatalf("run %d is %s (%s), want %s (%s): %v %s\n%+v", id, run.Verdict, run.Tally(), verdict, tally, err, run.Message, results)
	}
	return results, lines
}

func (l *testLab) do(method, path string, body any) {
	l.t.Helper()
	if err := l.Call(l.t.Context(), method, path, body, nil); err != nil {
		l.t.Fatal(err)
	}
}

func (l *testLab) reserve(nodes ...string) (lease leases.Lease) {
	l.t.Helper()
	if err := l.Call(l.t.Context(), http.MethodPost, "/api/leases", api.Reservation{Nodes: nodes}, &lease); err != nil {
		l.t.Fatal(err)
	}
	return lease
}

func (l *testLab) node(name string) api.Node {
	return must(client.Get[api.Node](l.t.Context(), l.Client, "/api/nodes/%s", name))
}

func (l *testLab) eventually(what string, holds func() bool) {
	l.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			l.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
