//go:build e2e

// Package lab tests loot serve as a process: crashes, several hosts, a full disk and the console.
package lab

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/hwsim/agenda"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
)

// still is a simulated machine on which nothing moves by itself.
const still = "sim://agenda?clock=off&blink=off&repeat=off"

// daemon is a loot serve that can be killed and started again at the same address.
type daemon struct {
	*client.Client
	t                  testing.TB
	dir, data, address string
	args, env          []string
	token              string
	process            *harness.Process
}

func newDaemon(t testing.TB, labFile string, args ...string) *daemon {
	d := &daemon{t: t, dir: t.TempDir(), address: harness.FreeAddress(t), args: args}
	d.data = filepath.Join(d.dir, "data")
	d.write("lab.yaml", labFile)
	return d
}

// nodes makes a lab file of still machines that all have the label pc.
func nodes(names ...string) string {
	text := "nodes:\n"
	for _, name := range names {
		text += fmt.Sprintf("  %s: {link: %q, labels: [pc]}\n", name, still+"&state="+name+".json")
	}
	return text
}

// small gives a lab file's machines the smallest screen, for tests in which its size plays no part.
func small(labFile string) string { return strings.ReplaceAll(labFile, still, still+"&size=640x480") }

func (d *daemon) write(name, text string) {
	harness.Write(d.t, filepath.Join(d.dir, name), text)
}

func (d *daemon) launch() {
	cmd := exec.Command(harness.Binary(d.t, "loot"), append([]string{"serve", "--data", d.data, "--listen", d.address}, d.args...)...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), d.env...)
	d.process = harness.Start(d.t, cmd)
}

func (d *daemon) start() *daemon {
	d.t.Helper()
	d.launch()
	d.process.AwaitOutput("serving")
	if d.Client == nil {
		var err error
		d.token, err = access.ReadToken(filepath.Join(d.data, access.ControlFile))
		harness.Must(d.t, err)
		d.Client, err = client.New(d.address, d.token, "")
		harness.Must(d.t, err)
	}
	return d
}

func (d *daemon) kill() {
	d.process.Signal(os.Kill)
	d.process.Wait()
}

// loot starts a command that talks to the daemon.
func (d *daemon) loot(args ...string) *harness.Process {
	return harness.StartLoot(d.t, d.dir, append(args, "--server", d.address, "--token-file", filepath.Join(d.data, access.ControlFile))...)
}

func (d *daemon) pack(folder string) []byte {
	packed, err := project.Pack(filepath.Join(d.dir, folder))
	harness.Must(d.t, err)
	return packed
}

func (d *daemon) submit(folder string, spec queue.Spec) int64 {
	d.t.Helper()
	spec.Suite = folder
	run, err := d.Submit(d.t.Context(), spec, d.pack(folder))
	harness.Must(d.t, err)
	return run.ID
}

func (d *daemon) await(id int64) queue.Run {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), 3*harness.Patience)
	defer cancel()
	run, err := d.Follow(ctx, id, func(api.Feed) {})
	harness.Must(d.t, err)
	return run
}

func get[T any](d *daemon, path string, args ...any) T {
	d.t.Helper()
	value, err := client.Get[T](d.t.Context(), d.Client, path, args...)
	harness.Must(d.t, err)
	return value
}

// lastState is the truth about a machine as it was when its devices were last closed.
func (d *daemon) lastState(node string) (state agenda.State) {
	harness.Must(d.t, json.Unmarshal([]byte(harness.Read(filepath.Join(d.dir, node+".json"))), &state))
	return state
}

// withPatterns gives a project the demo's patterns.
func (d *daemon) withPatterns(folder string) {
	harness.Must(d.t, os.CopyFS(filepath.Join(d.dir, folder, "patterns"), os.DirFS(harness.Root("examples", "demo", "patterns"))))
}

// startNATS starts one nats-server, or a cluster of several, and returns their URLs.
func startNATS(t testing.TB, count int) (string, []*harness.Process) {
	var urls, routes []string
	for range count {
		urls, routes = append(urls, "nats://"+harness.FreeAddress(t)), append(routes, "nats://"+harness.FreeAddress(t))
	}
	var servers []*harness.Process
	for i, url := range urls {
		ip, port, _ := net.SplitHostPort(strings.TrimPrefix(url, "nats://"))
		args := []string{"-js", "-a", ip, "-p", port, "-sd", t.TempDir(), "-n", fmt.Sprint("server", i)}
		if count > 1 {
			args = append(args, "--cluster_name", "lab", "--cluster", routes[i], "--routes", strings.Join(routes, ","))
		}
		servers = append(servers, harness.Start(t, exec.Command("nats-server", args...)))
		servers[i].AwaitOutput("Server is ready")
	}
	return strings.Join(urls, ","), servers
}
